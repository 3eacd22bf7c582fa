"""An SQLite file with a server's controls. It is away while another connection holds its lock."""

import contextlib
import sqlite3

from harness.children import PATIENCE_S


class Sqlite:
    kind = family = "sqlite"

    def __init__(self, folder):
        self.file = folder / "ids.db"
        self.url = f"sqlite://{self.file}"
        self._locker = None

    def install(self):
        """The first client makes the file."""

    furnish = install

    def pause(self):
        self._locker = self._connect(PATIENCE_S)
        self._locker.execute("BEGIN EXCLUSIVE")

    def resume(self):
        if self._locker:
            self._locker.close()
            self._locker = None

    stop = kill = pause
    start = recover = shut_down = resume

    def restart(self):
        self.kill()
        self.start()

    def wipe(self):
        """Delete the file, under the clients that have it open."""
        for path in self.file.parent.iterdir():
            path.unlink(missing_ok=True)

    def is_locked(self):
        with contextlib.closing(self._connect(0.2)) as connection:
            try:
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                return True
        return False

    def sql(self, statements):
        """The rows of every statement, a line each, run on one connection."""
        with contextlib.closing(self._connect(PATIENCE_S)) as connection:
            rows = [row for statement in statements.split(";") for row in connection.execute(statement)]
        return "\n".join("\t".join(map(str, row)) for row in rows)

    def _connect(self, timeout_s):
        return sqlite3.connect(self.file, timeout=timeout_s, isolation_level=None, check_same_thread=False)
