"""The rows for what the packages weigh: on disk, at import, and after long use."""

import sys
from functools import partial
from statistics import median

import launch
import wasm_size
from figures import Row, duration, limited, megabytes
from generators import ROOMY
from race import MEASURERS

ROOMY_SETUPS = {
    "python": f"from snowmint import IdGenerator; ids = IdGenerator('{ROOMY}')",
    "node": f"const ids = new (require('snowmint').IdGenerator)('{ROOMY}');",
}

TIMED_IMPORT = "from time import perf_counter_ns as now; start = now(); import snowmint; print(now() - start)"


def memory_growth(runtime):
    # One round more than 100 million calls need, to warm up.
    job = {"setup": ROOMY_SETUPS[runtime], "expressions": ["ids.next()"], "calls": 10_000_000, "rounds": 11}
    with launch.scratch() as folder:
        warm, *sizes = launch.answer(MEASURERS[runtime], folder, measure="memory", **job)
    return [limited(max(0, max(sizes) - warm), 8e6, megabytes)]


def import_time():
    with launch.scratch() as folder:
        samples = [int(launch.output([sys.executable, "-c", TIMED_IMPORT], folder)) for _ in range(21)]
    return [limited(median(samples), 15e6, duration)]


def wheel_size():
    wheels = list((launch.REPO / "dist").glob("snowmint-*.whl"))
    if not wheels:
        raise launch.Failure("there is no wheel in dist/")
    return [limited(max(wheel.stat().st_size for wheel in wheels), 6e6, megabytes)]


def bundle_size(app):
    limit = wasm_size.LIMITS.get(app, wasm_size.LIMITS["snowflakes"])
    return [limited(wasm_size.measure(app), limit, lambda size: f"{size / 1000:.1f} KB")]


ROWS = [
    *(Row(f"{runtime} memory growth, 100 million IDs", partial(memory_growth, runtime)) for runtime in ROOMY_SETUPS),
    Row("python import time", import_time),
    Row("python wheel size", wheel_size),
    Row("wasm in a Vite build, gzipped, Snowflake IDs", partial(bundle_size, "snowflakes")),
    Row("wasm in a Vite build, gzipped, UUIDs", partial(bundle_size, "uuids")),
    Row("wasm in a Vite build, gzipped, ULID and nanoid", partial(bundle_size, "text_ids")),
    Row("wasm in a Vite build, gzipped, everything", partial(bundle_size, "everything")),
]
