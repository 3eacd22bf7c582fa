"""Plain increasing integers, claimed a range at a time. `on_stores` checks every one for duplicates."""

import numpy as np
import pytest
from harness import issued
from harness.fleet import on_stores
from harness.minter import NATIVE, Refusal, take_together
from harness.servers import SEGMENT_KINDS, VARIANTS

LIMIT = 2**63 - 1
METHODS = ["next", "next_string", "next_async", "batch", "batch_array", "batch_async"]


def unclaimed(fleet):
    """The lowest integer that nobody has claimed."""
    if fleet.server.family == "redis":
        return int(fleet.server.call("hget", f"snowmint:segment:{fleet.name}", "max_id"))
    return int(fleet.server.sql(f"SELECT max_id FROM leaf_alloc WHERE biz_tag = '{fleet.name}'"))


@on_stores(SEGMENT_KINDS + VARIANTS, package=NATIVE)
def test_one_process_counts_up_from_the_start_by_every_method(fleet, package):
    # Above 2^53, where a float, a JavaScript number or Redis's Lua would round.
    start = 2**60 + 1
    fleet.create_tag(start, step=7)
    holder = fleet.segments(package)
    for method in METHODS:
        holder.take(50, method)
    assert holder.ids.tolist() == list(range(start, start + 300))


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_many_processes_share_a_tag(fleet):
    fleet.create_tag(step=2)
    holders = [fleet.segments() for _ in range(6)]
    runs = take_together(holders, 20, "source_per_id") + take_together(holders, 20_000)
    issued.assert_distinct_and_each_increasing(runs, 6 * 20_020)


@on_stores(SEGMENT_KINDS, fork=["os_fork", "libc_fork"])
def test_a_forked_child_takes_its_own_range(fleet, fork):
    fleet.create_tag(step=1000)
    parent = fleet.segments("python")
    parent.take(200)
    parent.take(5000, fork)
    parent.take(20_000)
    issued.assert_distinct_and_each_increasing([parent.ids, *parent.ids_of_children], 25_200 + 3 * 5000)


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_two_databases_serve_one_tag_by_offset_and_stride(fleet):
    urls = {1: fleet.server.url, 2: f"sqlite://{fleet.folder}/second.db"}
    for offset, url in urls.items():
        # A step that the stride does not divide, so that ranges begin at every remainder.
        fleet.create_tag(start=5, step=7, url=url)
        holders = [fleet.segments(url=url, offset=offset, stride=3) for _ in NATIVE]
        for method in METHODS:
            take_together(holders, 100, method)
        runs = [holder.ids for holder in holders]
        issued.assert_distinct_and_each_increasing(runs, 1200)
        assert set((np.concatenate(runs) % 3).tolist()) == {offset}
        assert np.concatenate(runs).min() == {1: 7, 2: 5}[offset]


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_the_step_doubles_under_demand_up_to_a_million(fleet):
    fleet.create_tag(start=0, step=1000)
    holder = fleet.segments("node")
    claims = [0]
    while len(claims) <= 12:
        # To the end of what was claimed before the newest range, then through a fifth of that range.
        wanted = claims[-2] + (claims[-1] - claims[-2]) // 5 if len(claims) > 1 else 1
        holder.take(wanted - len(holder.ids), "batch_array")
        fleet.wait_until(lambda: unclaimed(fleet) > claims[-1])
        claims.append(unclaimed(fleet))
    assert np.diff(claims).tolist() == [min(1000 * 2**doublings, 1_000_000) for doublings in range(12)]

    # The row's own step is as it was.
    assert fleet.segments().take()[0] == claims[-1]
    assert unclaimed(fleet) == claims[-1] + 1000


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_an_outage_is_bridged_by_the_range_loaded_ahead_then_reported_then_forgotten(fleet):
    fleet.create_tag(start=0, step=1000)
    holders = [fleet.segments(timeout_ms=5000) for _ in NATIVE]
    take_together(holders, 200)
    fleet.wait_until(lambda: unclaimed(fleet) == 6000)
    fleet.server.pause()
    take_together(holders, 2800)
    for holder in holders:
        holder.request()
    for holder in holders:
        with pytest.raises(Refusal, match="^store_unavailable"):
            holder.collect()

    fleet.server.resume()
    fleet.server.restart()
    take_together(holders, 50_000)
    issued.assert_distinct_and_each_increasing([holder.ids for holder in holders], 2 * 53_000)


@on_stores(SEGMENT_KINDS + VARIANTS, package=NATIVE)
def test_the_integers_end_at_the_signed_64_bit_limit(fleet, package):
    fleet.create_tag(start=LIMIT - 25, step=10)
    holder = fleet.segments(package)
    assert holder.refusal(100).code == "sequence_exhausted"
    # The row holds the end of a range, which is not part of it.
    assert holder.ids.tolist() == list(range(LIMIT - 25, LIMIT))
    assert holder.refusal(1, "batch").code == "sequence_exhausted"
    assert fleet.segments(package).refusal().code == "sequence_exhausted"


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_an_unknown_tag_is_an_error_until_it_is_created(fleet):
    # First without even a table.
    fleet.server.wipe()
    holder = fleet.segments()
    refusal = holder.refusal()
    assert refusal.code == "invalid_option"
    assert fleet.name in refusal.message
    fleet.create_tag(start=42)
    assert holder.take().tolist() == [42]
    assert fleet.segments(tag="x' OR '1'='1").refusal().code == "invalid_option"


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_creating_a_tag_again_does_not_rewind_it(fleet):
    fleet.create_tag(start=1)
    first = fleet.segments().take(5)
    with pytest.raises(AssertionError, match="already"):
        fleet.create_tag(start=1)
    issued.assert_increasing(first, fleet.segments().take(5))


@on_stores(SEGMENT_KINDS + VARIANTS)
def test_a_process_that_sees_its_row_go_back_stops_instead_of_repeating_itself(fleet):
    fleet.create_tag(start=1)
    holder = fleet.segments()
    holder.take(5)
    fleet.server.wipe()
    fleet.create_tag(start=1)
    assert holder.refusal(1000).code == "store_unavailable"
