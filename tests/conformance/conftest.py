import pytest
from conformance import firefox


@pytest.fixture(scope="module", autouse=True)
def _close_firefox():
    yield
    firefox.close()
