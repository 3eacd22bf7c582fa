"""A rounded ID gets the same refusal in every form that Python takes."""

import array
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import snowmint
from snowmint import IdCodec, Layout, SnowmintError

LAYOUT = Layout("twitter")
chance = random.Random(1)
IDS = [1212921641202880000 + chance.getrandbits(50) for _ in range(5)]


def refusal(call, *arguments, **options):
    with pytest.raises(SnowmintError) as caught:
        call(*arguments, **options)
    return caught.value


FLOATS = {
    "float": float,
    "numpy float64": np.float64,
    "numpy float32": np.float32,
    "numpy longdouble": np.longdouble,
    "numpy with no dimension": lambda id: np.array(float(id)),
    "arrow double": lambda id: pa.scalar(float(id)),
    "arrow float": lambda id: pa.scalar(float(id), pa.float32()),
}
CALLS = {
    "decode": LAYOUT.decode,
    "unix_ms": lambda id: LAYOUT.unix_ms(id, allow_rounded=False),
    "format_id": lambda id: snowmint.format_id(id, "hex"),
    "encode": IdCodec.plain("ord").encode,
    "identify": snowmint.identify,
    "infer": lambda id: Layout.infer([id], ["2020-01-01"]),
    "list": lambda id: LAYOUT.decode_many([id], errors="null"),
    "iterator": lambda id: LAYOUT.decode_many(iter([id]), errors="null"),
    "pandas objects": lambda id: LAYOUT.decode_many(pd.Series([IDS[0], id], dtype=object), errors="null"),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("kind", FLOATS)
def test_every_kind_of_float_is_an_unsafe_number_in_every_call(kind, call):
    assert refusal(CALLS[call], FLOATS[kind](IDS[0])).code == "unsafe_number"


def test_a_narrow_float_is_refused_even_for_its_time():
    narrow = np.float32(IDS[0])
    assert refusal(LAYOUT.unix_ms, narrow, allow_rounded=True).code == "unsafe_number"
    mixed = pd.Series([float(IDS[0]), narrow], dtype=object)
    assert refusal(LAYOUT.decode_many, mixed, allow_rounded=True).code == "unsafe_number"


def texts(ids):
    return [str(id) for id in ids]


ROUNDINGS = {
    "javascript": lambda id: int(Decimal(repr(float(id)))),
    "spreadsheet": lambda id: id // 10_000 * 10_000,
}
COLUMNS = {
    "list": list,
    "list of text": texts,
    "iterator": iter,
    "decimals": lambda ids: [Decimal(id) for id in ids],
    "array": lambda ids: array.array("q", ids),
    "numpy": np.array,
    "numpy text": lambda ids: np.array(texts(ids)),
    "numpy bytes": lambda ids: np.array(texts(ids), "S"),
    "pandas with a null": lambda ids: pd.Series([None, *ids], dtype="Int64"),
    "pandas text": lambda ids: pd.Series(texts(ids)),
    "polars text": lambda ids: pl.Series(texts(ids)),
    "pyarrow chunks": lambda ids: pa.chunked_array([[id] for id in ids]),
}


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_five_rounded_ids_are_refused_in_every_kind_of_column(rounding, column):
    rounded = [ROUNDINGS[rounding](id) for id in IDS]
    error = refusal(LAYOUT.decode_many, COLUMNS[column](rounded), errors="null")
    assert error.code == "unsafe_number" and "pass `allow_rounded`" in str(error)
    times = LAYOUT.decode_many(COLUMNS[column](rounded), allow_rounded=True)["unix_ms"]
    assert times[-5:] == [LAYOUT.unix_ms(id) for id in rounded]


def test_rounded_ids_are_refused_after_old_keys():
    ids = [*range(1_000), *map(ROUNDINGS["javascript"], IDS)]
    for column in (ids, np.array(ids)):
        assert refusal(LAYOUT.decode_many, column).code == "unsafe_number"


def test_exact_ids_that_look_rounded_are_read_as_the_message_says():
    ids = [ROUNDINGS["spreadsheet"](id) for id in IDS]
    assert "pass `allow_rounded`, and name the `columns`" in str(refusal(LAYOUT.decode_many, ids))
    assert LAYOUT.decode_many(ids, ["sequence"], allow_rounded=True)["sequence"] == [id % 4_096 for id in ids]


@pytest.mark.parametrize("worker", range(32))
def test_a_back_fill_of_whole_seconds_in_a_narrow_layout_is_not_taken_for_rounded(worker):
    layout = Layout("time:41,worker:5,sequence:7;tick=1ms;epoch=2015-01-01")
    backfill = snowmint.Backfill(layout, {"worker": worker})
    ids = [backfill.next(f"{1_704_067_200 + 37 * row}s") for row in range(1_000)]
    assert set(layout.decode_many(ids)["worker"]) == {worker}


def test_real_columns_are_not_taken_for_rounded_ones():
    rounded = [ROUNDINGS["spreadsheet"](id) for id in IDS]
    on_whole_seconds = [(300_000_000 + second) * 1_000 << 22 for second in range(100)]
    for ids in ([*rounded[:3], IDS[0]], rounded[:1] * 100, on_whole_seconds, range(0, 10**6, 10**4)):
        assert LAYOUT.decode_many(ids)["sequence"] == [id % 4_096 for id in ids]
