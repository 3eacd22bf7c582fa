"""The servers that these tests share."""

import pytest
from harness.fleet import Fleet
from harness.servers.fixtures import servers  # noqa: F401


@pytest.fixture
def fleet_on(servers, tmp_path):  # noqa: F811
    """Make the test's `Fleet`, for a behaviour that one kind of store is enough to show."""
    fleets = []

    def make(kind):
        fleets.append(Fleet(servers[kind], tmp_path))
        return fleets[-1]

    yield make
    for fleet in fleets:
        fleet.close()
        fleet.assert_promises_kept()
