"""The rows that decode a whole column: in memory, and in a CSV file."""

import re
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import median

import launch
from figures import Figure, Row, growth, limited, megabytes
from race import Race

INTEGERS = """
import hashlib
import numpy as np
from snowmint import Layout

layout, EPOCH = Layout("leaf"), 1288834974657

def random_ids(count):
    return np.random.default_rng(1).integers(10**18, 2 * 10**18, count)

def shifts(ids):
    return {"unix_ms": (ids >> 22) + EPOCH, "worker": (ids >> 12) & 1023, "sequence": ids & 4095}

def comparable(columns):
    return {name: hashlib.sha1(np.asarray(column)).hexdigest() for name, column in columns.items()}

ids = random_ids(10_000_000)
"""

STRINGS = f"""{INTEGERS}
import polars as pl

texts = pl.Series("id", ids).cast(pl.String)
id = pl.col("id")
query = texts.to_frame().lazy().cast(pl.Int64)
query = query.select(unix_ms=id // 2**22 + EPOCH, worker=id // 2**12 & 1023, sequence=id & 4095)
"""

# polars is given the least work that finds the time: it checks neither the version nor the other 20 digits.
UUIDS = f"""{INTEGERS}
import polars as pl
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
# Pages in the code on both sides of the export, which would otherwise count as memory.
decode_many(uuids[:100], "uuid")
"""

CSV_BLOCK_ROWS, CSV_ROUNDS = 1_000_000, 3


def peak_memory(setup, expression):
    with launch.scratch() as folder:
        sizes = launch.answer("column_memory.py", folder, setup=setup, expression=expression)
    ratio = sizes["peak"] / sizes["output"]
    return [Figure(megabytes(sizes["peak"]), "its output", megabytes(sizes["output"]), ratio, "≤ 1.05x", ratio <= 1.05)]


def tenfold():
    setup = f"{INTEGERS}\nmore_ids = random_ids(100_000_000)"
    race = Race("python", setup, "layout.decode_many(more_ids)", {"": "layout.decode_many(ids)"}, 1, calls=1, rounds=5)
    large_ns, small_ns = race.medians()
    return [growth(large_ns, "10 million", small_ns)]


def write_csvs(folder):
    """Files of one million rows and of ten million."""
    block = "".join(f"user{row},{10**18 + row * 987_654_321_987},{row % 9973}.50\n" for row in range(CSV_BLOCK_ROWS))
    paths = {1: folder / "small.csv", 10: folder / "large.csv"}
    for blocks, path in paths.items():
        with path.open("w") as file:
            file.writelines(["name,id,amount\n", *[block] * blocks])
    return paths.values()


def decode_command(path):
    return [launch.BINARY, "decode", "--layout", "leaf", "--csv", path, "--column", "id"]


def watch(command):
    """Its nanoseconds and its peak memory. The peak that wait4 gives would include this process's, from before exec."""
    start, peak = time.perf_counter_ns(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if found := re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(found[1]) * 1024
            time.sleep(0.002)
    if process.returncode:
        raise launch.failure("", process.returncode)
    return time.perf_counter_ns() - start, peak


def csv_decode():
    with launch.scratch() as folder:
        small, large = write_csvs(folder)
        if launch.output(decode_command(small), folder).count("\n") != 1 + CSV_BLOCK_ROWS:
            raise launch.Failure("the output has lost or gained rows")
        rounds = [(*watch(decode_command(small)), *watch(decode_command(large))) for _ in range(CSV_ROUNDS)]
    small_ns, small_peaks, large_ns, large_peaks = zip(*rounds, strict=True)
    return [
        growth(median(large_ns), "1 million", median(small_ns), "10 million rows"),
        limited(max(small_peaks), 50e6, megabytes, "peak memory, 1 million"),
        limited(max(large_peaks), 50e6, megabytes, "peak memory, 10 million"),
    ]


ROWS = [
    Race(
        "python decode_many, 10 million integers",
        INTEGERS,
        "layout.decode_many(ids)",
        {"NumPy shifts and masks": "shifts(ids)"},
        1.5,
        agree=True,
        calls=1,
    ),
    Race(
        "python decode_many, 10 million strings",
        STRINGS,
        "layout.decode_many(texts)",
        {"polars cast, NumPy shifts": "shifts(texts.cast(pl.Int64).to_numpy())", "polars": "query.collect().to_dict()"},
        1,
        agree=True,
        calls=1,
    ),
    Race(
        "python decode_many, 10 million UUID strings",
        UUIDS,
        'decode_many(uuids, "uuid")',
        {"polars string functions": "query.collect().to_dict()"},
        2,
        agree=True,
        calls=1,
    ),
    Row("python decode_many memory, integers", partial(peak_memory, INTEGERS, "layout.decode_many(ids)")),
    Row("python decode_many memory, strings", partial(peak_memory, STRINGS, "layout.decode_many(texts)")),
    Row("python decode_many memory, UUID strings", partial(peak_memory, UUIDS, 'decode_many(uuids, "uuid")')),
    Row("python decode_many, 100 million integers", tenfold),
    Row("command line CSV", csv_decode),
]
