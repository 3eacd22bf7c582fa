"""Running Python and Node programs against the built packages."""

import contextlib
import os
import signal
import subprocess
import sys

from harness.places import NODE_MODULES
from harness.prerequisites import tool

NPM_NAMES = {"node": "snowmint", "wasm": "snowmint-wasm"}

# Turns a hang into a failure. It is not a limit on speed.
PATIENCE_S = 120


def program(path, *arguments):
    """The command that runs a Python or JavaScript file."""
    interpreter = [sys.executable] if path.suffix == ".py" else [tool("node"), "--expose-gc"]
    return [*interpreter, path, *arguments]


def twin(stem, package, *arguments):
    """The command for a program written in both languages. The JavaScript one is first told which package to load."""
    if package == "python":
        return program(stem.with_suffix(".py"), *arguments)
    return program(stem.with_suffix(".cjs"), NPM_NAMES[package], *arguments)


@contextlib.contextmanager
def started(command, env=None, **options):
    """A running child with pipes for stdin and stdout. It and its descendants are killed on the way out."""
    with subprocess.Popen(
        [str(word) for word in command],
        env={**os.environ, "NODE_PATH": str(NODE_MODULES), **(env or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def run(command, stdin=None, **options):
    """The output of a command that must succeed."""
    with started(command, stderr=subprocess.PIPE, **options) as process:
        output, errors = process.communicate(stdin, timeout=PATIENCE_S)
    assert process.returncode == 0, f"{output}\n{errors}"
    return output


def refusal_of(command, **options):
    """What a command, which must fail, writes to standard error."""
    with started(command, stderr=subprocess.PIPE, **options) as process:
        output, errors = process.communicate(timeout=PATIENCE_S)
    assert process.returncode > 0, output
    return errors
