"""A generator in a process of its own, which the test tells when to issue."""

import json
import os
import signal
import tempfile
import threading
from pathlib import Path

import pytest

from harness import children, issued

NATIVE = ["python", "node"]


class Refusal(Exception):
    """The error that the other process caught."""

    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class Minter:
    """Drives `mint_on_request.py` or its JavaScript twin, a line of JSON each way."""

    @staticmethod
    def command(package, layout, fields, options):
        arguments = json.dumps([layout, fields, options], default=str)
        return children.twin(Path(__file__).with_name("mint_on_request"), package, arguments)

    def __init__(self, process, folder):
        self.process = process
        self._folder = folder
        assert self._reply() == {"constructed": True}

    def request(self, count=1, method="next", fields=None):
        """Ask for IDs without waiting for them, so that several processes can work at once."""
        descriptor, path = tempfile.mkstemp(dir=self._folder)
        os.close(descriptor)
        request = {"count": count, "method": method, "fields": fields, "path": path}
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def collect(self):
        """The IDs of the oldest open request."""
        reply = self._reply()
        if "code" in reply:
            raise Refusal(**reply)
        ids = issued.read(reply["path"])
        os.remove(reply["path"])
        return ids

    def take(self, count=1, method="next", fields=None):
        self.request(count, method, fields)
        return self.collect()

    def refusal(self, count=1, method="next"):
        """The error of a request that must fail."""
        with pytest.raises(Refusal) as caught:
            self.take(count, method)
        return caught.value

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _reply(self):
        # The whole group, since a forked child would keep the pipe open.
        watchdog = threading.Timer(children.PATIENCE_S, os.killpg, [self.process.pid, signal.SIGKILL])
        watchdog.start()
        try:
            line = self.process.stdout.readline()
        finally:
            watchdog.cancel()
        assert line, f"the minter ended with status {self.process.wait()}"
        return json.loads(line)


def take_together(minters, count, method="next"):
    """One run of IDs from each minter, all issued at the same time."""
    for minter in minters:
        minter.request(count, method)
    return [minter.collect() for minter in minters]
