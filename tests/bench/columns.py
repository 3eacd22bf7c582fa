"""The workloads that decode a column of 10 million IDs."""

from workload import Peer, Workload

INTEGERS = """
import zlib
import numpy as np
import polars as pl
from snowmint import Layout

layout, EPOCH = Layout("leaf"), 1288834974657
# Of 18 and 19 digits, as tweets from 2016 to 2025 have.
ids = np.random.default_rng(1).integers(7 * 10**17, 2 * 10**18, 10_000_000)

def shifts(ids):
    return {"unix_ms": (ids >> 22) + EPOCH, "worker": (ids >> 12) & 1023, "sequence": ids & 4095}

def in_polars(series):
    id = pl.col("id")
    frame = series.to_frame("id").lazy().cast(pl.Int64)
    return frame.select(unix_ms=id // 2**22 + EPOCH, worker=id // 2**12 & 1023, sequence=id & 4095).collect().to_dict()

def comparable(columns):
    return {name: zlib.crc32(np.asarray(column)) for name, column in columns.items()}

series = pl.Series(ids)
"""

DIGITS = f"{INTEGERS}texts = series.cast(pl.String)"

# polars is given the least work that finds the time: it checks neither the version nor the other 20 digits.
UUIDS = f"""{INTEGERS}
import pyarrow as pa
from snowmint import decode_many

raw = np.random.default_rng(1).integers(0, 256, (len(ids), 16), "uint8")
raw[:, 0], raw[:, 6], raw[:, 8] = 1, raw[:, 6] & 15 | 0x70, raw[:, 8] & 63 | 0x80
digits = pl.Series(pa.array(raw.view("V16").ravel(), pa.binary(16))).bin.encode("hex").alias("id")
id = pl.col("id")
groups = [id.str.slice(start, length) for start, length in [(0, 8), (8, 4), (12, 4), (16, 4), (20, 12)]]
uuids = digits.to_frame().select(pl.concat_str(groups, separator="-"))["id"]
high, low = (group.str.to_integer(base=16) for group in (id.str.slice(0, 8), id.str.slice(9, 4)))
query = uuids.to_frame().lazy().select(unix_ms=high * 65536 + low)
"""

# The sides take no item, since the setup makes their column.
ONCE = [None]

WORKLOADS = [
    Workload(
        "python column of Snowflake integers",
        INTEGERS,
        "layout.decode_many(ids)",
        {"NumPy's shifts": Peer("shifts(ids)", 1.5), "polars": Peer("in_polars(series)", 2.5)},
        ONCE,
    ),
    Workload(
        "python column of Snowflake text",
        DIGITS,
        "layout.decode_many(texts)",
        {
            "polars": Peer("in_polars(texts)", 2.5),
            "polars' cast, NumPy's shifts": Peer("shifts(texts.cast(pl.Int64).to_numpy())", None),
        },
        ONCE,
    ),
    Workload(
        "python column of UUID text",
        UUIDS,
        'decode_many(uuids, "uuid")',
        {"polars": Peer("query.collect().to_dict()", 2.5)},
        ONCE,
    ),
]
