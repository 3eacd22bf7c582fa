"""A command that root runs must not lock an application out of its own state."""

import os
import pwd
import sys
import tempfile
from pathlib import Path

import pytest
from harness import children
from harness.prerequisites import missing

AS_NOBODY = """
import os, pwd, snowmint, snowmint._errors
nobody = pwd.getpwnam("nobody")
os.setgroups([]); os.setgid(nobody.pw_gid); os.setuid(nobody.pw_uid)
try:
    print(snowmint.IdGenerator("standard", {"worker": 1}).next())
except snowmint.SnowmintError as error:
    print(error.code, error)
"""


@pytest.fixture
def folder():
    """A folder of the account nobody, outside pytest's own, which that account can't enter."""
    if os.geteuid() != 0:
        missing("root")
    with tempfile.TemporaryDirectory() as path:
        os.chown(path, *pwd.getpwnam("nobody")[2:4])
        yield Path(path)


def as_root(folder):
    command = [sys.executable, "-m", "snowmint", "generate", "standard", "--field", "worker=1"]
    return children.run(command, env={"SNOWMINT_STATE_DIR": str(folder)})


def as_nobody(folder):
    return children.run([sys.executable, "-c", AS_NOBODY], env={"SNOWMINT_STATE_DIR": str(folder)})


@pytest.mark.parametrize("below", ["", "not/made/yet"])
def test_what_root_makes_takes_the_folders_owner(folder, below):
    assert int(as_root(folder / below)) < int(as_nobody(folder / below))
    assert {path.owner() for path in folder.rglob("*")} == {"nobody"}


@pytest.mark.parametrize(("pattern", "mode"), [("snowmint", "0700"), ("snowmint/*.state", "0600")])
def test_a_refusal_names_the_owner_and_the_mode(folder, pattern, mode):
    as_root(folder)
    [path] = folder.glob(pattern)
    os.chown(path, 0, 0)
    refusal = as_nobody(folder)
    assert refusal.startswith("state_unavailable")
    assert f"{path} has the owner root and the mode {mode}, and this process runs as nobody" in refusal
