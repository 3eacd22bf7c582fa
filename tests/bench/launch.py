"""Running the measured programs, each in a new process with new state, so that none warms or slows another."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The tests' own packages, such as `harness`, can be imported once this module has been.
sys.path.append(str(HERE.parent))

REPO = HERE.parents[1]
RELEASE = REPO / "target" / "release"
# ulid-rs-py is kept out of the venv, where the tests have another package that is imported as `ulid`.
PEERS_APART = REPO / "target" / "bench" / "python"
PEER_MODULES = REPO / "target" / "bench" / "node_modules"
BUILT_MODULES = REPO / "target" / "node" / "node_modules"
PROGRAMS = HERE / "programs"
SUFFIXES = {"python": ".py", "node": ".cjs", "wasm": ".cjs"}

# These turn a hang into a failed row.
PATIENCE_S, REPLY_PATIENCE_S = 180, 30


class Failure(Exception):
    """A row could not be measured."""


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="snowmint-bench-") as folder:
        yield Path(folder)


def environment(folder):
    return {
        **os.environ,
        "NODE_PATH": os.pathsep.join([str(PEER_MODULES), str(BUILT_MODULES)]),
        "PYTHONPATH": str(PEERS_APART),
        "SNOWMINT_STATE_DIR": str(folder),
        "POLARS_MAX_THREADS": "1",
    }


def program(name):
    """The command that runs a file of programs/."""
    return [sys.executable if name.endswith(".py") else "node", PROGRAMS / name]


def failure(stderr, status):
    lines = stderr.strip().splitlines()
    reasons = [line for line in lines if "Error" in line.partition(":")[0]] or lines
    return Failure(reasons[-1].strip() if reasons else f"exit status {status}")


def reason(error: BaseException) -> str:
    """An error as one short line."""
    return (str(error).strip() or repr(error)).replace(f"{REPO}/", "").splitlines()[0][:160]


def output(command: list, stdin: str = "") -> str:
    """What a command that must succeed prints."""
    with scratch() as folder:
        env = environment(folder)
        done = subprocess.run(command, input=stdin, env=env, capture_output=True, text=True, timeout=PATIENCE_S)
    if done.returncode:
        raise failure(done.stderr, done.returncode)
    return done.stdout


def answer(name: str, job: dict) -> list:
    """Gives a program its job, and reads its answer. Both are JSON."""
    return json.loads(output(program(name), json.dumps(job)))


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

    def _kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def __exit__(self, *exception):
        self._kill()
        self.process.communicate()
