"""Running the measured programs, each in a new process with new state, so that none warms or slows another."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPO = HERE.parents[1]
BINARY = REPO / "target" / "release" / "snowmint"
PEER_MODULES = REPO / "target" / "bench" / "node_modules"
BUILT_MODULES = REPO / "target" / "node" / "node_modules"
PROGRAMS = HERE / "programs"

# Turns a hang into a failed row.
PATIENCE_S = 180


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


def program(name):
    """The command that runs a file of programs/."""
    return [sys.executable if name.endswith(".py") else "node", PROGRAMS / name]


def output(command, folder, stdin="", env=None):
    """What a command that must succeed prints."""
    done = subprocess.run(
        [str(word) for word in command],
        input=stdin,
        env={**environment(folder), **(env or {})},
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        reasons = [line for line in lines if "Error" in line.partition(":")[0]] or lines
        raise Failure(reasons[-1].strip() if reasons else f"exit status {done.returncode}")
    return done.stdout


def snowmint(folder, *arguments):
    return output([sys.executable, "-m", "snowmint", *arguments], folder)


def answer(name, folder, **job):
    """Gives a program its job, and reads its answer. Both are JSON."""
    return json.loads(output(program(name), folder, json.dumps(job)))
