"""Fixtures for every test: a state folder of its own, and child processes that end with it."""

import contextlib

import pytest
from harness import children, system_clock
from harness.minter import Minter
from harness.places import APPLICATION_MODULES, NODE_MODULES


@pytest.fixture(autouse=True)
def state_dir(tmp_path, monkeypatch):
    """Keep this test and its children away from the account's state folder."""
    folder = tmp_path / "state"
    folder.mkdir()
    monkeypatch.setenv("SNOWMINT_STATE_DIR", str(folder))
    return folder


@pytest.fixture
def npm_folder(tmp_path):
    """An empty folder whose scripts can import both npm packages, and those of tests/integrations/typescript."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "node_modules").symlink_to(APPLICATION_MODULES)
    return folder


@pytest.fixture
def start_minter(tmp_path):
    """Start `Minter`s, which are killed when the test ends."""
    with contextlib.ExitStack() as stack:

        def start(package, layout="standard", fields=None, *, env=None, prefix=(), **options):
            command = Minter.command(package, layout, {"worker": 1} if fields is None else fields, options)
            process = stack.enter_context(children.started([*prefix, *command], env=env))
            stack.callback(system_clock.remove_leftovers, process.pid)
            return Minter(process, tmp_path)

        yield start
