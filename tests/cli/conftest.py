"""Running the `snowmint` binary. SNOWMINT_BINARY names a build other than the release one."""

import contextlib
import json
import os
import pty
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import children
from harness.children import PATIENCE_S
from harness.places import REPO
from harness.servers.fixtures import servers  # noqa: F401

pytest.register_assert_rewrite("cli.serving")

from cli.serving import Service  # noqa: E402


@dataclass
class Finished:
    raw: bytes
    errors: str

    @property
    def text(self):
        return self.raw.decode()

    @property
    def lines(self):
        return self.text.splitlines()

    @property
    def values(self):
        return [json.loads(line) for line in self.lines]


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("SNOWMINT_BINARY", REPO / "target" / "release" / "snowmint")).resolve()


@pytest.fixture
def snowmint(binary, tmp_path):
    """Run the command, which must end with `status`, and complain exactly when that is not 0."""

    def run(*arguments, stdin=b"", status=0, env=None, warns=False):
        done = subprocess.run(
            [binary, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=PATIENCE_S,
        )
        errors = done.stderr.decode()
        assert done.returncode == status, errors
        assert bool(errors) == (status != 0 or warns), errors
        return Finished(done.stdout, errors)

    return run


@pytest.fixture
def on_terminal(binary, tmp_path):
    """Run the command on a terminal, type `typed`, and give its status and all that the screen was sent."""

    def run(*arguments, typed=b"", stdout=None):
        ours, theirs = pty.openpty()
        with (
            open(ours, "r+b", buffering=0) as terminal,
            subprocess.Popen(
                [binary, *map(str, arguments)],
                stdin=theirs,
                stdout=stdout or theirs,
                stderr=theirs,
                cwd=tmp_path,
                env={**os.environ, "TERM": "xterm"},
            ) as process,
        ):
            os.close(theirs)
            terminal.write(typed)
            screen = b""
            try:
                while chunk := terminal.read(4096):
                    screen += chunk
            except OSError:
                pass  # Linux reports the other end's closing as an error.
        return process.returncode, screen.decode()

    return run


@pytest.fixture(autouse=True)
def no_inherited_settings(monkeypatch):
    """A developer's own store must never be the one that a test uses."""
    monkeypatch.delenv("SNOWMINT_STORE_URL", raising=False)
    monkeypatch.delenv("SNOWMINT_KEY", raising=False)
    monkeypatch.delenv("SNOWMINT_TOKEN", raising=False)


@pytest.fixture
def serve(binary):
    """Start services on free ports. They are killed when the test ends."""
    with contextlib.ExitStack() as stack:

        def start(*arguments, env=None, launcher=(binary,)):
            command = [*launcher, "serve", "--bind", "127.0.0.1:0", *arguments]
            return Service(stack.enter_context(children.started(command, env=env, stderr=subprocess.PIPE)))

        yield start


@pytest.fixture(params=["sqlite", "redis"])
def store(request, servers):  # noqa: F811
    return servers[request.param]


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite://{tmp_path}/ids.db"


@pytest.fixture
def name():
    """A namespace or tag that no other test has used in the shared stores."""
    return f"test-{uuid.uuid4().hex[:12]}"
