"""Plays the operator, who runs `segments advance` when an error asks for it."""

import contextlib
import itertools
import subprocess
import threading

from harness.children import PATIENCE_S
from harness.fleet import command_line
from stores.soak.sources import NAME

REACTION_S = 1
# Far more than clients claim between two advances.
MARGIN = 10**10


class OnCall(contextlib.AbstractContextManager):
    """Watches the tally of one source of segments, from a thread of its own."""

    def __init__(self, store, tally):
        self._store, self._tally = store, tally
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._leaving.set()
        self._thread.join()

    def _watch(self):
        # With --by, the same numbers would be reached twice if the next failover lost this advance.
        targets = itertools.count(MARGIN, MARGIN)
        while not self._leaving.wait(REACTION_S):
            if not self._tally.is_stopped:
                continue
            command = command_line("segments", "advance", self._store.url, NAME, "--to", str(next(targets)))
            # It fails while the store is down, and is then tried again.
            if subprocess.run(command, capture_output=True, timeout=PATIENCE_S).returncode == 0:
                self._tally.advances += 1
                self._tally.is_stopped = False
