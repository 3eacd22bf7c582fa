"""Copies of a process that nothing tells apart: those restored from one snapshot."""

import json
import sys
from pathlib import Path

import pytest
from harness import children
from harness.children import NPM_NAMES
from harness.prerequisites import tool
from harness.system_clock import SystemClock

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture
def restored_twice(tmp_path):
    """Run `restored.py` under a clock that stands still, so that each copy resumes at the very time of the snapshot."""
    clock = SystemClock(tmp_path)
    clock.freeze(1_800_000_000_000)

    def run(function, before, *, calls_after_restore=False):
        command = children.program(PROGRAMS / "restored.py", function, before, calls_after_restore)
        return json.loads(children.run(command, env=clock.env))

    return run


def shared_ends(copies, length):
    first, second = ({text[-length:] for text in made} for made in copies)
    assert len(first) == len(second) == 300
    return first & second


@pytest.mark.parametrize("before", [2, 1_000])
@pytest.mark.parametrize("function", ["uuid4", "uuid4_string", "uuid7", "uuid1", "uuid6"])
def test_two_restored_copies_share_no_random_bytes(restored_twice, function, before):
    # Version 7 ends in four random bytes after its counter, and the others in six.
    shared = shared_ends(restored_twice(function, before), 8 if function == "uuid7" else 12)
    assert len(shared) <= (function == "uuid7")


@pytest.mark.parametrize("function", ["ulid", "ulid:2026-01-01", "typeid", "nanoid"])
def test_two_restored_copies_share_no_text_ids_even_apart_from_their_time(restored_twice, function):
    assert shared_ends(restored_twice(function, 1_000), 16) == set()


def test_object_ids_start_afresh_only_in_copies_that_are_told(restored_twice):
    assert len(shared_ends(restored_twice("object_id", 1), 16)) == 300
    assert shared_ends(restored_twice("object_id", 1, calls_after_restore=True), 16) == set()


@pytest.mark.parametrize("package", NPM_NAMES.values())
def test_after_restore_gives_object_ids_a_new_random_part_in_javascript(package):
    source = f"""
        const {{ afterRestore, objectId }} = require("{package}");
        console.log(objectId(), objectId(), (afterRestore(), objectId()));
    """
    first, second, restored = (text[8:18] for text in children.run([tool("node"), "--eval", source]).split())
    assert first == second != restored


def test_after_restore_keeps_host_state_and_refuses_state_that_was_copied():
    source = """if True:
        from snowmint import *
        host, memory = (IdGenerator("standard", {"worker": 1}, state=state) for state in ("host", "process"))
        backfill, before = Backfill("standard", {"worker": 2}), host.next()
        memory.next()
        after_restore()
        print(host.next() > before)
        for call in (memory.next, lambda: backfill.next("2026-02-01")):
            try:
                call()
            except SnowmintError as error:
                print(error.code)
    """
    assert children.run([sys.executable, "-c", source]).split() == ["True", "state_unavailable", "state_unavailable"]
