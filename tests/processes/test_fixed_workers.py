"""A fixed worker that is likely to be another host's too goes on working, and is warned of once."""

import os
import pwd
import sys

import pytest
from harness import children
from harness.mounts import after_mounting
from harness.prerequisites import tool

HOME = pwd.getpwuid(os.geteuid()).pw_dir
LAYER = 'mount -t overlay -o "lowerdir=$1,upperdir=$2/upper,workdir=$2/work" overlay "$1"'
VOLUME = 'mkdir -p "$1/.local/state" && mount -t tmpfs -o mode=700 tmpfs "$1/.local/state"'
NO_FOLDER = {"SNOWMINT_STATE_DIR": ""}
WAYS = ["python", "python async", "node", "node async", "command"]


def python(source):
    return [sys.executable, "-W", "always", "-c", f"import asyncio; from snowmint import *; {source}"]


def node(source):
    return [tool("node"), "--eval", f"const {{ IdGenerator, hostOrdinal }} = require('snowmint'); {source}"]


def issuing(way):
    """A command that takes IDs of two ID spaces, if it can."""
    each = {
        "python": lambda layout: f"IdGenerator('{layout}', {{'worker': 1}}).next();",
        "python async": lambda layout: f"asyncio.run(IdGenerator('{layout}', {{'worker': 1}}).next_async());",
        "node": lambda layout: f"new IdGenerator('{layout}', {{ worker: 1 }}).next();",
        "node async": lambda layout: f"new IdGenerator('{layout}', {{ worker: 1 }}).nextAsync();",
    }
    if way == "command":
        return [sys.executable, "-m", "snowmint", "generate", "standard", "--field", "worker=1", "-n", 10_000]
    return (python if "python" in way else node)(each[way]("standard") + each[way]("leaf"))


@pytest.fixture
def in_container(tmp_path):
    """Make a command prefix that puts the account's home on an overlay, which takes every change."""
    for name in ("upper", "work"):
        (tmp_path / name).mkdir()
    return lambda *more: after_mounting(" && ".join([LAYER, *more]), HOME, tmp_path)


@pytest.mark.parametrize("way", WAYS)
def test_the_default_folder_on_a_containers_layer_gets_one_warning_with_the_way_out(in_container, way):
    [warning] = children.warnings_of([*in_container(), *issuing(way)], env=NO_FOLDER)
    assert "container" in warning and "Lease" in warning and "SNOWMINT_STATE_DIR" in warning


def test_a_volume_or_a_chosen_folder_gets_none(in_container):
    assert children.warnings_of([*in_container(VOLUME), *issuing("python")], env=NO_FOLDER) == []
    chosen = {"SNOWMINT_STATE_DIR": f"{HOME}/chosen"}
    assert children.warnings_of([*in_container(), *issuing("python")], env=chosen) == []


@pytest.mark.parametrize(
    ("name", "ordinal", "count"),
    [
        ("gke-prod-pool-8a3b2c1d-0417", 417, 1),
        ("ubuntu-nyc1-01", 1, 1),
        ("web-01", 1, 1),
        ("web-0", 0, 0),
        ("web-10", 10, 0),
    ],
)
def test_an_ordinal_with_a_leading_zero_is_taken_with_one_warning(name, ordinal, count):
    for command in [
        python(f"assert [host_ordinal('{name}') for _ in range(2)] == [{ordinal}] * 2"),
        node(f"hostOrdinal('{name}'); require('node:assert').equal(hostOrdinal('{name}'), {ordinal})"),
    ]:
        assert [name in warning for warning in children.warnings_of(command)] == [True] * count
