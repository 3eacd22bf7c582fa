"""Judges what clients report. It reads no clock: times are arguments, in seconds on the monotonic clock."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

# Added to every deadline, since a loaded machine may leave a process unscheduled for a while.
SLACK_S = 4
# What the faults may lead to. Any other code is a fault of the package.
EXPECTED_CODES = {"clock_moved_backwards", "state_unavailable", "lease_unavailable", "store_unavailable"}


class Violation(Exception):
    """A broken promise. `kind` is "duplicate", "decrease", "crash", "deadline" or "no IDs"."""

    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


class IdSet:
    """A sparse bitmap. The IDs here are dense, so twenty minutes of them take a few megabytes."""

    def __init__(self):
        self._blocks = defaultdict(int)

    def add(self, issued_id):
        """Add an ID, and say whether it is new."""
        block, bit = divmod(issued_id, 1024)
        is_new = not self._blocks[block] >> bit & 1
        self._blocks[block] |= 1 << bit
        return is_new


@dataclass
class Tally:
    """What one source has given to all its clients."""

    seen: IdSet = field(default_factory=IdSet)
    # Counts by package.
    ids: Counter = field(default_factory=Counter)
    # Counts by code.
    errors: Counter = field(default_factory=Counter)
    longest_call_s: float = 0
    # The longest time in which no client got an ID, and when one last did.
    longest_pause_s: float = 0
    last_issued_at: float | None = None
    # Whether an error has asked for `segments advance` since that was last run, and how often it was.
    is_stopped: bool = False
    advances: int = 0

    def note_issue(self, at):
        last = at if self.last_issued_at is None else self.last_issued_at
        self.longest_pause_s = max(self.longest_pause_s, at - last)
        self.last_issued_at = max(last, at)


@dataclass
class Stop:
    """A time for which the soak held a process stopped."""

    start: float
    end: float = math.inf


class Checker:
    """Follows one process and the children that it forks, and raises a `Violation` at the first broken promise."""

    def __init__(self, source, tally, package):
        self._source, self._tally, self._package = source, tally, package
        self._who = f"{source.name}, {package}"
        # Both by process ID: the report that began its open call, and its last ID for each set of field values.
        self._open_calls = {}
        self._last_ids = defaultdict(dict)
        self.stops = []

    def begin(self, report):
        self._open_calls[report["pid"]] = report

    def end(self, report):
        pid = report["pid"]
        call = self._open_calls.pop(pid)
        self._check_deadline(call, report["at"])
        if "code" in report:
            self._tally.errors[report["code"]] += 1
            if report["code"] not in EXPECTED_CODES:
                raise Violation("crash", f"{report['code']} came from {self._describe(call)}")
            if report.get("names_advance"):
                self._tally.is_stopped = True
        elif call["method"] != "reopen" and len(report["ids"]) != call["count"]:
            raise Violation("no IDs", f"{len(report['ids'])} of {call['count']} came from {self._describe(call)}")
        for issued_id in report.get("ids", []):
            self._check_id(call, issued_id)
        if report.get("ids"):
            self._tally.note_issue(report["at"])
        # The order of host state is in its file. That of a lease or of segments ends with the object.
        if call["method"] == "reopen" and self._source.store:
            self._last_ids.pop(pid, None)

    def check_open_calls(self, now):
        """Catch a call that may never end."""
        for call in self._open_calls.values():
            self._check_deadline(call, now)

    def check_exit(self, status, stderr, *, was_killed, was_asked=False):
        is_clean = was_asked and status == 0
        # A panic in a background thread doesn't end the process.
        if not (is_clean or was_killed) or "panicked" in stderr:
            raise Violation("crash", f"a process ended with status {status} ({self._who})\n{stderr[-2000:]}")

    def _check_id(self, call, issued_id):
        if not self._tally.seen.add(issued_id):
            raise Violation("duplicate", f"{issued_id} came again from {self._describe(call)}")
        last_ids, values = self._last_ids[call["pid"]], self._source.field_values(issued_id)
        if issued_id < last_ids.get(values, 0):
            raise Violation("decrease", f"{issued_id} came after {last_ids[values]} from {self._describe(call)}")
        last_ids[values] = issued_id
        self._tally.ids[self._package] += 1

    def _check_deadline(self, call, now):
        stopped_s = sum(max(0, min(stop.end, now) - max(stop.start, call["at"])) for stop in self.stops)
        taken_s, deadline_s = now - call["at"] - stopped_s, self._source.deadline_s(call["count"])
        self._tally.longest_call_s = max(self._tally.longest_call_s, taken_s)
        if taken_s > deadline_s + SLACK_S:
            raise Violation("deadline", f"{self._describe(call)} has taken {taken_s:.1f} s of its {deadline_s:.1f} s")

    def _describe(self, call):
        return f"{call['method']} in process {call['pid']} ({self._who})"
