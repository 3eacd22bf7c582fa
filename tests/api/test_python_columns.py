"""`decode_many` on what data tools really hand over, and what they make of its results."""

import array
import copy
import gc
import pickle
import random
import sys
import threading
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import children
from snowmint import Layout, SnowmintError

DISCORD = Layout("discord")
rng = random.Random(1)
IDS = [rng.getrandbits(63) >> rng.randrange(60) for _ in range(3_000)]
WITH_NULLS = [None if index % 7 == 3 else id for index, id in enumerate(IDS)]


def texts(ids):
    return [None if id is None else str(id) for id in ids]


def one_by_one(ids, layout=DISCORD):
    names = ["unix_ms", *layout.decode(0).fields]
    rows = [None if id is None else layout.decode(id) for id in ids]
    return {name: [row and (row.unix_ms if name == "unix_ms" else row.fields[name]) for row in rows] for name in names}


def as_lists(columns):
    return {name: column.tolist() for name, column in columns.items()}


def refusal(ids, layout=DISCORD, **options):
    with pytest.raises(SnowmintError) as caught:
        layout.decode_many(ids, **options)
    return caught.value


NULLABLE = {
    "list": list,
    "list of text": texts,
    "tuple": tuple,
    "iterator": iter,
    "numpy objects": lambda ids: np.array(ids, dtype=object),
    "numpy masked": lambda ids: np.ma.array([id or 0 for id in ids], mask=[id is None for id in ids], dtype="int64"),
    "pandas Int64": lambda ids: pd.Series(ids, dtype="Int64"),
    "pandas string": lambda ids: pd.Series(texts(ids), dtype="string"),
    "pandas mixed objects": lambda ids: pd.Series([*texts(ids[:9]), *ids[9:]], dtype=object),
    "pandas objects with other nulls": lambda ids: pd.Series(
        [[pd.NaT, Decimal("NaN")][row % 2] if id is None else id for row, id in enumerate(ids)], dtype=object
    ),
    "pandas category": lambda ids: pd.Series(texts(ids), dtype="category"),
    "polars Int64": lambda ids: pl.Series(ids, dtype=pl.Int64),
    "polars String": lambda ids: pl.Series(texts(ids), dtype=pl.String),
    "polars String out of order": lambda ids: pl.Series(texts(ids[::-1]), dtype=pl.String).reverse(),
    "pyarrow string_view": lambda ids: pa.array(texts(ids), pa.string_view()),
    "polars slice": lambda ids: pl.Series(["x"] * 3 + texts(ids))[3:],
    "pyarrow uint64": lambda ids: pa.array(ids, pa.uint64()),
    "pyarrow slice": lambda ids: pa.array([-1] * 11 + ids, pa.int64())[11:],
    "pyarrow string slice": lambda ids: pa.array(["x"] * 5 + texts(ids), pa.string())[5:],
    "pyarrow large_string": lambda ids: pa.array(texts(ids), pa.large_string()),
    "pyarrow chunks": lambda ids: pa.chunked_array([ids[:1_025], [], ids[1_025:]], pa.int64()),
    "pandas decimals": lambda ids: pd.Series([None if id is None else Decimal(id) for id in ids], dtype=object),
    "pyarrow dictionary": lambda ids: pa.array(texts(ids), pa.string()).dictionary_encode(),
}
PLAIN = {
    "array q": lambda ids: array.array("q", ids),
    "numpy uint64": lambda ids: np.array(ids, dtype="uint64"),
    "numpy reversed": lambda ids: np.array(ids[::-1], dtype="int64")[::-1],
    "numpy strided": lambda ids: np.array([[id, -1] for id in ids], dtype="int64").reshape(-1, 2)[:, 0],
    "numpy unaligned": lambda ids: np.frombuffer(b"x" + array.array("q", ids).tobytes(), "int64", offset=1),
    "numpy big-endian": lambda ids: np.array(ids, dtype=">i8"),
    "numpy text": lambda ids: np.array(texts(ids)),
    "numpy bytes": lambda ids: np.array(texts(ids), dtype="S20"),
    "numpy bytes reversed": lambda ids: np.array(texts(ids[::-1]), dtype="S20")[::-1],
}


@pytest.mark.parametrize("kind", NULLABLE | PLAIN)
@pytest.mark.parametrize("ids", [IDS, []], ids=["many", "none"])
def test_every_container_gives_what_single_decodes_do(kind, ids):
    assert as_lists(DISCORD.decode_many((NULLABLE | PLAIN)[kind](ids))) == one_by_one(ids)


@pytest.mark.parametrize("kind", NULLABLE)
def test_null_in_gives_null_out(kind):
    assert as_lists(DISCORD.decode_many(NULLABLE[kind](WITH_NULLS))) == one_by_one(WITH_NULLS)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16", "int32", "uint32"])
def test_narrow_integers_keep_their_value_and_sign(dtype):
    limits = np.iinfo(dtype)
    values = np.array([limits.max, 5, limits.min], dtype=dtype)
    expected = one_by_one([limits.max, 5, None if limits.min < 0 else 0])
    for ids in (values, pa.array(values)):
        assert as_lists(DISCORD.decode_many(ids, errors="null")) == expected


