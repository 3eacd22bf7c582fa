"""Other libraries' values, packagers and schedulers."""

import datetime
import json
import pickle
import sys

import bson
import pendulum
import pytest
import snowmint
import ulid
import uuid_utils
from django.db.migrations.writer import MigrationWriter
from harness import children
from harness.prerequisites import tool

TIMES = [
    pendulum.datetime(2024, 6, 12, tz="UTC"),
    pendulum.datetime(2024, 6, 12, 2, tz="Europe/Paris"),
    datetime.date(2024, 6, 12),
    pendulum.date(2024, 6, 12),
]


@pytest.mark.parametrize("time", TIMES, ids=repr)
def test_pendulums_times_and_dates_are_taken(time):
    assert snowmint.uuid7_bounds(time, "2025-01-01") == snowmint.uuid7_bounds("2024-06-12", "2025-01-01")


def test_pythons_drivers_id_objects_are_taken():
    object_id, uuid, their_ulid = bson.ObjectId(), uuid_utils.uuid7(), ulid.ULID()
    assert snowmint.decode_object_id(object_id).id == str(object_id)
    assert snowmint.decode_uuid(uuid).id == snowmint.decode_uuid(bson.Binary(uuid.bytes, 4)).id == str(uuid)
    assert snowmint.decode_ulid(their_ulid).id == str(their_ulid)
    assert snowmint.Layout("standard").decode(bson.Int64(2**62 + 1)).id == 2**62 + 1


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_javascripts_drivers_id_objects_are_taken(package):
    source = f"""
        const [assert, snowmint] = [require("node:assert/strict"), require("{package}")];
        const {{ Long, ObjectId, UUID }} = require("bson");
        const [objectId, uuid, layout] = [new ObjectId(), new UUID(), new snowmint.Layout("standard")];
        assert.equal(snowmint.decodeObjectId(objectId).id, String(objectId));
        assert.equal(snowmint.decodeUuid(uuid).id, String(uuid));
        assert.equal(layout.decode(Long.fromBigInt(2n ** 62n + 1n)).id, 2n ** 62n + 1n);
        assert.deepEqual([...layout.decodeMany([Long.fromInt(7)]).sequence], [7]);
        assert.throws(() => layout.decode(Long.fromInt(-1)), {{ code: "invalid_id" }});
        assert.throws(() => layout.decode(new ObjectId("0".repeat(23) + "7")), {{ code: "invalid_id" }});
    """
    children.run([tool("node"), "--eval", source])


@pytest.mark.parametrize("function", [snowmint.uuid7, snowmint.ulid])
def test_a_migration_names_a_function_by_its_public_path_and_the_old_path_still_works(function):
    assert MigrationWriter.serialize(function) == (f"snowmint.{function.__name__}", {"import snowmint"})
    assert getattr(snowmint._snowmint, function.__name__) is pickle.loads(pickle.dumps(function)) is function


def test_a_program_that_pyinstaller_built_runs(tmp_path):
    (tmp_path / "shop.py").write_text("""if True:
        from snowmint import IdGenerator, Layout, decode_uuid, uuid7
        ids = IdGenerator("standard", {"worker": 1})
        print(Layout("discord").decode("175928847299117063").time, len(ids.batch(2)), decode_uuid(uuid7()).version)
    """)
    children.run([sys.executable, "-m", "PyInstaller", "--log-level=ERROR", "shop.py"], cwd=tmp_path)
    assert children.run([tmp_path / "dist" / "shop" / "shop"]) == "2016-04-30 11:18:25.796000+00:00 2 7\n"


def test_other_greenlets_run_during_a_wait():
    source = """if True:
        from gevent import monkey; monkey.patch_all()
        import gevent, snowmint
        ids, turns = snowmint.IdGenerator("time:41,sequence:1;tick=100ms;epoch=2026-01-01"), []

        def take_turns():
            while True:
                turns.append(gevent.sleep(0.001))

        gevent.spawn(take_turns)
        made = [id for greenlet in [gevent.spawn(ids.batch, 4) for _ in range(2)] for id in greenlet.get()]
        print(len(set(made)), len(turns) > 3)
    """
    assert children.run([sys.executable, "-c", source]) == "8 True\n"


@pytest.mark.parametrize(("layout", "most"), [("standard", 1024), ("js53", 32), ("yitter", 16), ("sonyflake", 1)])
def test_explain_gives_the_most_shards_that_a_slow_generator_reaches(layout, most):
    explained = json.loads(children.run([sys.executable, "-m", "snowmint", "explain", layout, "--json"]))
    fields = {name: 0 for name in snowmint.Layout(layout).field_bits if name not in ("time", "sequence")}
    clock = iter(range(1_800_000_000_000, 1_900_000_000_000, 1_000))
    ids = snowmint.IdGenerator(layout, fields, clock=clock.__next__)
    assert explained["even_shards"] == most == len({ids.next() % (2 * most) for _ in range(30_000)})
