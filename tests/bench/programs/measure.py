"""Times the Python expressions of the job on stdin, which race.py describes. measure.cjs is its twin."""

import itertools
import json
import math
import sys
import time

job = json.load(sys.stdin)
scope = {}
exec(job["setup"], scope)


class Side:
    def __init__(self, expression: str, items: list, convert: str) -> None:
        self.expression = expression
        self._items = list(map(eval(f"lambda item: {convert}", scope), items))
        self._coming = itertools.cycle(self._items)
        self._calls = 1
        exec(f"def loop(items):\n for item in items: result = {expression}", scope)
        self._loop = scope["loop"]

    def results(self) -> list:
        """A setup may define `comparable`, which turns a result into something that `==` can judge."""
        comparable = scope.get("comparable", lambda result: result)
        call = eval(f"lambda item: {self.expression}", scope)
        return [comparable(call(item)) for item in self._items]

    def sample(self) -> float:
        """The mean nanoseconds of a call in a few bursts, each of which begins with a millisecond."""
        total_ns = total_calls = 0
        for _ in range(job["bursts"]):
            items = list(itertools.islice(self._coming, self._calls))
            last_ms = time.time_ns() // 1_000_000
            while time.time_ns() // 1_000_000 == last_ms:
                pass
            start = time.perf_counter_ns()
            self._loop(items)
            total_ns += time.perf_counter_ns() - start
            total_calls += len(items)
        call_ns = total_ns / total_calls
        self._calls = min(job["most_calls"], math.ceil(job["burst_ns"] / call_ns))
        return call_ns


def check_agreement(ours: Side, *peers: Side) -> None:
    expected = ours.results()
    for peer in peers:
        for our_result, result in zip(expected, peer.results(), strict=True):
            if result != our_result:
                raise ValueError(f"{peer.expression} gives {result}, and snowmint {our_result}")


def take_turns(sides: list[Side], seconds: float, least_samples: int) -> list[tuple[float, ...]]:
    """The samples of each side. The sides take turns, so that noise falls on all alike."""
    rounds, end = [], time.monotonic() + seconds
    while time.monotonic() < end or len(rounds) < least_samples:
        rounds.append([side.sample() for side in sides])
    return list(zip(*rounds, strict=True))


sides = [Side(**side) for side in job["sides"]]
if job["agree"]:
    check_agreement(*sides)
# The first turns warm up, and find the size of each side's bursts.
take_turns(sides, 0, 2)
print(json.dumps(take_turns(sides, job["seconds"], job["least_samples"])))
