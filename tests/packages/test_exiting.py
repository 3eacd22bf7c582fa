"""Python exits cleanly, whichever call a daemon thread is in."""

import json
from pathlib import Path

import pytest
from harness import children

PROGRAM = Path(__file__).with_name("programs") / "exiting.py"


@pytest.mark.parametrize("way", ["loop", "argument", "function", "collection"])
def test_exit_is_clean_with_a_daemon_thread_in_any_call(way):
    statuses = json.loads(children.run(children.program(PROGRAM, way)))
    assert len(statuses) > 50
    assert {name: status for name, status in statuses.items() if status != 0} == {}
