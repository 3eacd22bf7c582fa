"""Through Sentinel, a write counts only while most of the sentinels name the server that took it."""

import numpy as np
import pytest
from harness.fleet import TICK_MS, TTL_MS, now_ms, unix_ms
from harness.minter import NATIVE, Refusal
from harness.servers.redis import Sentinel
from harness.servers.sentinels import Sentinels
from harness.side_by_side import side_by_side

FAULTS = {"paused": (Sentinels, Sentinel.pause), "dead": (Sentinels, Sentinel.kill)}


def streaming_holders(fleet):
    fleet.init()
    fleet.create_tag()
    holders = [fleet.lease(package, timeout_ms=500).stream() for package in NATIVE]
    fleet.wait_for_ids(*holders)
    return holders


@side_by_side(**FAULTS)
def test_leases_and_segments_go_on_without_the_first_of_three_sentinels(fleet, harm):
    holders = streaming_holders(fleet)
    harm(fleet.server.sentinels[0])
    last_ceiling = now_ms() + TTL_MS + TICK_MS
    for package in NATIVE:
        assert len(fleet.lease(package).take(5)) == 5
        assert len(fleet.segments(package).take(500)) == 500
    fleet.wait_for_ids(*holders, after_ms=last_ceiling + 2 * TTL_MS)
    return {"paused_ms": max(int(np.diff(unix_ms(holder.ids)).max()) for holder in holders)}


@side_by_side(**FAULTS)
def test_one_sentinel_of_three_is_refused_until_another_is_back(fleet, harm):
    *harmed, survivor = fleet.server.sentinels
    holders = streaming_holders(fleet)
    for sentinel in harmed:
        harm(sentinel)
    last_ceiling = now_ms() + TTL_MS + TICK_MS

    # A URL that names only the survivor doesn't make it a majority.
    urls = [fleet.server.url, fleet.server.url_with(sentinels=[survivor])]
    codes = {fleet.lease: "lease_unavailable", fleet.segments: "store_unavailable"}
    newcomers = {start(url=url, timeout_ms=6000): code for start, code in codes.items() for url in urls}
    for newcomer in newcomers:
        newcomer.request()
    for newcomer, code in newcomers.items():
        with pytest.raises(Refusal, match=f"^{code}: .*majority"):
            newcomer.collect()
    assert all(unix_ms(holder.ids[-1]) <= last_ceiling for holder in holders)

    harmed[0].recover()
    back = now_ms()
    fleet.wait_for_ids(*holders, after_ms=back)
    return {"resumed_after_ms": now_ms() - back}
