"""Each kind of pickle that snowmint 0.1.0 wrote still loads, with the same meaning."""

import base64
import dataclasses
import pickle
import socket
from datetime import UTC, datetime
from pathlib import Path

import pytest
import snowmint
from snowmint import IdCodec, IdGenerator, Layout, Lease, Segments, SnowmintError
from snowmint.sqlalchemy import SnowflakeType

LINES = Path(__file__).with_name("fixtures").joinpath("pickles-v1.txt").read_text().splitlines()[1:]
PICKLES = dict(line.split("\t") for line in LINES)

ID = 175928847299117063
LABELLED = "time:41,kind:10(order=1|refund=2),sequence:12;tick=1ms;epoch=2020-08-11T00:00:00+08:00"
# Nothing connects to it, since no ID is asked for.
URL = "redis://:secret@127.0.0.1:1/2"

VALUES = {
    "preset": Layout("discord"),
    "spec": Layout(LABELLED),
    "Decoded": Layout(LABELLED).decode(2**60 + 2**13 + 7),
    "DecodedUuid": snowmint.decode_uuid("c232ab00-9414-11ec-b3c8-9f6bdeced846"),
    "DecodedObjectId": snowmint.decode_object_id("507f1f77bcf86cd799439011", legacy=True),
    "DecodedUlid": snowmint.decode_ulid("01ARZ3NDEKTSV4RRFFQ69G5FAV"),
    "DecodedTypeId": snowmint.decode_typeid("user_01h455vb4pex5vsknk084sn02q"),
    "Repair": snowmint.repair_timestamp("1970-01-18T16:24:34+08:00"),
    "TimeFits": snowmint.time_fits("2038-01-20"),
    "function": snowmint.uuid7,
}
# These hold sentences, which today's calls may word differently.
ATTRIBUTES = {
    "Reading": {"kind": "snowflake", "layout": "discord", "id": str(ID), "unix_ms": 1462015105796},
    "Inferred": {"layout": Layout("discord"), "preset": "discord", "error_ms": 1, "rows": 200, "share_fit": 1.0},
    "Status": {"ready": False, "fields": {}, "valid_for_ms": 0},
}


def loaded(name):
    return pickle.loads(base64.b64decode(PICKLES[name]))


def settings(source):
    """Leases, segments and generators show their settings only in a pickle."""
    return type(source), source.__reduce__()[1]


@pytest.mark.parametrize("name", VALUES)
def test_a_value_equals_the_one_that_is_made_today(name):
    assert (loaded(name), repr(loaded(name))) == (VALUES[name], repr(VALUES[name]))


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_a_result_has_every_attribute(name):
    result = loaded(name)
    attributes = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    assert type(result) is getattr(snowmint, name)
    assert {key: attributes[key] for key in ATTRIBUTES[name]} == ATTRIBUTES[name]


def test_an_error_keeps_its_class_code_and_message():
    for name, code, words in [("InputError", "invalid_id", '"tea"'), ("SnowmintError", "store_unavailable", "ids.db")]:
        error = loaded(name)
        assert isinstance(error, SnowmintError)
        assert (error.code, isinstance(error, ValueError)) == (code, name == "InputError")
        assert words in str(error)


def test_a_column_keeps_its_values_nulls_and_type():
    time = datetime(2016, 4, 30, 11, 18, 25, 796000, UTC)
    for name, value in [("unix_ms", 1462015105796), ("time", time), ("worker", 1)]:
        assert loaded(f"Column {name}").tolist() == [value, None]


def test_a_plain_codec_keeps_its_prefix_and_kind():
    assert loaded("IdCodec int").encode(ID) == "ord_04w86bb0g4007"
    assert repr(loaded("IdCodec uuid")) == repr(IdCodec.plain("user", kind="uuid"))


def test_a_source_of_ids_keeps_every_setting():
    lease = Lease(URL, namespace="shop", range=(3, 9), ttl_ms=20000, timeout_ms=700)
    options = {"max_rollback_ms": 1234, "borrow_ms": 56, "sequence_start": "zero"}
    ids = IdGenerator("twitter", {"datacenter": 4, "worker": lease}, **options)
    assert settings(loaded("Lease")) == settings(lease)
    assert settings(loaded("IdGenerator")) == settings(loaded("method").__self__) == settings(ids)
    assert settings(loaded("Segments")) == settings(Segments(URL, "order", offset=2, stride=3, timeout_ms=700))


def test_a_source_on_sqlite_loads_only_on_its_own_host(monkeypatch):
    with pytest.raises(SnowmintError, match="old-host"):
        loaded("Segments on SQLite")
    monkeypatch.setattr(socket, "gethostname", lambda: "old-host")
    expected = Segments("sqlite:////nowhere/ids.db", "order", timeout_ms=200)
    assert settings(loaded("Segments on SQLite")) == settings(expected)


def test_the_column_type_loads():
    assert type(loaded("SnowflakeType")) is SnowflakeType


def test_a_column_that_was_pickled_with_no_name_loads():
    # In protocol 0, this calls `Column._from_list([7, None])`.
    assert pickle.loads(b"cbuiltins\ngetattr\n(csnowmint\nColumn\nV_from_list\ntR((I7\nNltR.") == [7, None]
