"""Public names are permanent. UPDATE_API=1 adds new ones to the snapshot, and never drops any."""

import os
import re
from pathlib import Path

import pytest
from api import crate, surface
from harness.places import REPO

SNAPSHOT = Path(__file__).with_name("snapshot.txt")


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SNOWMINT_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        return surface.everything()


@pytest.fixture(scope="module")
def recorded(current):
    lines = set(SNAPSHOT.read_text().splitlines())
    if os.environ.get("UPDATE_API"):
        lines |= current
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)))
    return lines


def test_nothing_public_has_been_removed_or_changed(current, recorded):
    assert sorted(recorded - current) == []


def test_nothing_has_become_public_by_accident(current, recorded):
    assert sorted(current - recorded) == [], "if these are meant, run the test with UPDATE_API=1"


@pytest.mark.parametrize(("part", "page"), [("python", "python.md"), ("node", "node.md")])
def test_the_reference_mentions_every_name(recorded, part, page):
    words = set(re.findall(r"\w+", (REPO / "docs" / page).read_text()))
    lines = [line.removeprefix(f"{part}: ") for line in recorded if line.startswith(part) and "type " not in line]
    names = {re.findall(r"\w+", re.split(r" =|\)", line)[0])[-1] for line in lines}
    assert sorted(name for name in names - words if not name.startswith("_") and not name.endswith("_string")) == []


def test_every_rust_type_has_an_example_and_can_be_debugged():
    types = {name: page for (kind, name), page in crate.pages().items() if kind in {"struct", "enum"}}
    introductions = {
        name: re.split(r'id="(?:fields|variants|(?:trait-)?implementations)"', page)[0] for name, page in types.items()
    }
    assert "IdGenerator" in types
    assert [name for name, text in introductions.items() if "rust-example-rendered" not in text] == []
    assert [name for name, page in types.items() if f"impl-Debug-for-{name}" not in page] == []
