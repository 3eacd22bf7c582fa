"""Fixtures for a conftest.py to import."""

import pytest

from harness.servers import Pool


@pytest.fixture(scope="session")
def servers():
    """`servers["redis"]` is a running server that tests share, so each needs its own namespaces and tags."""
    with Pool() as pool:
        yield pool
