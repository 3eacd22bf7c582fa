"""Caches, task queues and process pools pickle or copy what they are handed."""

import copy
import pickle

import pytest
import snowmint
from snowmint import IdGenerator, Layout, Lease, Segments

LABELLED = "time:41,kind:10(order=1|refund=2),sequence:12;tick=1ms;epoch=2020-08-11T00:00:00+08:00"
COPIERS = {"copy": copy.copy, "deepcopy": copy.deepcopy, "pickle": lambda value: pickle.loads(pickle.dumps(value))}
VALUES = {
    "preset": lambda: Layout("discord"),
    "spec": lambda: Layout(LABELLED),
    "Decoded": lambda: Layout(LABELLED).decode(2**60 + 2**13 + 7),
    "DecodedUuid": lambda: snowmint.decode_uuid(snowmint.uuid1()),
    "DecodedObjectId": lambda: snowmint.decode_object_id(snowmint.object_id(), legacy=True),
    "DecodedUlid": lambda: snowmint.decode_ulid(snowmint.ulid()),
    "DecodedTypeId": lambda: snowmint.decode_typeid(snowmint.typeid("user")),
    "Reading": lambda: snowmint.identify("175928847299117063")[0],
    "Repair": lambda: snowmint.repair_timestamp("1970-01-18T16:24:34+08:00"),
    "TimeFits": lambda: snowmint.time_fits("2038-01-20"),
}


@pytest.mark.parametrize("how", COPIERS)
@pytest.mark.parametrize("name", VALUES)
def test_a_copy_equals_its_original(name, how):
    value = VALUES[name]()
    copied = COPIERS[how](value)
    assert (type(copied), copied, hash(copied), repr(copied)) == (type(value), value, hash(value), repr(value))


@pytest.mark.parametrize("how", COPIERS)
def test_a_copied_column_keeps_its_values_and_nulls(how):
    column = Layout("discord").decode_many([175928847299117063, None])["unix_ms"]
    copied = COPIERS[how](column)
    assert (type(copied), copied.tolist()) == (type(column), [1462015105796, None])


@pytest.mark.parametrize("how", ["copy", "deepcopy"])
def test_a_source_of_ids_is_its_own_copy(how, tmp_path):
    lease = Lease(f"sqlite://{tmp_path}/ids.db")
    generators = [IdGenerator("standard", {"worker": worker}) for worker in (1, lease)]
    for source in [*generators, lease, Segments(f"sqlite://{tmp_path}/ids.db", "order")]:
        assert COPIERS[how](source) is source


@pytest.mark.parametrize(
    ("options", "reason"),
    [({}, "worker is fixed"), ({"state": "process"}, "worker is fixed"), ({"clock": lambda: 0}, "a test's `clock`")],
)
def test_a_generator_without_a_lease_says_why_it_does_not_pickle(options, reason):
    ids = IdGenerator("standard", {"worker": 1}, **options)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        for value in [ids, ids.with_fields({"worker": 2}), ids.next]:
            with pytest.raises(TypeError, match=rf"cannot pickle IdGenerator.*{reason}.*repeat.*Lease\(url\)"):
                pickle.dumps(value, protocol)
