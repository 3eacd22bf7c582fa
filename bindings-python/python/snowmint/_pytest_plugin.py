"""The fixture that pytest finds through this package's entry point."""

from collections.abc import Iterator

import pytest

from . import testing


@pytest.fixture
def follow_clock() -> Iterator[None]:
    """Runs the test under `snowmint.testing.follow_clock()`."""
    with testing.follow_clock():
        yield
