"""The tools that judge a package's manifest and types, and the release workflow."""

import sys
from pathlib import Path

import pytest
from harness import children
from harness.places import DIST, REPO
from harness.prerequisites import tool
from packages.installing import VERSION, from_conda, from_npm


@pytest.mark.parametrize("name", [*children.NPM_NAMES.values(), "registry/snowmint"])
def test_publint_finds_nothing(name):
    children.run([tool("node"), from_npm(".bin/publint"), "run", "--strict", DIST / f"{name}-{VERSION}.tgz"])


@pytest.mark.parametrize("name", children.NPM_NAMES.values())
def test_the_types_resolve_in_every_module_mode(name):
    children.run([tool("node"), from_npm(".bin/attw"), "--no-definitely-typed", DIST / f"{name}-{VERSION}.tgz"])


def test_the_python_types_match_the_installed_wheel(tmp_path):
    allowed = Path(__file__).with_name("stubtest-allowed.txt")
    options = ["--allowlist", allowed, "--mypy-config-file", REPO / "pyproject.toml"]
    children.run([sys.executable, "-m", "mypy.stubtest", *options, "snowmint"], cwd=tmp_path)


def test_actionlint_finds_nothing():
    children.run([from_conda("actionlint", "1.7.12") / "actionlint", *(REPO / ".github" / "workflows").iterdir()])


def test_zizmor_finds_nothing():
    children.run([Path(sys.executable).with_name("zizmor"), "--offline", "--strict-collection", REPO / ".github"])
