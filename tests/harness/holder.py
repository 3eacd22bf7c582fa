"""A process that holds a lease or segments, and keeps a journal of its IDs that outlives it."""

import json
import signal
from pathlib import Path

from harness import children, issued
from harness.minter import Minter, Refusal


class Holder(Minter):
    """Drives `hold_on_request.py` or its JavaScript twin."""

    @staticmethod
    def command(package, plan):
        return children.twin(Path(__file__).with_name("hold_on_request"), package, json.dumps(plan, default=str))

    def __init__(self, process, journal):
        self._journal = journal
        self._collected = 0
        journal.touch()
        journal.with_suffix(".refusals").touch()
        super().__init__(process, journal.parent)

    @property
    def ids(self):
        """All that it has issued so far."""
        return issued.read(self._journal)

    @property
    def ids_of_children(self):
        return [issued.read(path) for path in self._folder.glob(f"{self._journal.stem}-child-*.ids")]

    @property
    def refusals(self):
        """The errors that it has met while streaming."""
        whole_lines = self._journal.with_suffix(".refusals").read_text().split("\n")[:-1]
        return [Refusal(**json.loads(line)) for line in whole_lines]

    @property
    def stderr(self):
        return self._journal.with_suffix(".stderr").read_text()

    def request(self, count=1, method="next", fields=None):
        print(json.dumps({"count": count, "method": method}), file=self.process.stdin, flush=True)

    def collect(self):
        reply = self._reply()
        ids = self.ids[self._collected :]
        self._collected += len(ids)
        if reply:
            raise Refusal(**reply)
        return ids

    def stream(self):
        """Issue without a break, through any error, until `halt`."""
        self._journal.with_suffix(".halt").unlink(missing_ok=True)
        self.request(method="stream")
        return self

    def halt(self):
        self._journal.with_suffix(".halt").touch()
        self.collect()

    def close(self):
        self.take(method="close")

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)
