"""The `decode_many` of UUIDs, ObjectIds and ULIDs, on what data tools really hand over."""

import random
import tracemalloc
import uuid
from decimal import Decimal

import bson
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import snowmint
from snowmint import SnowmintError, decode_many

rng = random.Random(1)
DECODE = {"uuid": snowmint.decode_uuid, "objectid": snowmint.decode_object_id, "ulid": snowmint.decode_ulid}


def random_ids(size):
    """Some end in zeros, which NumPy's bytes type drops from a value that is taken out of it."""
    return [rng.randbytes(size - zeros) + bytes(zeros) for zeros in [0, 0, 1, 3, size] * 40]


BINARY = {
    "uuid": [
        id if index % 9 == 8 else id[:6] + bytes([index % 9 << 4 | id[6] & 15, id[7], 128 | id[8] & 63]) + id[9:]
        for index, id in enumerate(random_ids(16))
    ],
    "objectid": random_ids(12),
    "ulid": random_ids(16),
}
TEXT = {kind: [DECODE[kind](id).id for id in ids] for kind, ids in BINARY.items()}


def one_by_one(kind, ids):
    rows = [None if id is None else DECODE[kind](id) for id in ids]
    return {"unix_ms": [row and row.unix_ms for row in rows], "time": [row and row.time for row in rows]}


def decoded(ids, kind, **options):
    return {name: column.tolist() for name, column in decode_many(ids, kind, ["unix_ms", "time"], **options).items()}


def refusal(*arguments, **options):
    with pytest.raises(SnowmintError) as caught:
        decode_many(*arguments, **options)
    return caught.value


def masked(ids):
    return np.ma.array([id or ids[0] for id in ids], mask=[id is None for id in ids])


NULLABLE = {
    "list": list,
    "numpy masked": masked,
    "pandas": pd.Series,
    "pandas category": lambda ids: pd.Series(ids, dtype="category"),
    "polars": pl.Series,
    "polars slice": lambda ids: pl.Series(ids[:3] + ids)[3:],
    "pyarrow slice": lambda ids: pa.array(ids[:5] + ids)[5:],
    "pyarrow chunks": lambda ids: pa.chunked_array([ids[:67], ids[67:]]),
    "pyarrow binary": lambda ids: pa.array(ids, pa.binary()),
    "pyarrow large_binary": lambda ids: pa.array(ids, pa.large_binary()),
    "pyarrow binary_view": lambda ids: pa.array(ids, pa.binary_view()),
    "pyarrow fixed size": lambda ids: pa.array(ids[:5] + ids, pa.binary(len(ids[0])))[5:],
}
PLAIN = {
    "numpy": np.array,
    "numpy S reversed": lambda ids: np.array(ids[::-1], dtype="S")[::-1],
    "numpy V": lambda ids: np.array(ids, dtype="S").view(f"V{len(ids[0])}"),
    "pandas S": lambda ids: pd.Series(np.array(ids, dtype="S"), dtype=f"S{len(ids[0])}"),
}


@pytest.mark.parametrize("container", NULLABLE | PLAIN)
@pytest.mark.parametrize("form", [TEXT, BINARY], ids=["text", "binary"])
def test_every_container_gives_what_single_decodes_do(container, form):
    for kind, ids in form.items():
        if container in NULLABLE:
            ids = [None if index % 7 == 3 else id for index, id in enumerate(ids)]
        assert decoded((NULLABLE | PLAIN)[container](ids), kind) == one_by_one(kind, ids)


def test_id_objects_and_the_uuid_extension_are_read():
    uuids = [None, *(uuid.UUID(bytes=id) for id in BINARY["uuid"])]
    extension = pa.array([None, *BINARY["uuid"]], pa.uuid())
    for ids in (uuids, pd.Series(uuids), pl.Series(uuids), extension, pl.Series(extension)):
        assert decoded(ids, "uuid") == one_by_one("uuid", uuids)
    object_ids = [bson.ObjectId(id) for id in BINARY["objectid"]]
    for ids in (object_ids, pd.Series(object_ids), pl.Series(object_ids)):
        assert decoded(ids, "objectid") == one_by_one("objectid", object_ids)


