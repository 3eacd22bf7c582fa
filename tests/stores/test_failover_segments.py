"""A tag stops when its store may have lost claims, and goes on by itself only when it can't have."""

import json
import re
import shlex
from functools import partial

import pytest
from harness import children, issued, servers
from harness.fleet import command_line, now_ms
from harness.minter import NATIVE, Refusal, take_together
from harness.servers.daemon import wait_for
from harness.servers.redis_cluster import RedisCluster
from harness.servers.replicated import SqlPair
from harness.servers.sentinels import Sentinels, SentinelsBehindProxy
from harness.side_by_side import side_by_side

STEP = 1000
# More than a holder has in hand.
MANY = 20 * STEP


def way_out(refusal, url):
    """The command that a stopped tag's message gives, with its blanks filled in."""
    assert refusal.code == "store_unavailable"
    command = re.search(r'snowmint (segments advance URL ".+?" --by N)', refusal.message)
    assert command, refusal.message
    return command_line(*({"URL": url, "N": 1_000_000}.get(word, word) for word in shlex.split(command[1])))


def state_of_tag(fleet):
    lines = children.run(command_line("lease", "status", fleet.server.url, "--tag", fleet.name, "--json")).splitlines()
    return json.loads(lines[-1])["state"]


def stop_and_advance(fleet, lag, fail_over, wait_for_one_primary=lambda: None):
    fleet.create_tag(step=STEP)
    fleet.segments().take()
    holders = [fleet.segments(package) for package in NATIVE]
    lag()
    take_together(holders, 1)

    began = now_ms()
    fail_over()
    # A newcomer has seen no range, so only the store can tell it that something is wrong.
    newcomers = [fleet.segments(package) for package in NATIVE]
    refusals = [newcomer.refusal(MANY) for newcomer in newcomers]
    stopped = now_ms()
    take_together(holders, STEP - 1)
    wait_for_one_primary()
    refusals += [holder.refusal(MANY) for holder in holders]

    [command] = {tuple(way_out(refusal, fleet.server.url)) for refusal in refusals}
    assert state_of_tag(fleet) == "stopped"
    advanced = now_ms()
    children.run(command)
    take_together(holders + newcomers, MANY)
    resumed = now_ms()
    assert state_of_tag(fleet) == "open"
    for holder in fleet.holders:
        issued.assert_increasing(holder.ids)
    return {"stop_reported_after_ms": stopped - began, "resumed_after_command_ms": resumed - advanced}


@side_by_side(
    postgres=(partial(SqlPair, "postgres"), SqlPair.kill_primary),
    mariadb=(partial(SqlPair, "mysql"), SqlPair.kill_primary),
    oracle_mysql=(partial(SqlPair, "oracle_mysql"), SqlPair.kill_primary),
    sentinel_kill=(Sentinels, Sentinels.kill_primary),
    sentinel_command=(Sentinels, Sentinels.fail_over),
    sentinel_command_plain_url=(SentinelsBehindProxy, Sentinels.fail_over),
    cluster_kill=(RedisCluster, RedisCluster.kill_primary),
    cluster_moved=(RedisCluster, RedisCluster.move_slots),
    cluster_half_moved=(RedisCluster, RedisCluster.begin_moving_slots),
)
def test_a_failover_stops_a_tag_until_the_command_in_its_message_is_run(fleet, fail_over):
    store = fleet.server
    return stop_and_advance(fleet, store.lag, partial(fail_over, store), store.wait_for_one_primary)


@side_by_side(redis=(partial(servers.running, "redis"),))
def test_a_crash_of_a_redis_with_default_settings_stops_a_tag(fleet):
    server = fleet.server

    def go_back_to_snapshots():
        # Only now, since no tag can be created on such a server.
        server.settings |= {"appendonly": "no", "appendfsync": "everysec"}
        server.call("config", "set", "appendonly", "no", "appendfsync", "everysec")
        server.call("save")

    return stop_and_advance(fleet, go_back_to_snapshots, server.restart)


@side_by_side(postgres=(partial(SqlPair, "postgres"),))
def test_a_tag_goes_on_by_itself_when_a_synchronous_standby_is_promoted(fleet):
    primary = fleet.server.primary
    primary.configure("synchronous_standby_names", "*")
    wait_for(lambda: primary.administer("SELECT sync_state FROM pg_stat_replication") == "sync")
    fleet.create_tag(step=STEP)
    holders = [fleet.segments(package) for package in NATIVE]
    newcomers = [fleet.segments(package) for package in NATIVE]
    take_together(holders, STEP)

    began = now_ms()
    fleet.server.kill_primary()
    take_together(newcomers + holders, MANY)
    return {"paused_ms": now_ms() - began}


@side_by_side(postgres=(partial(servers.running, "postgres"),))
def test_a_commit_whose_wait_for_the_standby_is_cancelled_gives_no_ids(fleet):
    server = fleet.server

    def require_standby(name):
        server.configure("synchronous_standby_names", name)
        server.restart()

    def cancel_a_wait():
        return server.administer("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")

    fleet.create_tag(start=1, step=100)
    require_standby("absent")
    holder = fleet.segments(timeout_ms=10_000)
    holder.request()
    fleet.wait_until(cancel_a_wait)
    with pytest.raises(Refusal) as refusal:
        holder.collect()
    assert (refusal.value.code, len(holder.ids)) == ("store_unavailable", 0)

    require_standby("")
    assert fleet.segments().take()[0] > 100
