"""`follow_clock` in Python, under freezegun and time-machine."""

import asyncio
import random
import re
import sys
from datetime import UTC, datetime, timedelta

import freezegun
import pytest
import snowmint
import time_machine
from harness import children
from harness.places import REPO
from snowmint import IdGenerator, Lease, testing

THEN = datetime(2026, 3, 1, 12, 0, 0, 123_000, UTC)
FREEZERS = {"freezegun": freezegun.freeze_time, "time-machine": lambda when: time_machine.travel(when, tick=False)}
each_freezer = pytest.mark.parametrize("freeze", FREEZERS.values(), ids=FREEZERS)


@each_freezer
def test_an_id_carries_the_frozen_time_and_is_found_by_bounds(freeze, state_dir, follow_clock):
    ids = IdGenerator("standard", {"worker": 1})
    low, high = ids.layout.bounds(THEN, THEN + timedelta(milliseconds=1))
    with freeze(THEN):
        made = [ids.next(), int(ids.next_string()), *ids.batch(3), asyncio.run(ids.next_async())]
        assert ids.status().ready
    assert low <= made[0] and made == sorted(set(made)) and made[-1] < high
    assert list(state_dir.iterdir()) == []


@each_freezer
def test_every_format_with_a_time_follows_forwards_and_back_and_leaves_no_trace(freeze):
    def times():
        uuids = [snowmint.decode_uuid(make()) for make in (snowmint.uuid1, snowmint.uuid6, snowmint.uuid7_string)]
        others = [snowmint.decode_ulid(snowmint.ulid()), snowmint.decode_typeid(snowmint.typeid("user"))]
        return {each.unix_ms // 1_000 for each in [*uuids, *others, snowmint.decode_object_id(snowmint.object_id())]}

    with testing.follow_clock():
        for when in (THEN.replace(year=2040), THEN):
            with freeze(when):
                assert times() == {int(when.timestamp())}
    assert max(abs(each - datetime.now(UTC).timestamp()) for each in times()) < 60


def test_a_leased_field_takes_the_lowest_of_its_range_and_no_store_is_touched(tmp_path, follow_clock):
    ids = IdGenerator("standard", {"worker": Lease(f"sqlite://{tmp_path}/ids.db", range=(32, 63))})
    assert ids.layout.decode(ids.next()).fields["worker"] == 32
    assert (ids.status().ready, ids.status().fields) == (True, {"worker": 32})
    assert not (tmp_path / "ids.db").exists()


def test_a_generator_with_a_clock_of_its_own_keeps_it(follow_clock):
    ids = IdGenerator("classic", {"machine": 1}, clock=lambda: 1_700_000_000_000, sequence_start="zero")
    assert ids.next() == 7130316800000004096


@pytest.mark.parametrize("layout", ["standard", "time:41,worker:10,sequence:3;tick=1ms;epoch=2026-01-01"])
def test_nothing_repeats_however_the_clock_jumps_nor_just_before_or_after(layout):
    ids, rng, made = IdGenerator(layout, {"worker": 5}), random.Random(1), []
    for _ in range(30):
        made += ids.batch(rng.choice([1, 30, 3 * int(ids.layout.ids_per_second) // 1_000]))
        with testing.follow_clock():
            for shift_ms in rng.choices(range(-10, 30), k=5):
                with FREEZERS["time-machine"](ids.layout.decode(made[-1]).time + timedelta(milliseconds=shift_ms)):
                    made += ids.batch(rng.choice([1, 10, 2 * int(ids.layout.ids_per_second) // 1_000]))
        made += [ids.next() for _ in range(rng.choice([1, 300]))]
    assert len(set(made)) == len(made)


def test_a_full_tick_does_not_wait_for_a_frozen_clock(follow_clock):
    with freezegun.freeze_time(THEN + timedelta(days=1)):
        made = IdGenerator("standard", {"worker": 1}).batch(50_000)
    assert made == sorted(set(made)) and len(made) == 50_000


def test_a_forked_child_goes_back_to_the_real_clock_rather_than_repeat_its_parent():
    source = """if True:
        import os, time_machine, snowmint.testing
        ids = snowmint.IdGenerator("standard", {"worker": 1})
        with snowmint.testing.follow_clock(), time_machine.travel("2026-03-01 12:00 +0000", tick=False):
            before, is_parent = ids.next(), os.fork()
            if is_parent:
                os.wait()
            print(ids.next() - before > 2**22, flush=True)
    """
    assert children.run([sys.executable, "-c", source]).split() == ["True", "False"]


def test_a_time_that_is_first_read_under_freezegun_is_a_plain_datetime():
    source = """if True:
        import freezegun, snowmint
        decoded = snowmint.Layout("standard").decode(1)
        with freezegun.freeze_time("2026-03-01"):
            first = decoded.time
        print(type(first), type(decoded.time))
    """
    assert children.run([sys.executable, "-c", source]).count("<class 'datetime.datetime'>") == 2


def test_the_guides_recipe_keeps_parallel_test_processes_apart(tmp_path):
    recipe = re.search(r"^```py\n(.*?)^```$", (REPO / "docs/testing.md").read_text(), re.M | re.S)[1]
    (tmp_path / "conftest.py").write_text(recipe)
    (tmp_path / "test_orders.py").write_text("""
import os, pathlib, snowmint, time_machine
ids = snowmint.IdGenerator("standard", {"worker": os.environ["SNOWMINT_WORKER"]})

def test_orders(follow_clock, worker_id):
    with time_machine.travel("2026-03-01 12:00 +0000", tick=False):
        pathlib.Path(f"{worker_id}.ids").write_text(" ".join(map(str, ids.batch(1_000))))
""")
    children.run([sys.executable, "-m", "pytest", "-n2", "--dist=each"], cwd=tmp_path, env={"SNOWMINT_WORKER": "1"})
    assert len({id for file in tmp_path.glob("*.ids") for id in file.read_text().split()}) == 2_000
