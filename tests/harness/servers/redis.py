"""Redis and Valkey, syncing their log before each reply."""

from harness.servers.daemon import HOST, PASSWORD, Daemon, conda_program, server_program, wait_for

# How long a Redis may be silent before the others take it for dead. A loaded machine must not be enough.
DOWN_AFTER_MS = 3000


class Redis(Daemon):
    kind = family = "redis"
    user = "default"

    @property
    def scheme(self):
        return "rediss" if self.certificates else "redis"

    def _program(self, role):
        return server_program(f"redis-{role}")

    def command(self):
        settings = self._usual_settings() | self.settings
        return [self._program("server"), *(word for name in settings for word in (f"--{name}", settings[name]))]

    def _usual_settings(self):
        return self._network_settings() | {
            "dir": self.data,
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "masterauth": PASSWORD,
            "repl-diskless-sync-delay": 0,
        }

    def _network_settings(self):
        settings = {
            "bind": HOST,
            "port": self.port,
            "unixsocket": self.folder / "socket",
            "requirepass": self.password,
        }
        if self.certificates:
            settings |= {
                "port": 0,
                "tls-port": self.port,
                "tls-cert-file": self.folder / "server.pem",
                "tls-key-file": self.folder / "server.key",
                "tls-auth-clients": "no",
                "tls-ca-cert-file": self.folder / "authority.pem",
                "tls-replication": "yes",
            }
        return settings

    def call(self, *words):
        login = {"REDISCLI_AUTH": self.password} if self.password else {}
        return self._run(self._program("cli"), "-e", "-s", self.folder / "socket", *words, env=login)

    def replication(self):
        """The fields of that section of INFO."""
        return dict(line.split(":", 1) for line in self.call("info", "replication").splitlines() if ":" in line)

    def follows(self, primary):
        fields = self.replication()
        return (fields.get("master_port"), fields.get("master_link_status")) == (str(primary.port), "up")

    def answers(self):
        try:
            return self.call("ping") == "PONG"
        except ChildProcessError:
            return False

    def wipe(self):
        self.call("flushall")

    def follow(self, primary):
        self.call("replicaof", HOST, primary.port)
        wait_for(lambda: self.follows(primary))

    def fall_behind(self, primary):
        """Get what the primary has now, and nothing later, until `masterauth` is put right."""
        offset = int(primary.replication()["master_repl_offset"])
        wait_for(lambda: self.follows(primary) and int(self.replication()["master_repl_offset"]) >= offset)
        self.call("config", "set", "masterauth", "wrong")
        primary.call("client", "kill", "type", "replica")


class Valkey(Redis):
    kind = "valkey"

    @property
    def scheme(self):
        return "valkeys" if self.certificates else "valkey"

    def _program(self, role):
        return conda_program(f"valkey-{role}")


class Sentinel(Redis):
    """A Sentinel that watches nothing yet. As is usual, it has no password unless it is given one."""

    kind = "sentinel"

    def __init__(self, folder, certificates=None, password=""):
        super().__init__(folder, certificates)
        self.password = password

    def install(self):
        lines = [f'{name} "{value}"\n' for name, value in self._network_settings().items()]
        (self.folder / "sentinel.conf").write_text("".join(lines))

    def command(self):
        return [self._program("server"), self.folder / "sentinel.conf", "--sentinel"]
