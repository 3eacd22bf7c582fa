"""PostgreSQL, with its durable defaults."""

import shutil
import signal
from pathlib import Path

from harness.servers.daemon import HOST, PASSWORD, Daemon, server_program, wait_for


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
        rules = ["local all all trust", "local replication all trust", f"{over_tcp} all all {HOST}/32 scram-sha-256"]
        (self.data / "pg_hba.conf").write_text("\n".join(rules) + "\n")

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
            *(f"--{name}={value}" for name, value in (settings | self.settings).items()),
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

    def configure(self, name, value):
        self.administer(f"ALTER SYSTEM SET {name} = '{value}'")
        self.administer("SELECT pg_reload_conf()")

    def follow(self, primary):
        """Drop all data, and become a standby."""
        self.shut_down()
        shutil.rmtree(self.data)
        place = ["-h", primary.folder, "-p", primary.port, "-U", "postgres"]
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        self._run(postgres_program("pg_basebackup"), *place, "-D", self.data, *options)
        self.start()
        wait_for(lambda: primary.administer("SELECT state FROM pg_stat_replication") == "streaming")

    def fall_behind(self, primary):
        """Get what the primary has now, and nothing later."""
        position = primary.administer("SELECT pg_current_wal_flush_lsn()")
        wait_for(lambda: self.administer(f"SELECT pg_last_wal_receive_lsn() >= '{position}'") == "t")
        self.configure("primary_conninfo", "")
        wait_for(lambda: primary.administer("SELECT count(*) FROM pg_stat_replication") == "0")

    def promote(self):
        assert self.administer("SELECT pg_promote()") == "t"

    def _psql(self, user, database, statements):
        place = ["-h", self.folder, "-p", self.port, "-U", user, "-d", database]
        return self._run(postgres_program("psql"), "-XqAt", "-F", "\t", *place, "-c", statements)
