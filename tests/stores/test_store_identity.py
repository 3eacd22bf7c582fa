"""A namespace stays usable when clients see its store differently, or the store's clock was wrong."""

import re

import pytest
from harness.fleet import FOREVER_MS, SPAN_MS, now_ms, unix_ms, workers
from harness.minter import NATIVE
from harness.servers import PASSWORD
from harness.slow_link import SlowLink

DAY_MS = 86_400_000


@pytest.mark.parametrize("package", NATIVE)
def test_a_redis_user_that_is_denied_info_is_refused_until_the_store_is_called_durable(fleet_on, package):
    fleet = fleet_on("redis")
    fleet.server.call("acl", "setuser", "blind", "on", f">{PASSWORD}", "~*", "+@all", "-@dangerous")
    fleet.init()
    url = fleet.server.url_with(user="blind")
    refusal = fleet.lease(package, url=url, timeout_ms=FOREVER_MS).refusal()
    assert refusal.code == "lease_unavailable" and "INFO is denied" in refusal.message
    # It then holds up nobody: a namespace that closed would outlast this.
    options = {"timeout_ms": SPAN_MS - 1_000}
    blind = fleet.lease(package, url=url + "?" + re.search(r"add (\S+) to its URL", refusal.message)[1], **options)
    for holder in [fleet.lease(**options), blind, fleet.lease(**options)]:
        holder.take(5, "batch_async")
        assert holder.stderr == ""


def test_a_proxy_that_zeroes_the_servers_identity_is_refused_until_the_store_is_called_durable(fleet_on):
    fleet = fleet_on("redis")
    with SlowLink(fleet.server) as proxy:
        proxy.rewrite = lambda chunk: re.sub(rb"(run_id:|master_replid:)\w{40}", rb"\g<1>" + b"0" * 40, chunk)
        assert "durable=true" in fleet.lease(url=proxy.url, timeout_ms=FOREVER_MS).refusal().message
        fleet.init(url=f"{proxy.url}?durable=true")
        assert len(fleet.lease(url=f"{proxy.url}?durable=true").take(5)) == 5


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
