"""A namespace stays usable when clients see its store differently, or the store's clock was wrong."""

import pytest
from harness.fleet import SPAN_MS, now_ms, unix_ms, workers
from harness.minter import NATIVE
from harness.servers import PASSWORD

DAY_MS = 86_400_000


@pytest.mark.parametrize("package", NATIVE)
def test_a_redis_user_that_is_denied_info_gets_a_worker_and_a_warning_and_holds_up_nobody(fleet_on, package):
    fleet = fleet_on("redis")
    fleet.server.call("acl", "setuser", "blind", "on", f">{PASSWORD}", "~*", "+@all", "-@dangerous")
    fleet.init()
    # A namespace that closed would outlast this.
    options = {"timeout_ms": SPAN_MS - 1_000}
    blind = fleet.lease(package, url=fleet.server.url_with(user="blind"), **options)
    for holder in [fleet.lease(**options), blind, fleet.lease(**options)]:
        holder.take(5, "batch_async")
    fleet.wait_until(lambda: "INFO" in blind.stderr)
    assert [holder.stderr.count("snowmint: ") for holder in fleet.holders] == [1, 0, 0]


def test_a_namespace_that_a_wrong_store_clock_closed_for_a_day_is_opened_by_the_command_that_it_names(fleet_on):
    # SQLite's clock is that of whoever is asking.
    fleet = fleet_on("sqlite")
    wrong = fleet.lease(clock_offset_ms=DAY_MS)
    [worker_of_tomorrow] = workers(wrong.take(5))
    wrong.kill()
    refusal = fleet.lease(timeout_ms=2_000).refusal()
    assert refusal.code == "lease_unavailable"
    assert "clock has gone back" in refusal.message and "snowmint lease init" in refusal.message
    fleet.init()
    run = fleet.lease().take(5)
    assert unix_ms(run[-1]) < now_ms() + SPAN_MS
    assert worker_of_tomorrow not in workers(run)
