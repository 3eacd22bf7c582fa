"""The "time" column, and times from IDs that have been rounded."""

import array
import copy
import datetime as dt
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from snowmint import Layout, SnowmintError, decode_many

DISCORD = Layout("discord")
ID, UNIX_MS = 175928847299117063, 1462015105796
TIME = dt.datetime(2016, 4, 30, 11, 18, 25, 796_000, dt.UTC)
NAIVE = TIME.replace(tzinfo=None)


def refusal(ids, layout=DISCORD, **options):
    with pytest.raises(SnowmintError) as caught:
        layout.decode_many(ids, **options)
    return caught.value


def test_every_library_gets_timestamps_and_nulls_on_the_same_memory():
    columns = DISCORD.decode_many([ID, None], columns=["time"])
    column, table, frame = columns["time"], pa.table(columns), pl.DataFrame(columns)
    assert column.tolist() == list(column) == column[:] == [column[0], column[-1]] == [TIME, None]
    assert repr(column) == "Column([2016-04-30T11:18:25.796Z, None], length=2)"
    assert table["time"].type == pa.timestamp("us", "UTC") and table["time"].to_pylist() == [TIME, None]
    assert frame["time"].dtype == pl.Datetime("us", "UTC") and frame["time"].to_list() == [TIME, None]
    assert frame["time"].dt.year().to_list() == [2016, None]
    times = np.asarray(column, copy=False)
    assert times.dtype == "datetime64[us]" and times.tolist() == [NAIVE, None]
    assert times.ctypes.data == pa.array(column).buffers()[1].address != np.array(column).ctypes.data
    assert pd.DataFrame(columns)["time"].tolist() == pd.Series(column).tolist() == [NAIVE, pd.NaT]
    assert table.to_pandas()["time"].tolist() == [TIME, pd.NaT]


def test_a_time_column_without_nulls_is_not_taken_for_integers():
    column = DISCORD.decode_many([ID], columns=["time"])["time"]
    assert np.asarray(column).tolist() == np.asarray(column, "datetime64[ms]").tolist() == [NAIVE]
    with pytest.raises(TypeError, match="asarray"):
        _ = column == TIME


def test_microseconds_are_kept_where_the_id_has_them():
    layout = Layout("time:52,sequence:11;tick=1us;epoch=1960-01-01")
    time = dt.datetime(1969, 12, 31, 23, 59, 59, 999_999, dt.UTC)
    id = layout.compose(time, {"sequence": 1})
    assert layout.decode_many(np.array([id]), ["time", "unix_ms"]) == {"time": [time], "unix_ms": [-1]}
    assert decode_many(["c232ab7b-9414-11ec-b3c8-9f6bdeced846"], "uuid", ["time"])["time"][0].microsecond == 12


@pytest.mark.parametrize("ids", [[ID, None], ["7" + "Z" * 25, None]], ids=["snowflake", "after the year 9999"])
def test_times_pickle_and_copy(ids):
    columns = DISCORD.decode_many(ids, ["time"]) if ids[0] == ID else decode_many(ids, "ulid", ["time"])
    for twin in (pickle.loads(pickle.dumps(columns)), copy.deepcopy(columns)):
        assert twin == columns and pa.table(twin) == pa.table(columns)
        assert np.isnat(np.asarray(twin["time"])).tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "type", "expected"),
    [
        ("unix_ms", pa.timestamp("ms"), NAIVE),
        ("unix_ms", pa.timestamp("ns", "UTC"), TIME),
        ("unix_ms", pa.int64(), UNIX_MS),
        ("unix_ms", pa.string(), str(UNIX_MS)),
        ("time", pa.timestamp("ms"), NAIVE),
        ("time", pa.date32(), TIME.date()),
        ("sequence", pa.uint16(), 7),
    ],
)
def test_pyarrow_gets_the_type_that_it_asks_for(name, type, expected):
    column = DISCORD.decode_many([ID, None], columns=[name])[name]
    for each in (column, pickle.loads(pickle.dumps(column))):
        converted = pa.array(each, type=type)
        assert converted.type == type and converted.to_pylist() == [expected, None]


@pytest.mark.parametrize("unit", ["ms", "ns", "D"])
def test_durations_and_times_are_no_ids(unit):
    durations = np.array([1, 2], dtype=f"timedelta64[{unit}]")
    for ids in (durations, list(durations), pd.Series(durations), durations.view(f"datetime64[{unit}]")):
        assert refusal(ids).code == "invalid_id"
        with pytest.raises(SnowmintError):
            decode_many(ids, "uuid")


FLOATS = [float(ID), float("nan"), 7.0, 2.0**63]


@pytest.mark.parametrize(
    "container",
    [
        list,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        lambda ids: array.array("d", ids),
        lambda ids: np.array(ids, ">d"),
    ],
)
def test_rounded_ids_give_their_time_and_no_field(container):
    ids = container(FLOATS)
    expected = [None if np.isnan(id) else DISCORD.unix_ms(id, allow_rounded=True) for id in FLOATS]
    assert DISCORD.decode_many(ids, allow_rounded=True) == {"unix_ms": expected}
    assert DISCORD.decode_many(ids, ["time"], allow_rounded=True)["time"][0] == TIME
    assert refusal(ids, columns=["unix_ms", "worker"], errors="null", allow_rounded=True).code == "unsafe_number"
    assert "allow_rounded" in str(refusal(ids))


def test_exact_ids_still_give_the_fields_that_are_asked_for():
    assert DISCORD.decode_many([ID], allow_rounded=True) == {"unix_ms": [UNIX_MS]}
    assert DISCORD.decode_many([ID], ["worker"], allow_rounded=True) == {"worker": [1]}
    assert refusal([ID], allow_rounded="yes").code == "invalid_option"


def test_a_float_that_has_lost_its_time_or_is_no_id_is_refused():
    narrow = np.array([ID], "float32")
    series, dictionary = pd.Series(narrow), pa.array(narrow).dictionary_encode()
    wrapped = [np.ma.array(narrow), series.astype("category"), series.astype("Sparse[float32]"), dictionary]
    for ids in (narrow, list(narrow), pa.array(narrow), *wrapped, pa.chunked_array([dictionary])):
        assert refusal(ids, allow_rounded=True, errors="null").code == "unsafe_number"
    assert refusal([2.0**62], Layout("time:60,sequence:3;tick=1us;epoch=2020-01-01"), allow_rounded=True).code == (
        "unsafe_number"
    )
    for bad in (-1.0, 0.5, float("inf"), 1e30):
        assert refusal(np.array([bad]), allow_rounded=True).code == "invalid_id"
        assert DISCORD.decode_many(np.array([bad]), errors="null", allow_rounded=True) == {"unix_ms": [None]}