@pytest.mark.parametrize("errors", ["raise", "null"])
@pytest.mark.parametrize(
    "floats",
    [pd.Series([IDS[0], None]), np.array([1.0], "float32"), pl.Series([1e18]), [1, 2.0], [np.float32(2)]],
    ids=["one empty cell in pandas", "numpy", "polars", "list", "numpy scalar"],
)
def test_floats_are_refused_with_the_way_out(floats, errors):
    error = refusal(floats, errors=errors)
    assert error.code == "unsafe_number" and 'dtype="Int64"' in str(error)


def test_pandas_works_without_pyarrow():
    program = """
import sys; sys.modules["pyarrow"] = None
import pandas as pd, snowmint
decode = lambda ids: snowmint.Layout("discord").decode_many(ids)["sequence"].tolist()
print(decode(pd.Series([7, None], dtype="Int64")), decode(pd.Series(["7", None])), decode(pd.Series([7])))
try: decode(pd.Series([7, None]))
except ValueError as error: print(error.code)
"""
    assert children.run([sys.executable, "-c", program]).splitlines() == ["[7, None] [7, None] [7]", "unsafe_number"]


@pytest.mark.parametrize(
    ("layout", "ids"),
    [
        ("discord", np.array([5] * 2_000 + [-1, 5])),
        ("twitter", np.array([5] * 2_000 + [2**63, 5], dtype="uint64")),
        ("discord", pl.Series(["5"] * 2_000 + ["12ab", " 5\n"])),
        ("discord", [5] * 2_000 + [True, "5"]),
    ],
)
def test_a_bad_id_is_reported_by_index_or_becomes_a_null(layout, ids):
    layout = Layout(layout)
    error = refusal(ids, layout)
    assert error.code == "invalid_id" and "index 2000" in str(error)
    assert layout.decode_many(ids, errors="null")["sequence"][-3:] == [5, None, 5]


@pytest.mark.parametrize(
    "ids",
    [
        "123",
        b"123",
        memoryview(b"123"),
        pa.table({"id": [1]}),
        123,
        None,
        {"id": [1]},
        np.ones((2, 2), "int64"),
        pl.DataFrame({"id": [1]}),
        pa.array([True]),
    ],
    ids=lambda ids: type(ids).__name__,
)
def test_anything_but_one_column_is_refused_even_when_forgiving(ids):
    assert refusal(ids, errors="null").code == "invalid_id"


def test_columns_are_chosen_by_name():
    assert list(DISCORD.decode_many(IDS, columns=["sequence", "unix_ms"])) == ["sequence", "unix_ms"]
    assert refusal(IDS, columns=["timestamp"]).code == "invalid_field"
    assert refusal(IDS, errors="ignore").code == "invalid_option"


@pytest.mark.parametrize("rows", [10, 600_000])
def test_numpy_pandas_polars_and_pyarrow_all_use_the_same_memory(rows):
    columns = DISCORD.decode_many(np.arange(rows))
    views = [
        np.asarray(columns["sequence"]),
        pd.DataFrame(columns, copy=False)["sequence"].to_numpy(),
        pl.DataFrame(columns)["sequence"].to_numpy(),
        pa.table(columns)["sequence"].to_numpy(),
    ]
    del columns
    gc.collect()
    assert len({view.ctypes.data for view in views}) == 1
    assert all(view.dtype == "int64" and np.array_equal(view, np.arange(rows) % 4_096) for view in views)


def test_nulls_reach_every_library_as_nulls_and_never_as_zeros():
    columns, expected = DISCORD.decode_many(WITH_NULLS), one_by_one(WITH_NULLS)
    assert pl.DataFrame(columns).to_dict(as_series=False) == pa.table(columns).to_pydict() == expected
    assert np.asarray(columns["unix_ms"]).tolist() == expected["unix_ms"]
    assert pd.DataFrame(columns)["unix_ms"].isna().sum() == columns["unix_ms"].null_count == WITH_NULLS.count(None)


@pytest.mark.parametrize("ids", [IDS, WITH_NULLS])
def test_results_pickle_and_copy(ids):
    columns = DISCORD.decode_many(ids)
    assert pickle.loads(pickle.dumps(columns)) == copy.deepcopy(columns) == columns == one_by_one(ids)
    assert columns["worker"] != columns["sequence"]


def test_comparing_a_column_with_a_number_is_an_error_and_not_false():
    with pytest.raises(TypeError, match="asarray"):
        _ = DISCORD.decode_many([1])["sequence"] == 1


def test_other_threads_run_while_a_buffer_is_decoded():
    ids, go, ran = np.arange(5_000_000), threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    # Now the other thread gets the GIL only if it is given up.
    sys.setswitchinterval(1_000)
    try:
        other.start()
        go.set()
        assert any(DISCORD.decode_many(ids) and ran for _ in range(20))
    finally:
        sys.setswitchinterval(interval)
        other.join()
