"""Installs that compile Rust. Those from git build the last commit, not the working tree."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from harness import children
from harness.places import DIST, REPO
from harness.prerequisites import tool
from packages import installing
from packages.installing import ISOLATED, PROGRAMS, RUNTIME_TOOLS, VERSION, from_conda, from_npm

GIT_URL = f"git+{REPO.as_uri()}"
# Enough for a build that finds nothing to reuse.
PATIENCE_S = 1800


def link_if_large(source, destination):
    """Compilers replace their libraries, but Cargo rewrites its small records in place, so those need copies."""
    (os.link if os.path.getsize(source) > 100_000 else shutil.copy2)(source, destination)


@pytest.fixture(scope="module")
def build():
    """Run an installer whose Cargo starts from the dependencies compiled in the checkout.

    It can't have target/ itself. Cargo takes a clone's crates for the checkout's, and would go on using what the clone
    had built, an xtask that works on the clone's folder included.
    """
    ours = shutil.ignore_patterns("*snowmint*", "*xtask*", "incremental", "examples", ".cargo-*")
    with tempfile.TemporaryDirectory(prefix="from-source-", dir=REPO / "target") as target:
        for profile in ["debug", "release", "wasm", "wasm32-unknown-unknown/wasm"]:
            shutil.copytree(REPO / "target" / profile, Path(target, profile), ignore=ours, copy_function=link_if_large)
        # Cargo runs this for the workspace's crates alone, so the dependencies stay as they were compiled.
        # wasm is left optimised, since wasm-opt would have far more to do otherwise.
        unoptimised = Path(target, "unoptimised")
        unoptimised.write_text('#!/bin/sh\ncase "$*" in *wasm32*) exec "$@" ;; esac\nexec "$@" -C opt-level=0\n')
        unoptimised.chmod(0o755)
        env = {**os.environ, **ISOLATED, "CARGO_TARGET_DIR": target, "RUSTC_WORKSPACE_WRAPPER": str(unoptimised)}
        yield lambda command, folder: subprocess.run(command, cwd=folder, env=env, check=True, timeout=PATIENCE_S)


@pytest.mark.parametrize("source", [DIST / f"snowmint-{VERSION}.tar.gz", GIT_URL], ids=["sdist", "git"])
def test_pip_builds_and_installs(source, build, tmp_path_factory):
    # pyo3 is compiled again for each new path of the interpreter.
    venv = tmp_path_factory.getbasetemp() / "from-source"
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python"]
    build([*pip, "install", "--verbose", "--no-cache-dir", source], venv)
    installing.assert_works_in_python(venv)


def npm_command(version):
    if version == "10":
        return [tool("node"), from_npm("npm/bin/npm-cli.js", RUNTIME_TOOLS)]
    if version == "12":
        node = from_conda("nodejs", "26.10.0") / "node"
        return [node, from_npm("npm12/bin/npm-cli.js", RUNTIME_TOOLS), "--allow-git=root"]
    return [tool("npm")]


@pytest.mark.parametrize("npm", ["on PATH", "10", "12"])
def test_npm_builds_and_installs_from_git(npm, build, tmp_path):
    (tmp_path / "package.json").write_text('{"private": true}')
    build([*npm_command(npm), "install", "--no-audit", "--no-fund", GIT_URL], tmp_path)
    installing.assert_works_in_javascript(tmp_path)
    program = 'typeof require("snowmint/testing").followClock'
    assert subprocess.check_output([tool("node"), "--print", program], cwd=tmp_path, text=True) == "function\n"
    assert (
        children.run([tool("node"), "-C", "browser", shutil.copy(PROGRAMS / "which.mjs", tmp_path)], cwd=tmp_path)
        == "wasm wasm\n"
    )
