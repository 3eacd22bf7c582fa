"""Writes that a store acknowledges, and that its replica lacks."""

import pytest
from harness import servers
from harness.fleet import SPAN_MS, TICK_MS, Fleet, now_ms, unix_ms
from harness.minter import Refusal
from harness.servers.daemon import HOST


def test_a_redis_that_is_demoted_and_promoted_again_grants_nothing_for_one_span(tmp_path):
    with servers.running("redis") as first, servers.running("redis") as second, Fleet(first, tmp_path) as fleet:

        def follow_then_lead(replica, primary):
            primary.call("config", "set", "repl-diskless-sync-delay", "0")
            replica.call("config", "set", "masterauth", servers.PASSWORD)
            replica.call("replicaof", HOST, primary.port)
            fleet.wait_until(lambda: "master_link_status:up" in replica.call("info", "replication"))
            replica.call("replicaof", "no", "one")

        # A server's first replica changes its replication ID too, which must not be what this test sees.
        follow_then_lead(second, first)
        fleet.init(ttl_ms=8000)
        follow_then_lead(second, first)
        forgotten, newcomer = (fleet.lease(range=(0, 0), timeout_ms=500) for _ in range(2))
        fleet.wait_for_ids(forgotten.stream())

        demoted = now_ms()
        follow_then_lead(first, second)
        forgotten.kill()
        fleet.wait_for_ids(newcomer.stream())
        assert unix_ms(newcomer.ids[0]) >= demoted + SPAN_MS - TICK_MS


def test_a_postgres_commit_whose_wait_for_the_standby_is_cancelled_gives_no_ids(tmp_path):
    with servers.running("postgres") as server, Fleet(server, tmp_path) as fleet:

        def require_standby(name):
            server.administer(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
            server.restart()

        def cancel_a_wait():
            waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
            return server.administer(f"SELECT pg_cancel_backend(pid) {waiting}")

        fleet.create_tag(start=1, step=100)
        require_standby("absent")
        holder = fleet.segments(timeout_ms=3000)
        holder.request()
        fleet.wait_until(cancel_a_wait)
        with pytest.raises(Refusal) as refusal:
            holder.collect()
        assert (refusal.value.code, len(holder.ids)) == ("store_unavailable", 0)

        require_standby("")
        assert fleet.segments().take()[0] > 100
