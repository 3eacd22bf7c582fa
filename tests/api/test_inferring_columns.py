"""`Layout.infer` on the columns of each data library. core/tests/inferring.rs tests the fitting."""

import pickle
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import children
from snowmint import Layout

LAYOUT = Layout("time:39,opaque:24;tick=10ms;epoch=2019-05-01")
TIMES = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(seconds=row * 9_001.003) for row in range(2500)]
IDS = [LAYOUT.compose(time, {"opaque": row * 7919 % 2**24}) for row, time in enumerate(TIMES)]
TABLE = pa.table({"id": [*IDS, None, 1], "time": [*TIMES, TIMES[0], None]})

COLUMNS = {
    "iterators": lambda: (map(Decimal, IDS), iter(TIMES)),
    "PostgreSQL's text": lambda: (IDS, [f"{time:%F %T.%f}+00" for time in TIMES]),
    "BigQuery's text": lambda: (IDS, pa.array(f"{time:%F %T.%f} UTC" for time in TIMES)),
    "text with slashes": lambda: (IDS, [f"{time:%Y/%m/%d %T.%f %z}" for time in TIMES]),
    "text with a month's name": lambda: (IDS, [f"{time:%a %b %d %T.%f %z %Y}" for time in TIMES]),
    "pyarrow": lambda: TABLE.columns,
    "polars": lambda: pl.from_arrow(TABLE).get_columns(),
    "pandas": lambda: (pd.Series([*IDS, None, 1], dtype="Int64"), pd.Series([*TIMES, TIMES[0], None])),
}


@pytest.mark.parametrize("library", COLUMNS)
def test_it_reads_each_librarys_columns_and_skips_their_nulls(library):
    found = Layout.infer(*COLUMNS[library]())
    assert (found.layout, found.preset, found.rows, found.notes) == (LAYOUT, None, len(IDS), ())
    assert pickle.loads(pickle.dumps(found)) == found


def test_times_with_no_zone_are_read_as_utc_with_a_note():
    times = np.array([*(time.replace(tzinfo=None) for time in TIMES), "NaT"], dtype="datetime64[ns]")
    found = Layout.infer(np.array([*IDS, 1]), times)
    assert found.layout == LAYOUT and "no zone" in found.notes[0]


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_javascript_reads_a_long_typed_array(package):
    program = f"""
        const {{ Layout }} = require("{package}");
        const ids = BigInt64Array.from({[str(id) for id in IDS]}, BigInt);
        const found = Layout.infer(ids, Array.from(ids, (id) => new Layout("{LAYOUT}").decode(id).time));
        console.log(found.layout instanceof Layout, `${{found.layout}}`, found.rows);
    """
    assert children.run(["node", "-"], program).split() == ["true", str(LAYOUT), str(len(IDS))]
