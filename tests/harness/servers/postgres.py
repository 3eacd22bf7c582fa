"""PostgreSQL, with its durable defaults."""

import signal
from pathlib import Path

from harness.servers.daemon import HOST, PASSWORD, Daemon, server_program


def postgres_program(name):
    return server_program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class Postgres(Daemon):
    kind = family = scheme = "postgres"
    path = "/ids"
    # SIGTERM would wait for the clients to leave.
    stop_signal = signal.SIGINT

    def install(self):
        self._drop_root()
        self._run(
            postgres_program("initdb"), "-D", self.data, "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        over_tcp = "hostssl" if self.certificates else "host"
        (self.data / "pg_hba.conf").write_text(f"local all all trust\n{over_tcp} all all {HOST}/32 scram-sha-256\n")

    def furnish(self):
        self.administer(f"CREATE ROLE {self.user} LOGIN PASSWORD '{PASSWORD}'")
        self.administer(f"CREATE DATABASE ids OWNER {self.user}")

    def command(self):
        settings = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": self.folder}
        # Shared memory in the data folder, so that a kill leaves none behind.
        settings |= {"dynamic_shared_memory_type": "mmap", "shared_buffers": "16MB"}
        if self.certificates:
            settings |= {
                "ssl": "on",
                "ssl_cert_file": self.folder / "server.pem",
                "ssl_key_file": self.folder / "server.key",
            }
        return [
            postgres_program("postgres"),
            "-D",
            self.data,
            *(f"--{name}={value}" for name, value in settings.items()),
        ]

    def sql(self, statements):
        """The rows of every statement, a line each, run on one connection."""
        return self._psql(self.user, "ids", statements)

    def administer(self, statement):
        return self._psql("postgres", "postgres", statement)

    def answers(self):
        try:
            return self.administer("SELECT 1") == "1"
        except ChildProcessError:
            return False

    def wipe(self):
        self.sql(f"DROP OWNED BY {self.user}")

    def _psql(self, user, database, statements):
        place = ["-h", self.folder, "-p", self.port, "-U", user, "-d", database]
        return self._run(postgres_program("psql"), "-XqAt", "-F", "\t", *place, "-c", statements)
