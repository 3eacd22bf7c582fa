"""A short soak. `cargo xtask soak` runs a longer one."""

import pytest
from stores.soak.cluster import Cluster
from stores.soak.run import soak
from stores.soak.schedule import CLIENT_FAULTS, STORE_FAULTS


# It times calls against their deadlines, with only a few seconds to spare.
@pytest.mark.alone
def test_every_promise_is_kept_through_one_round_of_every_fault():
    with Cluster(seed=1) as cluster:
        soak(cluster, seconds=38)
    assert set(cluster.fault_counts) == {*CLIENT_FAULTS, *STORE_FAULTS}
    assert all(tally.ids.total() > 0 for tally in cluster.tallies.values())
    stopped = {source.name for source, tally in cluster.tallies.items() if tally.advances}
    assert stopped == {"segments on Sentinel", "segments on PostgreSQL"}
