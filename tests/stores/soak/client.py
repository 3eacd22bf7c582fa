"""The soak's end of a process that issues IDs without a break and reports every call."""

import contextlib
import json
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from harness import children

PROGRAM = Path(__file__).parent / "programs" / "issue_and_report"
PIPE_BYTES = 65_536


class Process(contextlib.ExitStack):
    """Runs `issue_and_report` in a process group of its own, so that signals also reach the children that it forks."""

    def __init__(self, package, plan, env, stderr_file, checker):
        super().__init__()
        self.checker = checker
        self.last_issued_at = float("-inf")
        self.forks = 0
        self.has_ended = False
        self._was_killed = False
        self._stderr_file = stderr_file
        self._partial_line = b""
        self.callback(stderr_file.unlink)
        with stderr_file.open("w") as stderr:
            command = children.twin(PROGRAM, package, json.dumps(plan))
            self._popen = self.enter_context(children.started(command, env=env, stderr=stderr))
        os.set_blocking(self._popen.stdout.fileno(), False)

    def check(self):
        """Pass all that it has reported to the checker."""
        # Read first, so that a call which ends after the pipe is emptied is not charged for the time since.
        now = time.monotonic()
        with contextlib.suppress(BlockingIOError):
            while chunk := os.read(self._popen.stdout.fileno(), PIPE_BYTES):
                *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
                for line in lines:
                    self._take(json.loads(line))
            if self._popen.poll() is not None:
                self.has_ended = True
                stderr = self._stderr_file.read_text(errors="replace")
                status, was_asked = self._popen.returncode, self._popen.stdin.closed
                self.checker.check_exit(status, stderr, was_killed=self._was_killed, was_asked=was_asked)
        if not self._was_killed:
            self.checker.check_open_calls(now)

    def _take(self, report):
        if report["event"] == "fork":
            self.forks += 1
        elif report["event"] == "begin":
            self.checker.begin(report)
        else:
            self.checker.end(report)
            if report.get("ids"):
                self.last_issued_at = report["at"]

    def kill(self):
        # One that has crashed already must still be reported.
        self._was_killed = self._popen.poll() is None
        self.signal(signal.SIGKILL)

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._popen.pid, number)

    def ask_to_fork(self):
        with contextlib.suppress(BrokenPipeError):
            os.write(self._popen.stdin.fileno(), b"f")

    def ask_to_exit(self):
        self._popen.stdin.close()


@dataclass(eq=False)
class Client:
    """One replica of an application. Its process is replaced after a kill; its clock and its link stay."""

    source: object
    package: str
    clock: object
    # Its own way to the store, so that it can be cut off while its rivals are not. Only with `has_one_address`.
    link: object
    process: Process | None = None

    def has_issued_since(self, when):
        return self.process.last_issued_at > when
