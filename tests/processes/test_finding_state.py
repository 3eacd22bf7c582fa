"""Every process must arrive at the same state, whatever it was told and whenever."""

import sys

import pytest
from harness import children
from harness.minter import NATIVE
from harness.prerequisites import tool
from harness.system_clock import SystemClock
from snowmint import IdGenerator, SnowmintError

GENERATOR = "new (require('snowmint').IdGenerator)('standard', { worker: 1 }"


def node(source, *arguments):
    return children.run([tool("node"), "--eval", source, *arguments])


def has_state(folder):
    return any(folder.glob("snowmint/*.state"))


@pytest.mark.parametrize("path", ["state", "./state", "~/state"])
def test_a_relative_state_dir_is_refused(path):
    with pytest.raises(SnowmintError, match="absolute") as caught:
        IdGenerator("standard", {"worker": 1}, state_dir=path)
    assert caught.value.code == "invalid_option"


def test_python_reads_the_variable_at_first_use(monkeypatch, state_dir, tmp_path):
    ids = IdGenerator("standard", {"worker": 1})
    monkeypatch.setenv("SNOWMINT_STATE_DIR", str(tmp_path / "later"))
    ids.next()
    assert has_state(tmp_path / "later") and not has_state(state_dir)


def test_node_reads_the_variable_at_first_use_as_a_worker_thread_sees_it(state_dir, tmp_path):
    body = f"const ids = {GENERATOR}); process.env.SNOWMINT_STATE_DIR = '{tmp_path}/later'; ids.next();"
    node("new (require('node:worker_threads').Worker)(process.argv[1], { eval: true })", body)
    assert has_state(tmp_path / "later") and not has_state(state_dir)


def test_process_state_refuses_in_a_thread_of_a_cluster_worker(tmp_path):
    program = tmp_path / "cluster.cjs"
    program.write_text(f"""
        const cluster = require("node:cluster"), threads = require("node:worker_threads");
        if (!threads.isMainThread) {{
          try {{ {GENERATOR}, {{ state: "process" }}).next(); }} catch (error) {{ console.log(error.code); }}
        }} else if (cluster.isPrimary) cluster.fork();
        else new threads.Worker(__filename).on("exit", () => process.disconnect());
    """)
    assert children.run(children.program(program)).split() == ["state_unavailable"]


@pytest.mark.parametrize("package", NATIVE)
@pytest.mark.parametrize("state", ["host", "process"])
def test_a_first_call_refused_for_a_wild_clock_leaves_nothing_behind(start_minter, tmp_path, package, state):
    clock = SystemClock(tmp_path)
    minter = start_minter(package, env=clock.env, state=state)
    clock.run_at_offset(80 * 366 * 86_400_000)
    assert minter.refusal().code == "layout_expired"
    clock.run_at_offset(0)
    assert len(minter.take(1)) == 1


def test_a_folder_for_each_test_does_not_use_up_the_descriptors(tmp_path):
    source = """if True:
        import resource, sys, snowmint
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
        for test in range(40):
            print(snowmint.IdGenerator("standard", {"worker": 1}, state_dir=f"{sys.argv[1]}/{test}").next())
    """
    assert len(children.run([sys.executable, "-c", source, tmp_path]).split()) == 40
