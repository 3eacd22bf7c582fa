"""Releases dist/ to registries on loopback with the workflow's own scripts, and prints a record of what was tried."""

import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from harness.places import REPO
from packages.installing import VERSION
from packages.registry import NpmRegistry, PythonIndex, running
from packages.rehearsal import users


def step(title):
    print(f"\n{title}", flush=True)


def note(text):
    print(textwrap.indent(text.strip(), "    "), flush=True)


def script(name, npm, index, *arguments, logged_in=True, fails_with=None):
    """Runs one of the release's scripts, and gives the lines in which it says what it uploaded."""
    where = ["--repository=owner/snowmint", "--loopback", str(npm.port), str(index.port)]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, **npm.client_env(logged_in), "PATH": path}
    command = [sys.executable, f".github/{name}", *arguments, *where]
    done = subprocess.run(command, cwd=REPO, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    note(done.stdout or "Nothing was uploaded.")
    assert (done.returncode != 0) == bool(fails_with) and (fails_with or "") in done.stderr, done.stderr
    if fails_with:
        note(f"It failed: {done.stderr.splitlines()[-1]}")
    # A dry run leaves the crates to be done every time.
    return [line for line in done.stdout.splitlines() if not line.startswith("crates:")]


def release(npm, index):
    def publish(**options):
        return script("publish.py", npm, index, f"v{VERSION}", **options)

    step("An owner reserves the names. `npm trust` is a dry run.")
    script("reserve_names.py", npm, index)

    step("A release that npm doesn't trust publishes nothing.")
    assert publish(logged_in=False, fails_with="npm won't let this job publish") == []

    step("A release while the Python index is down publishes nothing.")
    index.stop()
    assert publish(fails_with="can't be read") == []
    index.start()

    step("A release fails half way, since npm refuses the upload of snowmint.")
    npm.settings = {"snowmint": {"access": "$all", "publish": "nobody"}}
    npm.restart()
    uploaded = publish(fails_with="`npm publish` failed")
    assert uploaded[0].startswith("Python: ") and uploaded[-1].startswith("npm: snowmint-")

    step("The same release is run again, and uploads only the rest.")
    npm.settings = {}
    npm.restart()
    assert publish() == ["npm: snowmint", "npm: snowmint-wasm"]


def install(npm, index):
    step(f"Users install it in empty folders, with only {', '.join(users.ON_PATH)} on PATH.")
    for install_and_use in users.EVERYONE:
        with tempfile.TemporaryDirectory() as folder:
            note(": ".join(install_and_use(users.User(Path(folder), npm, index))))


def build_crates():
    step("`cargo publish --dry-run` builds each crate from its packaged files.")
    # The workspace's other crates are marked as never published.
    subprocess.run(["cargo", "publish", "--dry-run", "--locked", "--workspace", "--quiet"], cwd=REPO, check=True)
    note("They build.")


if __name__ == "__main__":
    with running(NpmRegistry) as npm, running(PythonIndex) as index:
        step(f"Rehearsing snowmint {VERSION}, with {npm.kind} at {npm.url} and {index.kind} at {index.url}")
        release(npm, index)
        install(npm, index)
    build_crates()
    step("The rehearsal passed. It did not try trusted publishing, or any public registry's own checks.")
