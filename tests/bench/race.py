"""A row that times expressions side by side in one process."""

from dataclasses import dataclass, field
from statistics import median

import launch
from figures import speedup

MEASURERS = {"python": "measure.py", "node": "measure.cjs", "chromium": "measure_in_chromium.cjs"}
MEASURERS |= {"node26": "measure.cjs", "bun": "measure.cjs"}
# A slow side makes fewer calls in a burst. Else it would be interrupted more often, and look slower still.
BURST_NS = 300_000


@dataclass(frozen=True)
class Race:
    """Times one expression of snowmint's beside its peers'. The name's first word says where they run."""

    name: str
    setup: str
    ours: str
    peers: dict[str, str]
    # The ratio to reach over the first peer. The others only have to be beaten, unless they are in `targets`.
    target: float
    # Whether all compute the same value, which is then checked.
    agree: bool = False
    # The most in a burst. They fit in one tick: over several, a 12-bit sequence holds every generator to 244 ns a call.
    calls: int = 2_000
    # A `snowmint` command to run first.
    command: str = ""
    charted: bool = True
    # The fewest rounds. Quick ones go on for `seconds`.
    rounds: int = 9
    seconds: float = 2
    targets: dict[str, float] = field(default_factory=dict)

    def medians(self):
        """Nanoseconds a call: snowmint's, then each peer's."""
        runtime = self.name.split()[0]
        job = {"measure": "speed", "setup": self.setup, "expressions": [self.ours, *self.peers.values()]}
        job |= {"agree": self.agree, "calls": self.calls, "burst_ns": BURST_NS, "rounds": self.rounds}
        job["seconds"] = self.seconds
        if runtime == "chromium":
            job["chromium"] = launch.chromium()
        with launch.scratch() as folder:
            if self.command:
                launch.snowmint(folder, self.command)
            return [median(samples) for samples in launch.answer(MEASURERS[runtime], folder, runtime, **job)]

    def measure(self):
        ours, *theirs = self.medians()
        targets = [self.target, *(self.targets.get(peer, 1) for peer in list(self.peers)[1:])]
        return [
            speedup(ours, peer, ns, target, charted=self.charted)
            for peer, ns, target in zip(self.peers, theirs, targets, strict=True)
        ]
