"""The stores and clients of a run, and the loop that checks what the clients report."""

import contextlib
import itertools
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from harness import children
from harness.children import PATIENCE_S
from harness.fleet import command_line
from harness.slow_disk import SlowDisk
from harness.slow_link import SlowLink
from stores.soak import stepped_clock
from stores.soak.checker import Checker, Tally, Violation
from stores.soak.client import Client, Process
from stores.soak.on_call import OnCall
from stores.soak.sources import SOURCES
from stores.soak.stepped_clock import SteppedClock

PACKAGES = ["python", "node", "python", "node"]
CHECK_INTERVAL_S = 0.05


class Cluster(contextlib.ExitStack):
    """For each source, a client in each of `packages`. All is killed and deleted on the way out."""

    def __init__(self, seed, *, env=None, sources=SOURCES, packages=PACKAGES):
        super().__init__()
        self.seed = seed
        self.tallies = {source: Tally() for source in sources}
        self.fault_counts = Counter()
        self.servers = {}
        self.clients = []
        self._env, self._packages = env or {}, packages
        self._serials = itertools.count()
        # Faults start processes from other threads.
        self._processes, self._processes_lock = [], threading.Lock()

    def __enter__(self):
        try:
            self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="snowmint-soak-")))
            self._clock_library = stepped_clock.compile_library(self._folder)
            self.disk = SlowDisk(self._folder)
            for source in self.tallies:
                self._add(source)
            self.callback(self._close_processes)
            for client in self.clients:
                self.start(client)
        except BaseException:
            self.close()
            raise
        return self

    def _add(self, source):
        if not source.store:
            # The clients of host state are on one host. Each of the others is a host of its own.
            clock = self._new_clock()
            self.clients += [Client(source, package, clock, None) for package in self._packages]
            return
        server = self.servers[source] = self.enter_context(source.start_store())
        children.run(command_line(*source.setup_arguments(server.url)))
        if source.kind == "segments" and source.has_replica:
            self.enter_context(OnCall(server, self.tallies[source]))
        for package in self._packages:
            link = self.enter_context(SlowLink(server)) if source.has_one_address else None
            self.clients.append(Client(source, package, self._new_clock(), link))

    def _new_clock(self):
        return SteppedClock(self._clock_library, self._folder / f"{next(self._serials)}.clock")

    def _close_processes(self):
        for process in self._processes:
            process.close()

    def clients_of(self, source):
        return [client for client in self.clients if client.source == source]

    def start(self, client):
        """Give a client a new process."""
        serial, source = next(self._serials), client.source
        way_to_store = client.link or self.servers.get(source)
        plan = {**source.plan(way_to_store and way_to_store.url), "seed": f"{self.seed}/{serial}"}
        env = {**self.disk.beside(client.clock.env), **self._env, "SNOWMINT_STATE_DIR": str(self._folder)}
        checker = Checker(source, self.tallies[source], client.package)
        client.process = Process(client.package, plan, env, self._folder / f"{serial}.stderr", checker)
        with self._processes_lock:
            self._processes.append(client.process)

    def check(self):
        with self._processes_lock:
            for process in list(self._processes):
                process.check()
                if process.has_ended:
                    self._processes.remove(process)
                    process.close()

    def check_until(self, condition, patience_s=PATIENCE_S):
        """Go on checking until the condition holds, and say whether that was in time."""
        deadline = time.monotonic() + patience_s
        while time.monotonic() < deadline:
            self.check()
            if condition():
                return True
            time.sleep(CHECK_INTERVAL_S)
        return False

    def check_for(self, seconds):
        self.check_until(lambda: False, seconds)

    def wait_for_ids(self, patience_s=PATIENCE_S):
        """Wait for a new ID from each source."""
        start = time.monotonic()

        def silent():
            heard = {client.source.name for client in self.clients if client.has_issued_since(start)}
            return {source.name for source in self.tallies} - heard

        if not self.check_until(lambda: not silent(), patience_s):
            raise Violation("no IDs", f"none came in {patience_s} s from {', '.join(sorted(silent()))}")

    def finish(self):
        """See that neither package covered for the other, then let every process exit, which it must do cleanly."""

        def silent():
            made = {client: self.tallies[client.source].ids[client.package] for client in self.clients}
            return sorted(f"{client.source.name} ({client.package})" for client, count in made.items() if not count)

        if not self.check_until(lambda: not silent()):
            raise Violation("no IDs", f"none ever came from {', '.join(silent())}")
        for client in self.clients:
            client.process.ask_to_exit()
        if not self.check_until(lambda: not self._processes):
            raise Violation("deadline", f"{len(self._processes)} processes did not exit in {PATIENCE_S} s")
