"""An npm registry and a Python index on loopback. Neither knows of any other, and anyone may publish to them."""

import contextlib
import json
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import children
from harness.prerequisites import tool
from harness.servers.daemon import HOST, Daemon
from packages.installing import REHEARSAL_TOOLS, from_npm


class Registry(Daemon):
    scheme, password, path = "http", "", "/"

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0


class NpmRegistry(Registry):
    """Its `settings` are Verdaccio's rules for single packages."""

    kind = "Verdaccio"

    def command(self):
        rules = {**self.settings, "**": {"access": "$all", "publish": "$all"}}
        config = self.folder / "verdaccio.yaml"
        config.write_text(json.dumps({"storage": "data", "uplinks": {}, "packages": rules, "web": {"enable": False}}))
        verdaccio = from_npm("verdaccio/bin/verdaccio", REHEARSAL_TOOLS)
        return [tool("node"), verdaccio, "--config", config, "--listen", self.url]

    def client_env(self, logged_in=False):
        """The variables that send npm, pnpm, Yarn 1 and Deno here, with none of the account's settings for npm."""
        npmrc = self.folder / ("publisher.npmrc" if logged_in else "user.npmrc")
        npmrc.write_text(f"//{HOST}:{self.port}/:_authToken=none" if logged_in else "")
        settings = {"registry": self.url, "userconfig": str(npmrc), "update_notifier": "false", "audit": "false"}
        env = {f"npm_config_{name}": value for name, value in settings.items()} | {"no_proxy": HOST}
        return env | {name.upper(): value for name, value in env.items()}


class PythonIndex(Registry):
    kind = "pypiserver"

    def command(self):
        open_to_all = ["--authenticate=.", "--passwords=."]
        place = [f"--host={HOST}", f"--port={self.port}", self.data]
        return [sys.executable, "-m", "pypiserver", "run", "--disable-fallback", *open_to_all, *place]


@contextlib.contextmanager
def running(kind):
    with tempfile.TemporaryDirectory() as folder:
        server = kind(Path(folder))
        try:
            server.install()
            server.start()
            yield server
        finally:
            server.shut_down()


@contextlib.contextmanager
def registry_of(*tarballs: Path) -> Iterator[dict[str, str]]:
    """Gives the variables that send a client to a registry with only these packages."""
    with running(NpmRegistry) as npm:
        for tarball in tarballs:
            children.run([tool("npm"), "publish", tarball, "--registry", npm.url], env=npm.client_env(logged_in=True))
        yield npm.client_env()
