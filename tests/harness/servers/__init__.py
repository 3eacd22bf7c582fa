"""Real stores on loopback, which a test can stop, kill, pause, restart and wipe.

    with servers.running("redis") as server:
        Lease(server.url, namespace="shop")

Every server but ZooKeeper, Sentinel and MongoDB asks for `PASSWORD`, which `url` includes. For stores of several
servers, start at `replicated.py`.
"""

import contextlib
import tempfile
import threading
from pathlib import Path

from harness.servers.daemon import PASSWORD
from harness.servers.mongodb import MongoDb
from harness.servers.mysql import MySql, OracleMySql
from harness.servers.pgbouncer import PgBouncer
from harness.servers.postgres import Postgres
from harness.servers.redis import Redis, Sentinel, Valkey
from harness.servers.sqlite import Sqlite
from harness.servers.zookeeper import ZooKeeper

__all__ = ["KINDS", "PASSWORD", "SEGMENT_KINDS", "VARIANTS", "Pool", "running"]

_CLASSES = {
    server.kind: server
    for server in (Sqlite, Redis, Postgres, MySql, ZooKeeper, Valkey, PgBouncer, OracleMySql, Sentinel, MongoDb)
}
# One for each driver.
KINDS = ["sqlite", "redis", "postgres", "mysql", "zookeeper"]
SEGMENT_KINDS = [kind for kind in KINDS if kind != "zookeeper"]
# Other servers that the same drivers reach. Each holds segments too.
VARIANTS = ["valkey", "pgbouncer", "oracle_mysql"]


@contextlib.contextmanager
def running(kind, **options):
    """A new, empty server. With `certificates`, it admits only TLS."""
    # Not under pytest's folder, which a server that has dropped root cannot enter.
    with tempfile.TemporaryDirectory(prefix=f"snowmint-{kind}-") as folder:
        server = _CLASSES[kind](Path(folder), **options)
        try:
            server.install()
            server.start()
            server.furnish()
            yield server
        finally:
            server.shut_down()


class Pool(contextlib.ExitStack):
    """One server of each kind, started when first asked for, for tests that share them."""

    def __init__(self, **options):
        super().__init__()
        self._options = options
        self._servers = {}
        self._locks = {kind: threading.Lock() for kind in _CLASSES}

    def __getitem__(self, kind):
        """The server, in working order whatever the last test did to it."""
        with self._locks[kind]:
            if kind not in self._servers:
                self._servers[kind] = self.enter_context(running(kind, **self._options))
            self._servers[kind].recover()
            return self._servers[kind]
