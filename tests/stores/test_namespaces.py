"""What a namespace grants and refuses."""

import json

from harness import children
from harness.fleet import (
    FOREVER_MS,
    PATIENCE_MS,
    SPAN_MS,
    TICK_MS,
    TIGHT,
    command_line,
    now_ms,
    on_stores,
    unix_ms,
    workers,
)
from harness.minter import NATIVE, take_together
from harness.servers import KINDS, VARIANTS

# For a refusal that gives the store's reason. A busy machine gets the store's answer by then, and no span has passed.
BRIEF_MS = SPAN_MS // 2


@on_stores(KINDS + VARIANTS)
def test_first_use_waits_one_span_and_says_why(fleet):
    hasty, *patient = fleet.lease(timeout_ms=BRIEF_MS), fleet.lease(), fleet.lease()
    start = now_ms()
    refusal = hasty.refusal()
    assert refusal.code == "lease_unavailable"
    assert "since it is new" in refusal.message
    for holder, run in zip(patient, take_together(patient, 5), strict=True):
        assert unix_ms(run[0]) >= start + SPAN_MS - TICK_MS
        [line] = holder.stderr.splitlines()
        assert "since it is new" in line


@on_stores(KINDS + VARIANTS)
def test_a_full_range_says_so_and_a_second_init_frees_nothing(fleet):
    fleet.init(ttl_ms=120_000)
    holders = [fleet.lease(range=(6, 7)) for _ in range(2)]
    assert [len(run) for run in take_together(holders, 5)] == [5, 5]
    assert workers(fleet.ids()) == {6, 7}
    fleet.init(ttl_ms=120_000)
    latecomer = fleet.lease(range=(6, 7), timeout_ms=BRIEF_MS)
    refusal = latecomer.refusal()
    assert refusal.code == "lease_unavailable"
    assert "full" in refusal.message
    assert [holder.stderr for holder in holders] == ["", ""]


@on_stores(KINDS + VARIANTS)
def test_a_namespace_refuses_another_id_space_field_or_span_at_once(fleet):
    fleet.init()
    two_fields = TIGHT.replace("worker:5", "rack:2,worker:3")
    fleet.lease(layout=two_fields, fields={"rack": 0}).take()
    for difference in [
        {"layout": two_fields.replace("1970", "2020"), "fields": {"rack": 0}},
        {"layout": two_fields.replace("10ms", "20ms"), "fields": {"rack": 0}},
        {"layout": two_fields, "leased": "rack", "fields": {"worker": 0}},
        {"layout": two_fields, "fields": {"rack": 0}, "ttl_ms": 2 * SPAN_MS},
    ]:
        refusal = fleet.lease(timeout_ms=FOREVER_MS, **difference).refusal()
        assert refusal.code == "lease_unavailable"
        assert fleet.name in refusal.message


@on_stores(KINDS + VARIANTS)
def test_namespaces_do_not_share_workers(fleet):
    # The same name but for a character that SQL's LIKE takes for any other.
    for name in (f"{fleet.name}-a", f"{fleet.name}_a"):
        fleet.name = name
        fleet.init(ttl_ms=120_000)
        fields = {"shard": len(fleet.holders)}
        fleet.lease(layout=TIGHT.replace("time:40", "time:40,shard:1"), fields=fields, range=(0, 0)).take()


# SQLite's clock is the holder's own.
@on_stores([kind for kind in KINDS + VARIANTS if kind != "sqlite"])
def test_a_holder_far_ahead_of_the_stores_clock_is_refused_and_spoils_no_worker(fleet):
    fleet.init()
    refusal = fleet.lease(range=(0, 0), clock_offset_ms=3_600_000, timeout_ms=BRIEF_MS).refusal()
    assert refusal.code == "lease_unavailable"
    assert "clock" in refusal.message
    assert unix_ms(fleet.lease(range=(0, 0)).take()[0]) < now_ms() + PATIENCE_MS


@on_stores(KINDS + VARIANTS)
def test_list_shows_the_workers_that_were_taken(fleet):
    fleet.init(ttl_ms=120_000)
    for worker, package in zip((17, 29), NATIVE, strict=True):
        fleet.lease(package, range=(worker, worker)).take()
    listed = children.run(command_line("lease", "list", fleet.server.url, "--namespace", fleet.name, "--json"))
    assert [json.loads(line)["worker"] for line in listed.splitlines()] == [17, 29]


def test_a_holder_sends_no_command_for_an_id(fleet_on):
    def commands_served():
        stats = dict(line.split(":") for line in fleet.server.call("info", "stats").splitlines()[1:])
        return int(stats["total_commands_processed"])

    fleet = fleet_on("redis")
    fleet.init(ttl_ms=600_000)
    holders = [fleet.lease(layout="standard") for _ in NATIVE]
    take_together(holders, 1)
    before = commands_served()
    take_together(holders, 500_000)
    # Asking takes an AUTH and an INFO.
    assert commands_served() - before == 2
