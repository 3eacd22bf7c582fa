"""The soak's checker catches each kind of failure, and allows what the guarantees allow."""

from pathlib import Path

import pytest
from stores.soak.checker import SLACK_S, Checker, Stop, Tally, Violation
from stores.soak.cluster import Cluster
from stores.soak.sources import HOST_STATE, Source

LEASE = Source("leases", "lease", "redis")
LATE_S = LEASE.deadline_s(1) + SLACK_S + 1


def flawed_cluster(flaw):
    """Two real processes, which load a package that has this flaw."""
    env = {"PYTHONPATH": str(Path(__file__).parent / "programs" / "flawed"), "FLAW": flaw}
    return Cluster(1, env=env, sources=[Source("segments", "segments")], packages=["python", "python"])


@pytest.mark.parametrize("flaw", ["duplicate", "decrease", "crash", "deadline"])
def test_a_flawed_package_is_caught(flaw):
    with flawed_cluster(flaw) as cluster, pytest.raises(Violation) as caught:
        cluster.check_for(60)
    assert caught.value.kind == flaw


def test_a_source_that_only_refuses_is_caught():
    with flawed_cluster("no IDs") as cluster, pytest.raises(Violation, match="no IDs"):
        cluster.wait_for_ids(patience_s=1)


def new_checker(source=LEASE):
    return Checker(source, Tally(), "python")


def call(checker, ids, *, method="next", seconds=0):
    checker.begin({"pid": 1, "at": 0, "method": method, "count": len(ids)})
    checker.end({"pid": 1, "at": seconds, "ids": ids})


def test_ids_must_increase_only_for_the_same_worker():
    checker = new_checker()
    call(checker, [9 << 6 | 1 << 1, 8 << 6 | 0 << 1])
    with pytest.raises(Violation, match=f"decrease: {7 << 6} came after {8 << 6}"):
        call(checker, [7 << 6])


def test_a_new_generator_may_start_lower_on_a_lease_but_not_on_host_state():
    def start_lower(checker):
        call(checker, [9 << 6])
        call(checker, [], method="reopen")
        call(checker, [8 << 6])

    start_lower(new_checker(LEASE))
    with pytest.raises(Violation, match="decrease"):
        start_lower(new_checker(HOST_STATE))


def test_only_the_time_stopped_during_a_call_is_taken_off_it():
    checker = new_checker()
    checker.stops += [Stop(-100, -50), Stop(1, 31)]
    call(checker, [1], seconds=LATE_S + 28)
    with pytest.raises(Violation, match="deadline"):
        call(checker, [2], seconds=LATE_S + 30)


def test_a_kill_is_no_crash_but_a_panic_before_it_is():
    checker = new_checker()
    checker.check_exit(-9, "", was_killed=True)
    with pytest.raises(Violation, match="crash"):
        checker.check_exit(-9, "thread 'snowmint' panicked at", was_killed=True)


def test_an_exit_that_nobody_asked_for_is_a_crash_even_with_status_0():
    new_checker().check_exit(0, "", was_killed=False, was_asked=True)
    with pytest.raises(Violation, match="crash"):
        new_checker().check_exit(0, "", was_killed=False, was_asked=False)


@pytest.mark.parametrize(("outcome", "kind"), [({"code": "invalid_option"}, "crash"), ({"ids": [1]}, "no IDs")])
def test_an_error_that_no_fault_explains_or_a_short_batch_is_caught(outcome, kind):
    checker = new_checker()
    checker.begin({"pid": 1, "at": 0, "method": "batch", "count": 2})
    with pytest.raises(Violation, match=kind):
        checker.end({"pid": 1, "at": 0, **outcome})
