import pytest
from conformance import firefox
from harness.servers.fixtures import servers  # noqa: F401


@pytest.fixture(scope="module", autouse=True)
def _close_firefox():
    yield
    firefox.close()
