"""Redis, syncing its log before each reply."""

from harness.servers.daemon import HOST, PASSWORD, Daemon, server_program


class Redis(Daemon):
    kind = "redis"
    user = "default"

    @property
    def scheme(self):
        return "rediss" if self.certificates else "redis"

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
        return [server_program("redis-server"), *(word for name in settings for word in (f"--{name}", settings[name]))]

    def call(self, *words):
        client = server_program("redis-cli")
        return self._run(client, "-e", "-s", self.folder / "socket", *words, env={"REDISCLI_AUTH": PASSWORD})

    def answers(self):
        try:
            return self.call("ping") == "PONG"
        except ChildProcessError:
            return False

    def wipe(self):
        self.call("flushall")
