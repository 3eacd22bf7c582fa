"""The rows that ask for IDs without a break."""

import contextlib
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
from figures import Figure, Row, duration, limited
from generators import ROOMY, RUNTIMES, SUFFIXES
from harness.slow_disk import SlowDisk
from race import Race

LIMIT = 4_096_000
WINDOWS, WINDOW_MS, WARM_UP_MS = 5, 400, 300
# Long enough for three new ceilings, each of which is synced.
SYNC_MS, STEADY_USE_S = 200, 10
# Above the scheduler's pauses, and far below a call that waited for a sync.
STALL_NS = 20_000_000


def sustained(runtime, processes):
    with launch.scratch() as folder, contextlib.ExitStack() as stack:
        children = [stack.enter_context(launch.Child(f"sustain{SUFFIXES[runtime]}", folder)) for _ in range(processes)]
        for child in children:
            child.ask(**RUNTIMES[runtime]["snowmint"]._asdict())
        start_ms = time.time_ns() // 1_000_000 + WARM_UP_MS
        for child in children:
            child.tell(start_ms=start_ms, window_ms=WINDOW_MS, windows=WINDOWS)
        totals = map(sum, zip(*(child.reply() for child in children), strict=True))
    rate = median(totals) * 1000 / WINDOW_MS
    return [
        Figure(f"{rate:,.0f}/s", "the layout's limit", f"{LIMIT:,}/s", rate / LIMIT, "≥ 0.99x", rate >= 0.99 * LIMIT)
    ]


def longest_call(runtime):
    with launch.scratch() as folder:
        disk = SlowDisk(folder, fsync=True)
        disk.delay(SYNC_MS)
        with launch.Child(f"longest_call{SUFFIXES[runtime]}", folder, disk.env) as child:
            times = child.ask(layout=ROOMY, seconds=STEADY_USE_S)
    if times["first_ns"] < SYNC_MS * 1_000_000:
        raise launch.Failure("the first call did not wait for a sync, so the disk was not slowed")
    return [limited(times["longest_ns"], STALL_NS, duration)]


def batch_array(millions):
    count = millions * 1_000_000
    return Race(
        f"python batch_array, {millions} million IDs",
        f"from numpy import arange; from snowmint import IdGenerator; ids = IdGenerator('{ROOMY}')",
        f"ids.batch_array({count})",
        {"numpy.arange": f"arange({count})"},
        0.5,
        calls=1,
    )


ROWS = [
    *(
        Row(f"{runtime} sustained next(), {label}", partial(sustained, runtime, processes))
        for runtime in RUNTIMES
        for processes, label in [(1, "1 process"), (4, "4 processes")]
    ),
    *(Row(f"{runtime} longest next(), {SYNC_MS} ms sync", partial(longest_call, runtime)) for runtime in RUNTIMES),
    batch_array(1),
    batch_array(10),
]
