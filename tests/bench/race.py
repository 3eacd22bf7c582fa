"""Times expressions side by side in one process."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import launch

# A burst has to fit in one tick. Over several, a 12-bit sequence holds every generator to 244 ns a call.
MOST_CALLS = 2_000
# A slow side makes fewer calls in a burst. Otherwise it would be interrupted more often, and look slower still.
BURST_NS = 300_000
# A sample is the mean of this many bursts, so that it has its share of refilled pools and of garbage collection.
BURSTS = 10
LEAST_SAMPLES = 7


class Side(NamedTuple):
    """An expression that is evaluated for each of a list of items in turn, under the name `item`."""

    expression: str
    items: Sequence[object]
    # An expression that first turns each item into something that JSON can't carry. It is not timed.
    convert: str = "item"


def race(runtime: str, setup: str, sides: list[Side], seconds: float, agree: bool = False) -> list[float]:
    """The median nanoseconds of a call on each side. With `agree`, it fails unless all give the first one's results."""
    job = {
        "setup": setup,
        "sides": [side._asdict() for side in sides],
        "agree": agree,
        "seconds": seconds,
        "most_calls": MOST_CALLS,
        "burst_ns": BURST_NS,
        # A lone item stands for a whole column, which is long enough to be a sample.
        "bursts": BURSTS if len(sides[0].items) > 1 else 1,
        "least_samples": LEAST_SAMPLES,
    }
    return [median(samples) for samples in launch.answer(f"measure{launch.SUFFIXES[runtime]}", job)]


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def duration(ns: float) -> str:
    for unit, size, least in [("ms", 1e6, 1e6), ("µs", 1e3, 1e4)]:
        if ns >= least:
            return f"{ns / size:,.1f} {unit}"
    return f"{ns:,.0f} ns"
