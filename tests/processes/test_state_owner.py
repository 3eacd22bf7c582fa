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


def test_what_root_makes_is_open_to_a_group_that_may_write_the_folder(folder):
    os.chown(folder, 0, -1)
    folder.chmod(0o2775)
    assert int(as_root(folder)) < int(as_nobody(folder))


def test_a_worker_that_dropped_its_privileges_goes_on_until_the_file_is_deleted(folder):
    source = """if True:
        import glob, os, sys, time, snowmint, snowmint._errors
        ids = snowmint.IdGenerator("standard", {"worker": 1})
        ids.next()
        os.seteuid(65534)
        time.sleep(0.05)
        print(ids.next() > 0)
        os.seteuid(0)
        os.remove(*glob.glob(f"{sys.argv[1]}/snowmint/*.state"))
        os.seteuid(65534)
        time.sleep(0.05)
        try:
            ids.next()
        except snowmint.SnowmintError as error:
            print(error.code)
    """
    os.chown(folder, 0, 0)
    output = children.run([sys.executable, "-c", source, folder], env={"SNOWMINT_STATE_DIR": str(folder)})
    assert output.split() == ["True", "state_unavailable"]


@pytest.mark.parametrize(("pattern", "mode"), [("snowmint", "0700"), ("snowmint/*.state", "0600")])
def test_a_refusal_names_the_owner_and_the_mode(folder, pattern, mode):
    as_root(folder)
    [path] = folder.glob(pattern)
    os.chown(path, 0, 0)
    refusal = as_nobody(folder)
    assert refusal.startswith("state_unavailable")
    assert f"{path} has the owner root and the mode {mode}, and this process runs as nobody" in refusal
