"""The sources of IDs that clients share, and what each one promises."""

from dataclasses import dataclass

from harness import servers
from harness.fleet import TICK_MS, TIGHT, TTL_MS
from harness.servers.replicated import SqlPair
from harness.servers.sentinels import Sentinels

TIMEOUT_MS = 2000
# How long a call may wait for the disk, and for a tick that is ahead of the clock.
DISK_WAIT_MS, TICK_WAIT_MS = 15_000, 4000
IDS_PER_TICK = 2
WORKER_BITS = 0b111110

# The name of the namespace or tag in each store.
NAME = "soak"


@dataclass(frozen=True)
class Source:
    """No ID may repeat within a source.

    Each has a store to itself, so that the leases can be wiped while the rows of the segments survive.
    """

    name: str
    kind: str
    store: str | None = None

    @property
    def has_replica(self):
        return self.store in ("postgres", "sentinel")

    @property
    def has_one_address(self):
        """Sentinel tells its clients where to connect, so no link can be put in their way."""
        return self.store in ("redis", "postgres")

    def start_store(self):
        """A context manager that gives its running store."""
        if self.store == "postgres":
            return SqlPair("postgres")
        return Sentinels() if self.store == "sentinel" else servers.running(self.store)

    def deadline_s(self, count):
        """How long a call for this many IDs may take."""
        if self.kind == "segments":
            return TIMEOUT_MS / 1000
        budget_ms = TIMEOUT_MS if self.kind == "lease" else DISK_WAIT_MS
        ticks = 1 + count // IDS_PER_TICK
        return (budget_ms + TICK_WAIT_MS + ticks * TICK_MS) / 1000

    def field_values(self, issued_id):
        """IDs have to increase only while this stays the same."""
        return 0 if self.kind == "segments" else issued_id & WORKER_BITS

    def setup_arguments(self, url):
        """The `snowmint` command that prepares its store."""
        if self.kind == "lease":
            return ["lease", "init", url, "--namespace", NAME, "--ttl-ms", TTL_MS, "--assume-new"]
        return ["segments", "create", url, NAME, "--start", 1, "--step", 10]

    def plan(self, url):
        """What a client needs in order to draw on it."""
        plan = {"kind": self.kind, "url": url, "name": NAME, "timeout_ms": TIMEOUT_MS}
        if self.kind == "segments":
            # Ranges double under load. Starting afresh keeps them short, so that claims stay frequent.
            return {**plan, "largest_batch": 100, "calls_per_reopen": 40}
        # There are fewer workers than clients, so a worker that comes free is taken at once.
        lease = {"range": [0, 1], "ttl_ms": TTL_MS}
        return {**plan, **lease, "layout": TIGHT, "largest_batch": 10, "calls_per_reopen": 300}


HOST_STATE = Source("host state", "host state")
SOURCES = [
    HOST_STATE,
    Source("leases on Redis", "lease", "redis"),
    Source("leases on Sentinel", "lease", "sentinel"),
    Source("leases on PostgreSQL", "lease", "postgres"),
    Source("segments on Redis", "segments", "redis"),
    Source("segments on Sentinel", "segments", "sentinel"),
    Source("segments on PostgreSQL", "segments", "postgres"),
]
