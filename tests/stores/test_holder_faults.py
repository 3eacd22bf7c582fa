"""Holders that crowd, die, freeze, fork and disagree on the time. `on_stores` checks every ID for duplicates."""

import numpy as np
from harness import issued
from harness.fleet import TICK_MS, TTL_MS, now_ms, on_stores, unix_ms, workers
from harness.minter import NATIVE, take_together
from harness.servers import KINDS

ONE_WORKER = (3, 3)


def freeze(fleet, holder):
    """Stop a holder. One caught while writing to SQLite would keep the file's lock, which is an outage instead."""
    holder.pause()
    while fleet.server.kind == "sqlite" and fleet.server.is_locked():
        holder.resume()
        fleet.wait_for_ids(holder, after_ms=now_ms())
        holder.pause()


@on_stores(KINDS)
def test_more_processes_than_workers_take_turns(fleet):
    fleet.init()
    waiting = [fleet.lease(range=(4, 5), timeout_ms=500) for _ in range(6)]
    for holder in waiting:
        holder.stream()
    fleet.wait_until(lambda: any(holder.refusals for holder in waiting))
    while waiting:
        fleet.wait_until(lambda: any(len(holder.ids) >= 20 for holder in waiting))
        served = max(waiting, key=lambda holder: len(holder.ids))
        served.halt()
        served.close()
        waiting.remove(served)
    assert workers(fleet.ids()) == {4, 5}
    assert {refusal.code for holder in fleet.holders for refusal in holder.refusals} == {"lease_unavailable"}


@on_stores(KINDS)
def test_a_killed_holders_worker_is_reused_above_all_that_it_issued(fleet):
    fleet.init()
    # Borrowing puts a holder's IDs ahead of the clock, where an heir that went by the clock would repeat them.
    line = [fleet.lease(range=ONE_WORKER, generator={"borrow_ms": 300}) for _ in range(3)]
    for holder in line:
        holder.stream()
        fleet.wait_until(lambda holder=holder: len(holder.ids) >= 80)
        holder.kill()
    issued.assert_increasing(*(holder.ids for holder in line))


@on_stores(KINDS, package=NATIVE)
def test_a_holder_woken_after_a_takeover_stops_at_its_ceiling(fleet, package):
    fleet.init()
    sleeper = fleet.lease(package, range=ONE_WORKER, timeout_ms=300).stream()
    heir = fleet.lease(range=ONE_WORKER, timeout_ms=300)
    fleet.wait_for_ids(sleeper)
    freeze(fleet, sleeper)
    fleet.wait_for_ids(heir.stream())
    takeover = heir.ids[0]

    # With the store away, nothing but its own ceiling can tell the sleeper that the worker is lost.
    fleet.server.pause()
    refused_before = len(sleeper.refusals)
    sleeper.resume()
    fleet.wait_until(lambda: len(sleeper.refusals) >= refused_before + 2 or sleeper.ids[-1] >= takeover)
    assert sleeper.ids.max() < takeover
    assert sleeper.refusals[-1].code == "lease_unavailable"

    fleet.server.resume()
    heir.halt()
    heir.close()
    fleet.wait_for_ids(sleeper, after_ms=unix_ms(heir.ids[-1]))


@on_stores(KINDS)
def test_a_holder_woken_after_a_takeover_moves_to_another_worker(fleet):
    fleet.init()
    sleeper = fleet.lease(range=(0, 1)).stream()
    fleet.wait_for_ids(sleeper)
    freeze(fleet, sleeper)
    [lost] = workers(sleeper.ids[-1])
    heir = fleet.lease(range=(lost, lost)).stream()
    fleet.wait_for_ids(heir)
    sleeper.resume()
    fleet.wait_for_ids(sleeper, heir, after_ms=now_ms() + TTL_MS // 2)
    assert workers(sleeper.ids[sleeper.ids >= heir.ids[0]]) == {1 - lost}


@on_stores(KINDS)
def test_a_worker_passes_between_holders_whose_clocks_are_five_seconds_apart(fleet):
    fleet.init()
    slow, fast, slow_heir = (fleet.lease(range=ONE_WORKER, clock_offset_ms=ms) for ms in (-2500, 2500, -2500))
    fleet.wait_for_ids(slow.stream())
    slow.kill()
    fleet.wait_for_ids(fast.stream())
    fast.halt()
    fast.close()
    issued.assert_increasing(slow.ids, fast.ids, slow_heir.take(20))


@on_stores(KINDS)
def test_holders_whose_clocks_are_five_seconds_apart_compete_for_workers(fleet):
    fleet.init()
    # By the fast clock, a slow holder's ceiling has always passed.
    slow, fast = (fleet.lease(range=(0, 1), clock_offset_ms=ms, timeout_ms=500) for ms in (-2500, 2500))
    rival = fleet.lease(range=(0, 1), clock_offset_ms=2500, timeout_ms=500)
    fleet.wait_for_ids(fast.stream(), slow.stream())
    rival.stream()
    # Until the slow clock has been through times that the fast one used.
    fleet.wait_for_ids(fast, after_ms=unix_ms(fast.ids[0]) + 5500)
    for holder in (rival, fast):
        holder.halt()
        holder.close()
    fleet.wait_for_ids(slow, after_ms=now_ms() - 2500)


@on_stores(KINDS, fork=["os_fork", "libc_fork"])
def test_a_forked_child_takes_its_own_worker_and_leaves_its_parents_alone(fleet, fork):
    fleet.init(ttl_ms=3000)
    parent = fleet.lease("python", range=(0, 3))
    [own] = workers(parent.take())
    assert workers(parent.take(60, fork)) == {own}
    assert [len(run) for run in parent.ids_of_children] == [60, 60, 60]
    assert own not in workers(np.concatenate(parent.ids_of_children))

    # The children have closed their copies of the lease, and of its connection.
    assert fleet.lease(range=(own, own), timeout_ms=300).refusal().code == "lease_unavailable"
    assert workers(parent.take(20)) == {own}


@on_stores(KINDS)
def test_a_released_worker_is_reused_above_its_last_tick(fleet):
    # A lease that ran out instead of being released would outlast the test's patience.
    fleet.init(ttl_ms=120_000)
    pair = [fleet.lease(range=ONE_WORKER, generator={"borrow_ms": 20 * TICK_MS}) for _ in range(2)]
    runs = []
    for holder in pair * 3:
        runs.append(holder.take(30, "batch"))
        holder.close()
    issued.assert_increasing(*runs)


@on_stores(KINDS)
def test_four_hundred_starts_and_stops_share_thirty_two_workers(fleet):
    fleet.init(ttl_ms=120_000)
    holders = [fleet.lease(range=(0, 31), generator={"sequence_start": "zero"}) for _ in range(4)]
    take_together(holders, 100, "source_per_id")
    assert len(fleet.ids()) == 400
