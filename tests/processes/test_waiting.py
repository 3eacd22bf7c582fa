"""A call that waits for the next tick leaves the rest of the program running. Each wait here would last an hour."""

from pathlib import Path

import pytest
from harness import children

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("method", ["next", "next_string", "batch", "batch_array"])
def test_a_python_wait_lets_other_threads_run_and_answers_ctrl_c(method):
    output = children.run(children.program(PROGRAMS / "interrupted.py", method))
    assert output.splitlines() == ["another thread ran", "interrupted"]


@pytest.mark.parametrize("method", ["next", "batch"])
@pytest.mark.parametrize("package", ["python", "node", "wasm"])
def test_an_async_wait_leaves_the_event_loop_free(package, method):
    output = children.run(children.twin(PROGRAMS / "awaiting", package, method))
    assert output.splitlines() == ["timers ran while it waited"]
