"""A store that answers, but too slowly to be of use."""

import pytest
from harness.fleet import SPAN_MS, TICK_MS
from harness.minter import NATIVE, Refusal, take_together
from harness.slow_link import SlowLink

METHODS = ["next", "batch", "next_async", "batch_async"]


def assert_each_gives_up(start, count, pattern, methods):
    holders = []
    for package in NATIVE:
        for method in methods:
            holders.append(start(package))
            holders[-1].request(count, method)
    for holder in holders:
        with pytest.raises(Refusal, match=pattern):
            holder.collect()


def test_a_lease_that_has_always_run_out_on_arrival_ends_in_an_error(fleet_on):
    fleet = fleet_on("redis")
    fleet.init(ttl_ms=1_000)
    with SlowLink(fleet.server) as link:
        link.delay(550)

        def start(package):
            worker = len(fleet.holders)
            return fleet.lease(package, url=link.url, range=(worker, worker), timeout_ms=6_000)

        assert_each_gives_up(start, 1, "lease_unavailable: .* so slowly .* Gave up after", METHODS)


def test_a_batch_has_one_budget_for_all_its_ranges(fleet_on):
    fleet = fleet_on("redis")
    with SlowLink(fleet.server) as link:
        # Each range is well within the timeout, and the sixteen or more that the batch needs are not.
        link.delay(200)

        def start(package):
            tag = f"{fleet.name}-{len(fleet.holders)}"
            fleet.server.call("hset", f"snowmint:segment:{tag}", "max_id", len(fleet.holders) << 32, "step", 1)
            return fleet.segments(package, tag=tag, url=link.url, timeout_ms=2_500)

        assert_each_gives_up(start, 100_000, "store_unavailable: .* Gave up after", ["batch", "batch_async"])


def test_a_batch_that_borrows_past_the_lease_waits_for_the_clock_longer_than_the_timeout(fleet_on):
    fleet = fleet_on("redis")
    fleet.init()
    holders = [fleet.lease(generator={"borrow_ms": 60_000}, timeout_ms=2_000) for _ in NATIVE]
    # A lease reaches 10 s ahead, and these are the IDs of 15 s.
    count = 2 * (SPAN_MS + 5_000) // TICK_MS
    assert [len(run) for run in take_together(holders, count, "batch")] == [count] * 2
