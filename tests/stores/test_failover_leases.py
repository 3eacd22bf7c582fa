"""Leases come back by themselves after a failover, and no worker has two holders meanwhile."""

from functools import partial

import numpy as np
from harness import children, servers
from harness.fleet import SPAN_MS, TICK_MS, command_line, now_ms, unix_ms
from harness.servers.redis_cluster import RedisCluster
from harness.servers.replicated import SqlPair
from harness.servers.sentinels import Sentinels, SentinelsBehindProxy
from harness.side_by_side import side_by_side
from harness.slow_link import SlowLink

# Long, so that a holder whom the store has forgotten is still issuing when a rival asks for its worker.
TTL_MS = 8000


def holder_of(fleet, worker, package=None, **options):
    return fleet.lease(package, range=(worker, worker), timeout_ms=500, **options)


def longest_pause_ms(*holders):
    times = np.sort(unix_ms(np.concatenate([holder.ids for holder in holders])))
    return int(np.diff(times).max())


def wait_for_either(fleet, rivals, after_ms):
    fleet.wait_until(lambda: any((unix_ms(holder.ids) > after_ms).any() for holder in rivals))


@side_by_side(
    postgres=(partial(SqlPair, "postgres"), SqlPair.kill_primary),
    mariadb=(partial(SqlPair, "mysql"), SqlPair.kill_primary),
    sentinel_kill=(Sentinels, Sentinels.kill_primary),
    sentinel_command=(Sentinels, Sentinels.fail_over),
    sentinel_command_plain_url=(SentinelsBehindProxy, Sentinels.fail_over),
    cluster_kill=(RedisCluster, RedisCluster.kill_primary),
    cluster_moved=(RedisCluster, RedisCluster.move_slots),
    cluster_half_moved=(RedisCluster, RedisCluster.begin_moving_slots),
)
def test_a_worker_has_one_holder_through_a_failover_and_ids_go_on_unaided(fleet, fail_over):
    store = fleet.server
    fleet.init(ttl_ms=TTL_MS)
    # The replica hears of the grants of workers 1 and 2, but not of worker 0's.
    known = [holder_of(fleet, 1, "python"), holder_of(fleet, 2, "node")]
    forgotten = holder_of(fleet, 0, "python")
    fleet.wait_for_ids(*(holder.stream() for holder in known))
    store.lag()
    fleet.wait_for_ids(forgotten.stream())

    began = now_ms()
    fail_over(store)
    rival = holder_of(fleet, 0, "node").stream()
    newcomer = holder_of(fleet, 3, "python").stream()
    store.wait_for_one_primary()
    last_old_ceiling = now_ms() + TTL_MS + TICK_MS
    fleet.wait_for_ids(*known, newcomer, after_ms=last_old_ceiling)
    wait_for_either(fleet, [forgotten, rival], last_old_ceiling)

    assert any("[lease_paused]" in holder.stderr for holder in fleet.holders)
    assert {refusal.code for holder in fleet.holders for refusal in holder.refusals} <= {"lease_unavailable"}
    return {
        "known_holder_paused_ms": max(map(longest_pause_ms, known)),
        "forgotten_worker_paused_ms": longest_pause_ms(forgotten, rival),
        "first_new_grant_after_ms": int(unix_ms(newcomer.ids[0])) - began,
    }


@side_by_side(sentinels=(Sentinels,))
def test_clients_of_one_sentinel_set_may_use_both_forms_of_url(fleet):
    store = fleet.server
    plain_url = fleet.enter_context(SlowLink(store)).url
    fleet.init(ttl_ms=TTL_MS)
    # The replica must have heard of a plain URL's use, as docs/failover.md says.
    fleet.lease(url=plain_url, range=(1, 1)).take()
    stranded, rival = holder_of(fleet, 0, url=plain_url), holder_of(fleet, 0)
    store.lag()
    fleet.wait_for_ids(stranded.stream())

    # The rival is the first to find the new primary, while the other goes on renewing on the old one.
    store.fail_over()
    rival.stream()
    store.wait_for_one_primary()
    wait_for_either(fleet, [stranded, rival], now_ms() + TTL_MS + TICK_MS)
    return {"forgotten_worker_paused_ms": longest_pause_ms(stranded, rival)}


@side_by_side(redis=(partial(servers.running, "redis", settings={"appendonly": "no"}),))
def test_a_deploy_script_may_run_lease_init_after_redis_has_lost_everything(fleet):
    fleet.init(ttl_ms=TTL_MS)
    forgotten, rival = holder_of(fleet, 0), holder_of(fleet, 0)
    fleet.wait_for_ids(forgotten.stream())
    # Stopped for the moment, so that the script is the first to find the store empty.
    forgotten.pause()
    crash = now_ms()
    fleet.server.restart()
    script = command_line("lease", "init", fleet.server.url, "--namespace", fleet.name, "--ttl-ms", TTL_MS)
    with children.started(script) as init:
        fleet.wait_until(lambda: fleet.server.call("dbsize") != "0")
        forgotten.resume()
        rival.stream()
        assert init.wait(children.PATIENCE_S) == 0
    returned = now_ms()
    wait_for_either(fleet, [forgotten, rival], crash + SPAN_MS)
    assert returned >= crash + SPAN_MS
    return {"forgotten_worker_paused_ms": longest_pause_ms(forgotten, rival)}


@side_by_side(redis=(partial(servers.running, "redis"),))
def test_a_redis_that_is_demoted_and_promoted_again_pauses_grants(fleet):
    def follow_then_lead(replica, primary):
        replica.follow(primary)
        replica.call("replicaof", "no", "one")

    first, second = fleet.server, fleet.enter_context(servers.running("redis"))
    # A server's first replica changes its replication ID too, which must not be what this test sees.
    follow_then_lead(second, first)
    fleet.init(ttl_ms=TTL_MS)
    follow_then_lead(second, first)
    forgotten, newcomer = holder_of(fleet, 0), holder_of(fleet, 0)
    fleet.wait_for_ids(forgotten.stream())

    demoted = now_ms()
    follow_then_lead(first, second)
    forgotten.kill()
    fleet.wait_for_ids(newcomer.stream())
    assert unix_ms(newcomer.ids[0]) >= demoted + SPAN_MS - TICK_MS
    return {"first_new_grant_after_ms": int(unix_ms(newcomer.ids[0])) - demoted}
