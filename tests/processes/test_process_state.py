"""state="process" needs no folder, and refuses to issue wherever a copy of it could be issuing too."""

import shutil
from pathlib import Path

import pytest
from harness import children, issued
from harness.minter import NATIVE
from harness.places import NODE_MODULES
from harness.prerequisites import tool

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("package", NATIVE)
def test_process_state_touches_no_folder(start_minter, state_dir, package):
    issued.assert_increasing(start_minter(package, state="process").take(10_000))
    assert list(state_dir.iterdir()) == []


@pytest.mark.parametrize("fork", ["os", "libc"])
def test_process_state_refuses_in_a_forked_child_and_goes_on_in_the_parent(tmp_path, fork):
    refusals = children.run(children.program(PROGRAMS / "forks.py", tmp_path, fork, 10, "process"))
    assert refusals.split() == ["state_unavailable"] * 4
    issued.assert_distinct_and_each_increasing(issued.read_all(tmp_path), 2)


def test_process_state_refuses_in_a_cluster_worker_and_goes_on_in_the_primary(tmp_path):
    refusals = children.run(children.program(PROGRAMS / "workers.cjs", tmp_path, "cluster", "process"))
    assert refusals.split() == ["state_unavailable"] * 4
    issued.assert_distinct_and_each_increasing(issued.read_all(tmp_path), 100_000)


@pytest.mark.parametrize("package", NATIVE)
def test_a_restart_with_process_state_skips_the_ticks_that_may_have_been_borrowed(start_minter, package):
    layout = "time:41,worker:10,sequence:2;tick=1ms;epoch=2026-01-01"
    first, second = (start_minter(package, layout, state="process", borrow_ms=200) for _ in range(2))
    before = first.take(400, "batch")
    first.kill()
    issued.assert_increasing(before, second.take(400, "batch"))


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
@pytest.mark.parametrize("first_use", ["at import", "in the task"])
def test_process_state_refuses_in_a_pools_worker_until_the_option_is_dropped(method, first_use):
    def outcome(state):
        return children.run(children.program(PROGRAMS / "spawned.py", method, first_use, state)).strip()

    assert outcome("process") == "state_unavailable"
    assert outcome("host").isdigit()


@pytest.mark.parametrize("where", ["in this thread", "in a worker thread"])
def test_process_state_refuses_in_a_second_copy_of_the_npm_package_until_the_option_is_dropped(tmp_path, where):
    copy = shutil.copytree(NODE_MODULES / "snowmint", tmp_path / "copy")
    source = """
        function issue(name, state) {
          try {
            console.log(typeof new (require(name).IdGenerator)("standard", { worker: 1 }, { state }).next());
          } catch (error) {
            console.log(error.code);
          }
        }
        const [where, name, state] = process.argv.slice(1);
        issue("snowmint", state);
        if (where === "in this thread") issue(name, state);
        else new (require("node:worker_threads").Worker)(`(${issue})("${name}", "${state}")`, { eval: true });
    """

    def outcomes(name, state):
        return children.run([tool("node"), "--eval", source, where, name, state]).split()

    assert outcomes("snowmint", "process") == outcomes(copy, "host") == ["bigint", "bigint"]
    assert outcomes(copy, "process") == ["bigint", "state_unavailable"]


@pytest.mark.parametrize(
    "names",
    [["snowmint", "snowmint-wasm"], ["snowmint-wasm", "snowmint"], ["snowmint-wasm", "./copy"]],
    ids=" then ".join,
)
def test_process_state_refuses_in_a_second_copy_when_one_is_wasm(tmp_path, names):
    shutil.copytree(NODE_MODULES / "snowmint-wasm", tmp_path / "copy")
    source = """
        for (const name of [...process.argv.slice(1), process.argv[1]]) {
          try {
            console.log(typeof new (require(name).IdGenerator)("standard", { worker: 1 }, { state: "process" }).next());
          } catch (error) {
            console.log(error.code);
          }
        }
    """
    outcomes = children.run([tool("node"), "--eval", source, *names], cwd=tmp_path)
    assert outcomes.split() == ["bigint", "state_unavailable", "bigint"]


def test_process_state_refuses_in_a_thread_of_a_cluster_worker():
    assert children.run(children.program(PROGRAMS / "cluster_thread.cjs")) == "state_unavailable\n"
