"""Puts each generator through four faults, and counts the IDs that it issues twice."""

import contextlib
import itertools
import json
import time
from collections.abc import Iterator

import launch
import pytest
from generators import RUNTIMES
from harness import system_clock

PROCESSES = 4
TOGETHER_S, BEFORE_S, AFTER_S = 0.2, 0.5, 0.7
# A call that takes this long was held back by its library, not by the scheduler.
BLOCKED_MS = 250


class Trial(contextlib.ExitStack):
    """The processes of one generator under one fault, and all that they issue."""

    def __init__(self, runtime, generator, folder):
        super().__init__()
        self._runtime, self._generator, self.folder = runtime, generator, folder
        self._numbers = itertools.count()

    def start(self, clock=None):
        child = launch.Child(f"issue{launch.SUFFIXES[self._runtime]}", self.folder, clock and clock.env)
        self.callback(system_clock.remove_leftovers, child.process.pid)
        self.enter_context(child).reply()
        return child

    def issue(self, children, seconds, forks=0):
        """Has them all issue at once, and gives the time at which the first began, by its own clock."""
        paths = [self.folder / f"run-{next(self._numbers)}" for _ in children]
        for child, path in zip(children, paths, strict=True):
            child.tell(**self._generator._asdict(), seconds=seconds, path=str(path), forks=forks)
        for child in children:
            child.reply()
        return json.loads(paths[0].with_suffix(".json").read_text())["clock_ms"]

    def issue_again(self, child, clock, since_ms):
        """Sets the clock back to `since_ms`, so that the child lives through the same milliseconds again."""
        clock.run_at_offset(since_ms - time.time() * 1000)
        if self.issue([child], AFTER_S) >= since_ms + BEFORE_S * 1000:
            raise launch.Failure("the clock did not go back far enough")

    def outcome(self):
        ids = [id for path in self.folder.glob("run-*.ids") for id in path.read_bytes().split()]
        reports = [json.loads(path.read_text()) for path in self.folder.glob("run-*.json")]
        duplicates = len(ids) - len(set(ids))
        notes = sorted({report["refusal"] for report in reports} - {None})
        if (longest_ms := max(report["longest_ms"] for report in reports)) > BLOCKED_MS:
            notes.append(f"blocked {longest_ms / 1000:.1f} s")
        return "; ".join([f"{duplicates:,} of {len(ids):,}", *notes])


def fork(trial):
    parent = trial.start()
    trial.issue([parent], 0)
    trial.issue([parent], TOGETHER_S, forks=PROCESSES - 1)


def shared_worker(trial):
    children = [trial.start() for _ in range(PROCESSES)]
    trial.issue(children, 0)
    trial.issue(children, TOGETHER_S)


def rollback(trial):
    clock = system_clock.SystemClock(trial.folder)
    child = trial.start(clock)
    trial.issue_again(child, clock, trial.issue([child], BEFORE_S))


def restart(trial):
    clock = system_clock.SystemClock(trial.folder)
    first = trial.start(clock)
    since_ms = trial.issue([first], BEFORE_S)
    first.process.kill()
    trial.issue_again(trial.start(clock), clock, since_ms)


FAULTS = {"fork": fork, "shared worker ID": shared_worker, "clock rollback": rollback, "restart, clock behind": restart}
HEADINGS = ["generator", *FAULTS]


def outcome(fault, runtime, generator):
    if fault is fork and runtime == "node":
        return "no fork"
    try:
        with launch.scratch() as folder, Trial(runtime, generator, folder) as trial:
            fault(trial)
            return trial.outcome()
    # The harness skips when libfaketime is missing.
    except (Exception, pytest.skip.Exception, pytest.fail.Exception) as error:
        return f"FAILED: {launch.reason(error)}"


def lines() -> Iterator[list[str]]:
    for runtime, generators in RUNTIMES.items():
        for name, generator in generators.items():
            yield [f"{runtime} {name}", *(outcome(fault, runtime, generator) for fault in FAULTS.values())]
