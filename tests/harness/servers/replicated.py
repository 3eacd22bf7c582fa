"""Stores of several servers, whose replica can lag and then take over.

with SqlPair("postgres") as store:
    Lease(store.url)
    store.lag()
    store.kill_primary()
"""

import contextlib

from harness.servers import running
from harness.slow_link import SlowLink


class Replicated(contextlib.ExitStack):
    """A subclass gives `url`, `primary`, `replica`, `_assemble`, and `kill_primary`, which waits for the promotion.

    With `certificates`, every server admits only TLS.
    """

    def __init__(self, certificates=None):
        super().__init__()
        self.certificates = certificates

    def __enter__(self):
        try:
            self._assemble()
        except BaseException:
            self.close()
            raise
        return self

    def lag(self):
        """The replica gets what has been written so far, and nothing more."""
        self.replica.fall_behind(self.primary)

    def wait_for_one_primary(self):
        """Wait until a primary that was replaced takes no more writes."""

    def _add(self, kind, **options):
        return self.enter_context(running(kind, certificates=self.certificates, **options))


class SqlPair(Replicated):
    """PostgreSQL, MariaDB or MySQL with one replica. `url` follows the primary."""

    def __init__(self, kind, certificates=None):
        super().__init__(certificates)
        self._kind = kind

    def _assemble(self):
        self.primary, self.replica = (self._add(self._kind, settings=self._settings(number)) for number in (1, 2))
        self.replica.follow(self.primary)
        self.url = self.enter_context(SlowLink(self)).url

    def _settings(self, number):
        if self._kind == "postgres":
            return {"wal_keep_size": "64MB", "wal_retrieve_retry_interval": "200ms"}
        return {"server-id": number, "log-bin": "binlog", "sync-binlog": 1}

    def kill_primary(self):
        self.primary.kill()
        self.replica.promote()
        self.primary, self.replica = self.replica, self.primary

    def rejoin(self):
        """Make a standby of the old primary. This is for PostgreSQL alone."""
        self.replica.follow(self.primary)
