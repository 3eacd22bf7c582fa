"""The Rust crate in a new project. It comes from git, so this builds the last commit, not the working tree."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import children
from harness.minter import NATIVE
from harness.places import REPO
from harness.prerequisites import tool

PATIENCE_S = 900


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crate")
    # With `false` for a C compiler, any dependency that needs one fails to build.
    env = {**os.environ, "CC": "false", "CARGO_TARGET_DIR": str(folder / "target")}

    def cargo(*words):
        subprocess.run([tool("cargo"), "--quiet", *words], cwd=folder, env=env, check=True, timeout=PATIENCE_S)

    cargo("init", "--name=shop", "--vcs=none")
    shutil.copy(Path(__file__).with_name("programs") / "crate" / "main.rs", folder / "src")
    cargo("add", "snowmint", "--git", REPO.as_uri())
    cargo("build")
    return folder / "target" / "debug" / "shop"


def test_it_builds_with_no_c_compiler_and_shares_a_worker_with_python_and_node(program, start_minter):
    minters, runs = [start_minter(package) for package in NATIVE], []
    with children.started([program]) as rust:
        for _ in range(5):
            for minter in minters:
                minter.request(50_000)
            print("more", file=rust.stdin, flush=True)
            runs += [json.loads(rust.stdout.readline()), *(minter.collect() for minter in minters)]
    assert len({id for run in runs for id in run}) == 750_000


def test_a_store_whose_feature_is_off_says_so(program):
    assert "no driver for redis://; turn on its cargo feature" in children.run([program], stdin="")
