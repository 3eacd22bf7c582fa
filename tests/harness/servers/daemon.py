"""What the servers that run as a process have in common."""

import contextlib
import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import time
from urllib.parse import quote, urlencode

from harness.children import PATIENCE_S
from harness.places import REPO
from harness.prerequisites import missing

HOST = "127.0.0.1"
# With characters that a URL has to escape.
PASSWORD = "hunter2@s3cret/x"


def _own_ports():
    """This pytest worker's share, shuffled. Another worker would take a stopped server's port for a free one."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    # Below the ports that outgoing connections get, one of which could take a stopped server's place too.
    ports = range(15_000 + worker, 30_000, workers)
    return random.sample(ports, len(ports))


_candidate_ports = iter(_own_ports())


def free_port():
    for port in _candidate_ports:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((HOST, port))
            return port
    raise OSError("no free port")


def wait_for(condition):
    """Wait until a function is true, and doesn't fail because a server is not ready."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            assert condition(), f"{condition.__qualname__} stays false"
            return
        except (AssertionError, ChildProcessError):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def server_program(name, *folders):
    """The path of a program that packages may keep off PATH."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or missing(name)


def conda_program(name):
    """The path of a program that `cargo xtask test` installs from conda-forge."""
    return shutil.which(name, path=REPO / "target" / "conda" / "bin") or missing(f"{name}, which micromamba installs")


class Daemon:
    """A subclass gives `kind`, `family` (the kind whose protocol it speaks), `scheme`, `command`, `answers`, `wipe`."""

    user = "snowmint"
    password = PASSWORD
    path = ""
    stop_signal = signal.SIGTERM

    def __init__(self, folder, certificates=None, settings=None):
        self.folder = folder
        self.data = folder / "data"
        self.port = free_port()
        self.certificates = certificates
        # What the server's settings and its environment gain at its next start.
        self.settings = dict(settings or {})
        self.env = {}
        self._process = None
        self._paused = []
        self._account = {}
        if certificates:
            for name in ("server.pem", "server.key", "authority.pem"):
                shutil.copy(certificates.folder / name, folder)

    @property
    def primary(self):
        """A server on its own can stand where a primary with a replica does."""
        return self

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def url(self):
        return self.url_with()

    def url_with(self, *, user=None, password=None, host=HOST, **parameters):
        password = self.password if password is None else password
        login = f"{user or self.user}:{quote(password, safe='')}@" if password else ""
        query = f"?{urlencode(parameters, safe='/')}" if parameters else ""
        return f"{self.scheme}://{login}{host}:{self.port}{self.path}{query}"

    def install(self):
        """Prepare the data folder, before the first start."""
        self.data.mkdir()

    def furnish(self):
        """Make the account and the database, after the first start."""

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [str(word) for word in self.command()],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env={**os.environ, **self.env},
                **self._account,
            )
        deadline = time.monotonic() + PATIENCE_S
        while not self.answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.kind} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def stop(self):
        self.resume()
        self._process.send_signal(self.stop_signal)
        self._process.wait(PATIENCE_S)

    def kill(self):
        self.pause()
        self._signal(self._paused, signal.SIGKILL)
        self._paused = []
        self._process.wait()

    def restart(self):
        """Crash and come back."""
        self.kill()
        self.start()

    def pause(self):
        """Leave connections open and unanswered, as a network partition does."""
        # The parent first, so that it starts no child after they are listed.
        self._process.send_signal(signal.SIGSTOP)
        listed = subprocess.run(["pgrep", "-P", str(self._process.pid)], capture_output=True, text=True)
        self._paused = [*map(int, listed.stdout.split()), self._process.pid]
        self._signal(self._paused, signal.SIGSTOP)

    def resume(self):
        self._signal(self._paused, signal.SIGCONT)
        self._paused = []

    def recover(self):
        """Undo a pause, a stop or a kill."""
        self.resume()
        if not self.is_running:
            self.start()

    def shut_down(self):
        if self.is_running:
            self.stop()

    def _drop_root(self):
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in [self.folder, *self.folder.iterdir()]:
                os.chown(path, nobody.pw_uid, nobody.pw_gid)

    def _run(self, *command, env=None):
        """The output of one of the server's own tools."""
        done = subprocess.run(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            timeout=PATIENCE_S,
            **self._account,
        )
        if done.returncode != 0:
            raise ChildProcessError(f"{command[0]}: {done.stdout}{done.stderr}")
        return done.stdout.strip()

    @staticmethod
    def _signal(pids, number):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
