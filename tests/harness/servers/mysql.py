"""MariaDB and MySQL, flushing their log at each commit."""

import getpass

from harness.servers.daemon import HOST, PASSWORD, Daemon, conda_program, server_program, wait_for

SMALL = ["--innodb-log-file-size=8M", "--innodb-buffer-pool-size=32M"]


class MySql(Daemon):
    """MariaDB, which is what Debian has for mysql:// URLs."""

    kind = family = scheme = "mysql"
    path = "/ids"
    _change_source = (
        "CHANGE MASTER TO MASTER_HOST='{host}', MASTER_PORT={port}, MASTER_USER='replica', MASTER_PASSWORD='{password}'"
    )

    def install(self):
        self._drop_root()
        root = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        # A server that starts clears its temporary folder of tables, another's too.
        folders = [f"--datadir={self.data}", f"--tmpdir={self.folder}"]
        self._run(server_program("mariadb-install-db"), "--no-defaults", *folders, *root, *SMALL)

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
        options = [f"--{name}={value}" for name, value in (settings | self.settings).items()]
        return [*self._server(), *options]

    def _server(self):
        return [server_program("mariadbd"), "--no-defaults", *SMALL]

    def _client_program(self):
        return server_program("mariadb")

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
            self.sql(f"SET foreign_key_checks = 0; DROP TABLE {', '.join(tables)}")

    def follow(self, primary):
        """Become a replica, by replaying the binary log of a primary that has had one from its first start."""
        account = f"replica@'{HOST}'"
        primary.sql(f"CREATE USER {account} IDENTIFIED BY '{PASSWORD}'; GRANT REPLICATION SLAVE ON *.* TO {account}")
        self._client(f"DROP DATABASE ids; DROP USER {self.user}@'{HOST}'; SET GLOBAL read_only = 1")
        self._client(self._change_source.format(host=HOST, port=primary.port, password=PASSWORD))
        self._client("START REPLICA")

    def fall_behind(self, primary):
        """Get what the primary has now, and nothing later."""
        primary.sql("CREATE DATABASE caught_up")
        wait_for(lambda: "caught_up" in self._client("SHOW DATABASES"))
        self._client("STOP REPLICA")

    def promote(self):
        self._client("STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = 0")

    def _client(self, statements, *database):
        place = ["--no-defaults", f"--socket={self.folder / 'socket'}", "--user=root"]
        return self._run(self._client_program(), *place, "-NB", "-e", statements, *database)


class OracleMySql(MySql):
    """MySQL itself. Without `certificates`, it offers TLS with those that it generates in `data`."""

    kind = "oracle_mysql"
    _change_source = MySql._change_source.replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
    _change_source = _change_source.replace("MASTER_", "SOURCE_") + ", GET_SOURCE_PUBLIC_KEY=1"

    def install(self):
        self._run(*self._server(), "--initialize-insecure", f"--datadir={self.data}")

    def _server(self):
        # It keeps this account, since another may not be able to reach the checkout where it is installed.
        options = [f"--user={getpass.getuser()}", "--mysqlx=OFF", "--skip-log-bin", "--performance-schema=OFF"]
        small = ["--innodb-redo-log-capacity=8M", "--innodb-buffer-pool-size=32M"]
        return [conda_program("mysqld"), "--no-defaults", *options, *small]

    def _client_program(self):
        return conda_program("mysql")
