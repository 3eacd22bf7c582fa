"""What a workload is, and the figures that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import launch
from race import MOST_CALLS, Side, duration, race, times

HEADINGS = ["workload", "snowmint", "peer", "theirs", "ratio", "target", "result"]
SECONDS = 2


class Peer(NamedTuple):
    expression: str
    # The least that snowmint's speed over the peer's should be. With None, the peer is only shown.
    target: float | None = 1


class Figure(NamedTuple):
    workload: str
    ours_ns: float
    peer: str
    theirs_ns: float
    target: float | None

    @property
    def ratio(self) -> float:
        return self.theirs_ns / self.ours_ns

    def cells(self) -> list[str]:
        cells = [self.workload, duration(self.ours_ns), self.peer, duration(self.theirs_ns), times(self.ratio)]
        if self.target is None:
            return [*cells, "", ""]
        return [*cells, f"{self.target:g}x", "met" if self.ratio >= self.target else "MISSED"]


@dataclass(frozen=True)
class Workload:
    """An expression of snowmint's and those of its peers. The name's first word says where they run."""

    name: str
    setup: str
    ours: str
    peers: dict[str, Peer]
    # What every side is given. A workload that has items must get the same results from every side.
    items: Sequence[object] = ()
    convert: str = "item"

    @property
    def runtime(self) -> str:
        return self.name.split()[0]

    def measure(self) -> list[Figure]:
        expressions = [self.ours, *(peer.expression for peer in self.peers.values())]
        sides = [Side(expression, self.items or [None] * MOST_CALLS, self.convert) for expression in expressions]
        ours_ns, *theirs = race(self.runtime, self.setup, sides, SECONDS, agree=bool(self.items))
        return [
            Figure(self.name, ours_ns, name, theirs_ns, peer.target)
            for (name, peer), theirs_ns in zip(self.peers.items(), theirs, strict=True)
        ]


@dataclass(frozen=True)
class RustWorkload:
    """The workload whose sides are written in rust/measure.rs."""

    name: str
    target: float
    runtime = "rust"

    def measure(self) -> list[Figure]:
        lines = launch.output([launch.RELEASE / "measure"]).splitlines()
        (_, ours_ns), *peers = (line.split("\t") for line in lines)
        return [Figure(self.name, float(ours_ns), peer, float(theirs_ns), self.target) for peer, theirs_ns in peers]


def fastest_peers(figures: list[Figure]) -> list[Figure]:
    """Of one workload's figures, the fastest peer's for each target, and the fastest of those with none."""
    fastest: dict[float | None, Figure] = {}
    for figure in sorted(figures, key=lambda figure: figure.theirs_ns):
        fastest.setdefault(figure.target, figure)
    return [figure for figure in figures if figure in fastest.values()]
