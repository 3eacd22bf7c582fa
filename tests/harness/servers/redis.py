"""Redis and Valkey, syncing their log before each reply."""

from harness.servers.daemon import HOST, PASSWORD, Daemon, conda_program, server_program


class Redis(Daemon):
    kind = family = "redis"
    user = "default"

    @property
    def scheme(self):
        return "rediss" if self.certificates else "redis"

    def _program(self, role):
        return server_program(f"redis-{role}")

    def command(self):
        settings = {
            "bind": HOST,
            "port": self.port,
            "unixsocket": self.folder / "socket",
            "dir": self.data,
            "requirepass": PASSWORD,
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
        }
        if self.certificates:
            settings |= {
                "port": 0,
                "tls-port": self.port,
                "tls-cert-file": self.folder / "server.pem",
                "tls-key-file": self.folder / "server.key",
                "tls-auth-clients": "no",
            }
        return [self._program("server"), *(word for name in settings for word in (f"--{name}", settings[name]))]

    def call(self, *words):
        client = self._program("cli")
        return self._run(client, "-e", "-s", self.folder / "socket", *words, env={"REDISCLI_AUTH": PASSWORD})

    def answers(self):
        try:
            return self.call("ping") == "PONG"
        except ChildProcessError:
            return False

    def wipe(self):
        self.call("flushall")


class Valkey(Redis):
    kind = "valkey"

    @property
    def scheme(self):
        return "valkeys" if self.certificates else "valkey"

    def _program(self, role):
        return conda_program(f"valkey-{role}")


class Sentinel(Redis):
    """A Sentinel that watches nothing. As is usual, it has no password."""

    kind = "sentinel"
    password = ""

    def command(self):
        settings = self.folder / "sentinel.conf"
        settings.write_text(f"bind {HOST}\nport {self.port}\n")
        return [self._program("server"), settings, "--sentinel"]

    def call(self, *words):
        return self._run(self._program("cli"), "-e", "-h", HOST, "-p", self.port, *words)
