"""The faults. Each harms one source or one of its clients, waits, and undoes the harm."""

import contextlib
import signal
import threading
import time
from collections import defaultdict

from harness.children import PATIENCE_S
from harness.fleet import TTL_MS
from stores.soak.checker import Stop

# From within a lease's reach to beyond both `max_rollback_ms` and a namespace's span.
CLOCK_STEPS_MS = [50, 500, 3000, 8000, 12_000]
# From unnoticed to longer than the lead of a ceiling, and then than a call may wait.
SYNC_DELAYS_MS = [200, 1000, 3500, 20_000]
REPLY_DELAYS_MS = [20, 100, 300, 1200]
# Sentinel won't promote a replica that has been cut off for long.
LONGEST_LAG_S = 5


class Faults:
    """Each fault takes a source, a `random.Random` and its length in seconds, and runs in a thread of its own.

    Faults overlap, even on one client, but two that need the same process, clock, disk, link or server take turns.
    """

    def __init__(self, cluster):
        self._cluster = cluster
        self._locks = defaultdict(threading.Lock)
        self._ending = threading.Event()

    def end_all(self):
        """Cut short the faults that are under way."""
        self._ending.set()

    def kill(self, source, random, seconds):
        client = self._victim(source, random)
        with self._locks[client]:
            client.process.kill()
            self._cluster.start(client)

    def stop(self, source, random, seconds):
        client = self._victim(source, random)
        with self._locks[client]:
            stop = Stop(time.monotonic())
            client.process.checker.stops.append(stop)
            client.process.signal(signal.SIGSTOP)
            self._ending.wait(seconds)
            client.process.signal(signal.SIGCONT)
            stop.end = time.monotonic()

    def fork(self, source, random, seconds):
        """The child goes on with the object that it inherited, beside its parent. Node can't fork."""
        client = self._victim(source, random, package="python")
        with self._locks[client]:
            process, forks_before = client.process, client.process.forks
            process.ask_to_fork()
            # It forks between two calls, and a kill before then would leave a fault counted that never happened.
            deadline = time.monotonic() + PATIENCE_S
            while process.forks == forks_before and time.monotonic() < deadline and not self._ending.wait(0.05):
                pass

    def clock_forward(self, source, random, seconds):
        self._step_clock(self._victim(source, random).clock, random.choice(CLOCK_STEPS_MS), seconds)

    def clock_back(self, source, random, seconds):
        self._step_clock(self._victim(source, random).clock, -random.choice(CLOCK_STEPS_MS), seconds)

    def slow_disk(self, source, random, seconds):
        disk = self._cluster.disk
        with self._locks[disk]:
            disk.delay(random.choice([ms for ms in SYNC_DELAYS_MS if ms <= seconds * 1000]))
            self._ending.wait(seconds)
            disk.delay(0)

    def slow_network(self, source, random, seconds):
        link = self._victim(source, random).link
        with self._locks[link]:
            link.delay(random.choice(REPLY_DELAYS_MS))
            self._ending.wait(seconds)
            link.delay(0)

    def cut_network(self, source, random, seconds):
        """A holder's lease runs out and a rival takes its worker, so only the ceiling keeps the two apart."""
        link = self._victim(source, random).link
        with self._locks[link], _cut(link):
            self._ending.wait(seconds)

    def store_restart(self, source, random, seconds):
        store = self._cluster.servers[source]
        with self._locks[store]:
            store.primary.kill()
            self._ending.wait(random.choice([0, seconds]))
            store.primary.start()

    def store_wipe(self, source, random, seconds):
        store = self._cluster.servers[source]
        with self._locks[store], self._unknown_to_holders(source):
            store.primary.wipe()

    def standby_promotion(self, source, random, seconds):
        with self._lagging(source, seconds) as store, self._unknown_to_holders(source):
            store.kill_primary()

    def sentinel_kill(self, source, random, seconds):
        with self._lagging(source, seconds) as store:
            store.kill_primary()

    def sentinel_command(self, source, random, seconds):
        with self._lagging(source, seconds) as store:
            store.fail_over()

    @contextlib.contextmanager
    def _lagging(self, source, seconds):
        """Give the store once its replica lacks the last writes. Afterwards, the old primary becomes the replica."""
        store = self._cluster.servers[source]
        with self._locks[store]:
            store.lag()
            self._ending.wait(min(seconds, LONGEST_LAG_S))
            yield store
            store.rejoin()

    @contextlib.contextmanager
    def _unknown_to_holders(self, source):
        """Holders are cut off so that they can't learn of a loss, and only the store's wait keeps their rivals out."""
        with contextlib.ExitStack() as cuts:
            for client in filter(_is_issuing, self._cluster.clients_of(source)):
                # Waiting for a link would give its holder time to lose the lease.
                if self._locks[client.link].acquire(blocking=False):
                    cuts.callback(self._locks[client.link].release)
                    cuts.enter_context(_cut(client.link))
            yield
            self._ending.wait(TTL_MS / 1000)

    def _step_clock(self, clock, ms, seconds):
        """The step is undone afterwards, so that a host never drifts further than one step from its store."""
        with self._locks[clock]:
            clock.run_at_offset(ms)
            self._ending.wait(seconds)
            clock.run_at_offset(0)

    def _victim(self, source, random, package=None):
        """A client that is issuing, if any is: one that waits for a worker has nothing to lose."""
        clients = [client for client in self._cluster.clients_of(source) if package in (None, client.package)]
        random.shuffle(clients)
        return next(filter(_is_issuing, clients), clients[0])


def _is_issuing(client):
    return client.has_issued_since(time.monotonic() - 0.3)


@contextlib.contextmanager
def _cut(link):
    link.cut()
    try:
        yield
    finally:
        link.mend()
