"""Running the measured programs, each in a new process with new state, so that none warms or slows another."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The tests' own packages, such as `harness`, can be imported once this module has been.
sys.path.append(str(HERE.parent))

from packages import installing  # noqa: E402

REPO = HERE.parents[1]
BINARY = REPO / "target" / "release" / "snowmint"
PEER_MODULES = REPO / "target" / "bench" / "node_modules"
BUILT_MODULES = REPO / "target" / "node" / "node_modules"
PROGRAMS = HERE / "programs"

# These turn a hang into a failed row.
PATIENCE_S, REPLY_PATIENCE_S = 180, 30


class Failure(Exception):
    """A row could not be measured."""


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="snowmint-bench-") as folder:
        yield Path(folder)


def store_url(folder):
    return f"sqlite://{folder}/store.db"


def environment(folder):
    return {
        **os.environ,
        "NODE_PATH": os.pathsep.join([str(PEER_MODULES), str(BUILT_MODULES)]),
        "SNOWMINT_STATE_DIR": str(folder),
        "STORE_URL": store_url(folder),
        "POLARS_MAX_THREADS": "1",
    }


def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        raise Failure("needs chromium on PATH")
    return path


def javascript(runtime):
    """Node, unless the runtime is one of the other two, which the tests of installing use as well."""
    if runtime == "node26":
        return installing.from_conda("nodejs", "26.10.0") / "node"
    return installing.from_npm("@oven/bun-*/bin/bun") if runtime == "bun" else "node"


def program(name, runtime=None):
    """The command that runs a file of programs/."""
    return [sys.executable if name.endswith(".py") else javascript(runtime), PROGRAMS / name]


def failure(stderr, status):
    lines = stderr.strip().splitlines()
    reasons = [line for line in lines if "Error" in line.partition(":")[0]] or lines
    return Failure(reasons[-1].strip() if reasons else f"exit status {status}")


def output(command, folder, stdin=""):
    """What a command that must succeed prints."""
    done = subprocess.run(
        [str(word) for word in command],
        input=stdin,
        env=environment(folder),
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    if done.returncode:
        raise failure(done.stderr, done.returncode)
    return done.stdout


def snowmint(folder, command):
    """Runs a `snowmint` command, in which {url} stands for the store that programs find in STORE_URL."""
    arguments = [word.format(url=store_url(folder)) for word in command.split()]
    return output([sys.executable, "-m", "snowmint", *arguments], folder)


def answer(name, folder, runtime=None, /, **job):
    """Gives a program its job, and reads its answer. Both are JSON."""
    return json.loads(output(program(name, runtime), folder, json.dumps(job)))


class Child(contextlib.AbstractContextManager):
    """A program that answers each line of JSON with another. It and its descendants are killed on the way out."""

    def __init__(self, name, folder, env=None):
        self.process = subprocess.Popen(
            program(name),
            env={**environment(folder), **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def tell(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def reply(self):
        watchdog = threading.Timer(REPLY_PATIENCE_S, self._kill)
        watchdog.start()
        try:
            line = self.process.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            raise failure(self.process.stderr.read(), self.process.wait())
        return json.loads(line)

    def ask(self, **request):
        self.tell(**request)
        return self.reply()

    def _kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def __exit__(self, *exception):
        self._kill()
        self.process.communicate()