def test_every_spelling_that_a_single_decode_takes_is_read():
    id, ulid = TEXT["uuid"][1], TEXT["ulid"][0]
    spellings = {
        "uuid": [id.upper(), id.replace("-", ""), f"{{{id}}}", f"urn:uuid:{id}", f"\ufeff {id}\r\n"],
        "objectid": [TEXT["objectid"][0].upper(), f" {TEXT['objectid'][0]}\n"],
        "ulid": [ulid.lower(), ulid[:13].lower() + ulid[13:], f" {ulid}", id],
    }
    for kind, ids in spellings.items():
        for column in (ids, pa.array(ids), np.array([id.encode() for id in ids], dtype="S60")):
            assert decoded(column, kind) == one_by_one(kind, ids)


def test_a_uuid_without_a_time_is_a_null_and_no_error():
    columns = decode_many([uuid.uuid4(), uuid.UUID(int=0), "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"], "uuid")
    assert columns == {"unix_ms": [None, None, 1645557742000]}
    assert decode_many([], "ulid") == decode_many(np.array([]), "ulid") == {"unix_ms": []}
    assert decode_many(pd.Series([np.nan]), "ulid") == decode_many([np.nan], "ulid") == {"unix_ms": [None]}


@pytest.mark.parametrize("kind", DECODE)
def test_every_character_is_checked(kind):
    id = TEXT[kind][1]
    bad = [id[:place] + other + id[place + 1 :] for place in range(len(id)) for other in ("", "u", ":", "é", "\0")]
    bad += [id + "0", "", "x" * 16, "x" * 12]
    for container in (list, pa.array, pl.Series):
        assert decode_many(container([*bad, id]), kind, errors="null")["unix_ms"].null_count == len(bad)
        error = refusal(container([id] * 100 + bad), kind)
        assert error.code == "invalid_id" and "index 100" in str(error)
    assert refusal(np.array([id, "x" * 16, "x" * 12], dtype="S"), kind).code == "invalid_id"


@pytest.mark.parametrize("id", [7, 1.5, np.float32(2), True, Decimal("1" * 32), b"\xff" * 15])
def test_a_value_of_another_type_is_a_bad_id(id):
    assert refusal([id], "uuid").code == "invalid_id"
    assert decode_many([id], "uuid", errors="null") == {"unix_ms": [None]}


@pytest.mark.parametrize(
    "ids", [TEXT["uuid"][0], BINARY["uuid"][0], np.arange(3), pl.Series([7]), pa.array([bytes(12)], pa.binary(12))]
)
def test_a_column_that_cannot_hold_the_kind_is_refused_even_when_forgiving(ids):
    assert refusal(ids, "uuid", errors="null").code == "invalid_id"


def test_a_column_of_binary_uuids_is_refused_as_typeids_even_when_forgiving():
    assert "name uuid" in str(refusal(pa.array(BINARY["uuid"][:1], pa.binary(16)), "typeid", errors="null"))


def test_every_kind_and_layout_is_taken_by_name():
    v7, typed = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f", "user_01fwhe4ydgfk1shh6w1g60eecf"
    assert decode_many([v7], "uuid7") == decode_many([typed], "typeid") == {"unix_ms": [1645557742000]}
    assert refusal([v7], "uuid4").code == "invalid_id"
    columns = decode_many([175928847299117063], "discord")
    assert columns == {"unix_ms": [1462015105796], "worker": [1], "process": [0], "sequence": [7]}


def test_unknown_names_are_refused():
    assert refusal([], "guid").code == refusal([], "uuid", errors="ignore").code == "invalid_option"
    assert refusal([], "uuid", columns=["node"]).code == "invalid_field"


@pytest.mark.parametrize("container", [pl.Series, pa.array, lambda ids: np.array(ids, dtype="S")])
@pytest.mark.parametrize("form", [TEXT, BINARY], ids=["text", "binary"])
def test_no_python_object_is_made_for_a_row(container, form):
    ids = container(form["uuid"] * 100)
    decode_many(ids[:1], "uuid")
    tracemalloc.start()
    try:
        decode_many(ids, "uuid")
        assert tracemalloc.get_traced_memory()[1] < len(ids)
    finally:
        tracemalloc.stop()
