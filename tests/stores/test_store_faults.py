"""Stores that restart, fall silent and lose their data. `on_stores` checks every ID for duplicates."""

import re
import shutil

import pytest
from harness.fleet import SPAN_MS, TICK_MS, TTL_MS, now_ms, on_stores, unix_ms, workers
from harness.minter import take_together
from harness.servers import KINDS, VARIANTS


def workers_after(fleet, time_ms):
    ids = fleet.ids()
    return workers(ids[unix_ms(ids) > time_ms])


@on_stores(KINDS + VARIANTS)
def test_holders_stop_when_the_store_crashes_and_go_on_when_it_is_back(fleet):
    fleet.init()
    holders = [fleet.lease(range=(0, 1), timeout_ms=500).stream() for _ in range(3)]
    fleet.wait_until(lambda: workers_after(fleet, 0) == {0, 1})
    fleet.server.kill()
    last_ceiling = now_ms() + TTL_MS + TICK_MS
    fleet.wait_until(lambda: now_ms() > last_ceiling + 200 and all(holder.refusals for holder in holders))
    assert workers_after(fleet, last_ceiling) == set()

    fleet.server.start()
    back = now_ms()
    fleet.wait_until(lambda: workers_after(fleet, back + TTL_MS) == {0, 1})
    assert {refusal.code for holder in holders for refusal in holder.refusals} == {"lease_unavailable"}


# Every server, a JVM among them, must be back before the lease runs out.
@pytest.mark.alone
@on_stores(KINDS)
def test_a_lease_outlives_a_restart_of_the_store(fleet):
    fleet.init(ttl_ms=8000)
    holder = fleet.lease(range=(0, 0), timeout_ms=500)
    rival = fleet.lease(range=(0, 0), timeout_ms=500)
    fleet.wait_for_ids(holder.stream())
    refused_before = len(holder.refusals)
    fleet.server.kill()
    last_ceiling = now_ms() + 8000
    fleet.server.start()
    rival.stream()
    fleet.wait_for_ids(holder, after_ms=last_ceiling + 200)
    assert (len(rival.ids), holder.refusals[refused_before:]) == (0, [])


@on_stores(KINDS + VARIANTS)
def test_holders_of_an_unreachable_store_fail_at_their_ceiling_and_recover_unaided(fleet):
    fleet.init()
    holders = [fleet.lease(range=(0, 1), timeout_ms=500).stream() for _ in range(2)]
    fleet.wait_for_ids(*holders)
    fleet.server.pause()
    last_ceiling = now_ms() + TTL_MS + TICK_MS
    refused_before = {holder: len(holder.refusals) for holder in holders}
    newcomer = fleet.lease(range=(2, 2), timeout_ms=500)
    refusal = newcomer.refusal()
    assert refusal.code == "lease_unavailable"
    assert re.search("did not answer|timed out|locked", refusal.message)
    fleet.wait_until(lambda: all(len(holder.refusals) >= count + 2 for holder, count in refused_before.items()))
    assert workers_after(fleet, last_ceiling) == set()
    for holder in holders:
        assert holder.refusals[-1].code == "lease_unavailable"

    fleet.server.resume()
    fleet.wait_for_ids(*holders, after_ms=now_ms() + TTL_MS)
    fleet.wait_for_ids(newcomer.stream())


@on_stores(KINDS)
def test_next_needs_no_store_while_the_lease_is_good(fleet):
    fleet.init(ttl_ms=120_000)
    holders = [fleet.lease(layout="standard") for _ in range(2)]
    take_together(holders, 1)
    fleet.server.pause()
    assert [len(run) for run in take_together(holders, 100_000)] == [100_000, 100_000]


@on_stores(KINDS + VARIANTS)
def test_a_wiped_store_grants_nothing_until_forgotten_leases_have_run_out(fleet):
    fleet.init(ttl_ms=8000)
    forgotten, newcomer = (fleet.lease(range=(0, 0), timeout_ms=500) for _ in range(2))
    fleet.wait_for_ids(forgotten.stream())
    before_wipe = now_ms()
    fleet.server.wipe()
    after_wipe = now_ms()
    newcomer.stream()
    fleet.wait_until(lambda: workers_after(fleet, after_wipe + SPAN_MS + 1000))
    forgotten.halt()
    forgotten.close()
    fleet.wait_for_ids(newcomer)
    assert unix_ms(newcomer.ids[0]) >= before_wipe + SPAN_MS - TICK_MS


@on_stores(["redis", "valkey"])
def test_a_redis_that_restarts_with_older_data_grants_nothing_for_one_span(fleet):
    server = fleet.server
    fleet.init(ttl_ms=8000)
    older = shutil.copytree(server.data, fleet.folder / "older")
    forgotten, newcomer = (fleet.lease(range=(0, 0), timeout_ms=500) for _ in range(2))
    fleet.wait_for_ids(forgotten.stream())
    server.kill()
    crash = now_ms()
    shutil.rmtree(server.data)
    shutil.copytree(older, server.data)
    server.start()
    newcomer.stream()
    fleet.wait_until(lambda: now_ms() > crash + 8000)
    forgotten.kill()
    fleet.wait_for_ids(newcomer)
    assert unix_ms(newcomer.ids[0]) >= crash + SPAN_MS - TICK_MS


@on_stores(["redis"])
def test_another_clients_error_in_latin_1_does_not_disturb_leases(fleet):
    with pytest.raises(ChildProcessError):
        fleet.server.call("eval", r'return redis.error_reply("\233chec de validation")', 0)
    try:
        fleet.init()
        assert len(fleet.lease().take(5)) == 5
    finally:
        fleet.server.call("config", "resetstat")
