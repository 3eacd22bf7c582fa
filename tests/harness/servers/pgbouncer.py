"""PgBouncer in transaction mode, in front of a PostgreSQL of its own."""

from harness.servers.daemon import HOST, PASSWORD, Daemon, server_program
from harness.servers.postgres import Postgres, postgres_program


class PgBouncer(Daemon):
    """The controls act on the pooler, and `backend` is the server. Each database is another way to reach `ids`:

    - `ids` has the usual pool.
    - `shared` has one server connection, so every client meets what the last one left on it.
    - `preset` sets `search_path` to `preset` on each server connection.
    """

    kind = "pgbouncer"
    family = scheme = "postgres"
    path = "/ids"

    def __init__(self, folder, drops_options=False):
        """By default PgBouncer refuses a client that sends `options`."""
        super().__init__(folder)
        self._drops_options = drops_options
        (folder / "backend").mkdir()
        self.backend = Postgres(folder / "backend")

    def install(self):
        server_program("pgbouncer")
        self._drop_root()
        self.backend.install()
        self.backend.start()
        self.backend.furnish()
        target = f"host={HOST} port={self.backend.port} dbname=ids"
        lines = [
            "[databases]",
            f"ids = {target}",
            f"shared = {target} pool_size=1",
            f"preset = {target} connect_query='SET search_path = preset'",
            "[pgbouncer]",
            f"listen_addr = {HOST}",
            f"listen_port = {self.port}",
            "unix_socket_dir =",
            "pool_mode = transaction",
            "auth_type = scram-sha-256",
            "auth_file = users.txt",
            f"ignore_startup_parameters = {'options' if self._drops_options else ''}",
        ]
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        (self.folder / "users.txt").write_text(f'"{self.user}" "{PASSWORD}"\n')

    def command(self):
        return [server_program("pgbouncer"), "pgbouncer.ini"]

    def sql(self, statements, database="ids"):
        """The rows of every statement, a line each, run through the pooler."""
        place = ["-h", HOST, "-p", self.port, "-U", self.user, "-d", database]
        psql = [postgres_program("psql"), "-XqAt", "-F", "\t", *place]
        return self._run(*psql, "-c", statements, env={"PGPASSWORD": PASSWORD})

    def answers(self):
        try:
            return self.sql("SELECT 1") == "1"
        except ChildProcessError:
            return False

    def wipe(self):
        self.backend.wipe()

    def shut_down(self):
        try:
            super().shut_down()
        finally:
            self.backend.shut_down()
