"""MariaDB, flushing its log at each commit."""

from harness.servers.daemon import HOST, PASSWORD, Daemon, server_program

SMALL = ["--innodb-log-file-size=8M", "--innodb-buffer-pool-size=32M"]


class MySql(Daemon):
    kind = scheme = "mysql"
    path = "/ids"

    def install(self):
        self._drop_root()
        root = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        self._run(server_program("mariadb-install-db"), "--no-defaults", f"--datadir={self.data}", *root, *SMALL)

    def furnish(self):
        account = f"{self.user}@'{HOST}'"
        tls = "REQUIRE SSL" if self.certificates else ""
        self._client(
            f"CREATE DATABASE ids; CREATE USER {account} IDENTIFIED BY '{PASSWORD}' {tls};"
            f"GRANT ALL ON ids.* TO {account}; DROP USER IF EXISTS root@'{HOST}'"
        )

    def command(self):
        settings = {
            "datadir": self.data,
            "tmpdir": self.folder,
            "socket": self.folder / "socket",
            "bind-address": HOST,
            "port": self.port,
            "skip-name-resolve": 1,
            "innodb-flush-log-at-trx-commit": 1,
        }
        if self.certificates:
            settings |= {"ssl-cert": self.folder / "server.pem", "ssl-key": self.folder / "server.key"}
        options = [f"--{name}={value}" for name, value in settings.items()]
        return [server_program("mariadbd"), "--no-defaults", *options, *SMALL]

    def sql(self, statements):
        """The rows of every statement, a line each, run on one connection."""
        return self._client(statements, "ids")

    def answers(self):
        try:
            return self._client("SELECT 1") == "1"
        except ChildProcessError:
            return False

    def wipe(self):
        if tables := self.sql("SHOW TABLES").split():
            self.sql(f"DROP TABLE {', '.join(tables)}")

    def _client(self, statements, *database):
        place = ["--no-defaults", f"--socket={self.folder / 'socket'}", "--user=root"]
        return self._run(server_program("mariadb"), *place, "-NB", "-e", statements, *database)
