"""TypeScript finds the types of both npm packages under each of its ways to resolve a module."""

import shutil
from pathlib import Path

import pytest
from harness import children
from harness.places import NODE_MODULES
from harness.prerequisites import tool
from harness.typescript import TOOLS
from packages.installing import PROGRAMS, from_npm

RESOLUTIONS = {
    "node10": (["ts"], "--module commonjs --moduleResolution node10"),
    "node16": (["cts", "mts"], "--module node16"),
    "nodenext": (["cts", "mts"], "--module nodenext"),
    "nodenext in a browser": (["cts", "mts"], "--module nodenext --customConditions browser"),
    "bundler": (["ts"], "--module esnext --moduleResolution bundler"),
    "bundler in a browser": (["ts"], "--module esnext --moduleResolution bundler --customConditions browser"),
}


@pytest.mark.parametrize("resolution", RESOLUTIONS)
def test_right_uses_compile_and_wrong_ones_do_not(resolution: str, tmp_path: Path) -> None:
    suffixes, flags = RESOLUTIONS[resolution]
    for package in children.NPM_NAMES.values():
        shutil.copytree(NODE_MODULES / package, tmp_path / "node_modules" / package)
    files = [shutil.copy(PROGRAMS / "typed.ts", tmp_path / f"typed.{suffix}") for suffix in suffixes]
    # The project's own TypeScript no longer has node10, and the one that attw depends on does.
    tsc = [tool("node"), from_npm("typescript/bin/tsc")] if resolution == "node10" else [TOOLS / ".bin" / "tsc"]
    strictly = ["--strict", "--noEmit", "--target", "es2022", "--lib", "esnext,dom"]
    assert children.run([*tsc, *strictly, *flags.split(), *files], cwd=tmp_path) == ""
