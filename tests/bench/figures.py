"""What a row of the benchmark gives: figures, each a line of the table."""

from collections.abc import Callable
from dataclasses import dataclass

from launch import REPO


@dataclass(frozen=True)
class Figure:
    """One measurement of snowmint, and what it is held against."""

    ours: str
    against: str = ""
    theirs: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None
    # The target as a number, if `ratio` is snowmint's speed over another library's and so belongs in the chart.
    chart_target: float | None = None
    # Tells apart the figures of a row that measures several things.
    detail: str = ""
    failure: str = ""

    def cells(self, row_name):
        name = f"{row_name}: {self.detail}" if self.detail else row_name
        if self.failure:
            return [name, "", self.failure, "", "", "", "FAILED"]
        ratio = "" if self.ratio is None else times(self.ratio)
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return [name, self.ours, self.against, self.theirs, ratio, self.target, verdict]


@dataclass(frozen=True)
class Row:
    """A row that a function measures. The other kinds of row also have a `name` and a `measure()`."""

    name: str
    measure: Callable[[], list[Figure]]


HEADINGS = ["row", "snowmint", "against", "theirs", "ratio", "target", "result"]


def speedup(ours_ns, peer, theirs_ns, target, *, charted=True):
    """How many times faster snowmint is. `target` is the least that will do."""
    ratio = theirs_ns / ours_ns
    mark = target if charted else None
    return Figure(duration(ours_ns), peer, duration(theirs_ns), ratio, f"≥ {target:.2g}x", ratio >= target, mark)


def limited(value, limit, show, detail=""):
    """A quantity that must stay under a limit."""
    return Figure(show(value), target=f"< {show(limit)}", met=value < limit, detail=detail)


def growth(large_ns, small, small_ns, detail=""):
    """How much longer ten times the input takes. A tenth is allowed for noise."""
    ratio = large_ns / small_ns
    return Figure(duration(large_ns), small, duration(small_ns), ratio, "≤ 11x", ratio <= 11, detail=detail)


def times(ratio):
    if 0.985 < ratio < 1:
        return f"{ratio:.3f}x"
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def duration(ns):
    for unit, size, least in [("s", 1e9, 1e10), ("ms", 1e6, 1e6), ("µs", 1e3, 1e4)]:
        if ns >= least:
            return f"{ns / size:,.1f} {unit}"
    return f"{ns:,.0f} ns"


def megabytes(size):
    return f"{size / 1e6:,.1f} MB"


def reason(error):
    """An error as one short line."""
    return (str(error).strip() or repr(error)).replace(f"{REPO}/", "").splitlines()[0][:160]
