"""What a row of the benchmark gives: figures, each a line of the table."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement of snowmint, and what it is held against."""

    ours: str
    against: str = ""
    theirs: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None
    # Whether `ratio` is snowmint's speed over another library's, and so belongs in the chart.
    charted: bool = False
    failure: str = ""

    def cells(self):
        if self.failure:
            return ["", self.failure, "", "", "", "FAILED"]
        ratio = "" if self.ratio is None else times(self.ratio)
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return [self.ours, self.against, self.theirs, ratio, self.target, verdict]


@dataclass(frozen=True)
class Row:
    """A row that a function measures. The other kinds of row also have a `name` and a `measure()`."""

    name: str
    measure: Callable[[], list[Figure]]


HEADINGS = ["row", "snowmint", "against", "theirs", "ratio", "target", "result"]


def speedup(ours_ns, peer, theirs_ns, target, *, charted=True):
    """How many times faster snowmint is. `target` is the least that will do, or None."""
    ratio = theirs_ns / ours_ns
    goal, met = ("", None) if target is None else (f"≥ {target:.3g}x", ratio >= target)
    return Figure(duration(ours_ns), peer, duration(theirs_ns), ratio, goal, met, charted)


def times(ratio):
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def duration(ns):
    for unit, size in [("s", 1e9), ("ms", 1e6), ("µs", 1e3)]:
        if ns >= 10 * size:
            return f"{ns / size:,.1f} {unit}"
    return f"{ns:,.0f} ns"


def megabytes(size):
    return f"{size / 1e6:,.1f} MB"
