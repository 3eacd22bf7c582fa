"""A process that ends normally gives its lease back, and never another's."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import children
from harness.fleet import FOREVER_MS, command_line
from harness.prerequisites import tool
from stores.lifetimes import assert_all_released, holders, open_namespace, records

PROGRAMS = Path(__file__).with_name("programs")


def python(source):
    start = """import atexit, os, signal, sys, threading
from snowmint import IdGenerator, Lease
url = os.environ["SNOWMINT_WORKER"]
ids = IdGenerator("standard", {"worker": url})
"""
    return [sys.executable, "-c", start + source]


def node(source):
    start = """
    const { IdGenerator, Lease } = require("snowmint");
    const url = process.env.SNOWMINT_WORKER;
    const ids = new IdGenerator("standard", { worker: url });
    """
    return [tool("node"), "--eval", start + source]


BUSY_THREAD = """
def issue():
    while True:
        ids.next()
ids.next()
threading.Thread(target=issue, daemon=True).start()
"""
AFTER_A_MOCK = """
import os, unittest.mock, snowmint
make = lambda: snowmint.IdGenerator("standard", {"worker": os.environ["SNOWMINT_WORKER"]})
with unittest.mock.patch("os._exit") as stand_in:
    make()
    assert os._exit is stand_in
make().next()
os._exit(0)
"""
# Each has the exit status that it must keep.
ENDINGS = {
    "python-end": (python("ids.next()"), 0),
    "python-dropped": (python("IdGenerator('standard', {'worker': Lease(url)}).next(); os._exit(0)"), 0),
    "python-sys-exit": (python("ids.next(); sys.exit(3)"), 3),
    "python-os-exit": (python("ids.next(); os._exit(status=3)"), 3),
    "python-exception": (python("ids.next(); 1 / 0"), 1),
    "python-interrupt": (python("ids.next(); raise KeyboardInterrupt"), -signal.SIGINT),
    "python-own-sigterm": (python("ids.next(); signal.raise_signal(signal.SIGTERM)"), -signal.SIGTERM),
    "python-exit-handler": (python("atexit.register(ids.next)"), 0),
    "python-daemon-thread": (python(BUSY_THREAD + "os._exit(0)"), 0),
    "python-after-a-mock": ([sys.executable, "-c", AFTER_A_MOCK], 0),
    "node-end": (node("ids.next()"), 0),
    "node-lease-object": (node("new IdGenerator('standard', { worker: new Lease(url) }).next()"), 0),
    "node-exit": (node("ids.next(); process.exit(3)"), 3),
    "node-exception": (node("ids.next(); throw new Error()"), 1),
}


@pytest.fixture
def fleet(fleet_on):
    return fleet_on("redis")


@pytest.fixture
def env(fleet):
    return open_namespace(fleet)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_process_that_ends_gives_its_worker_back(fleet, env, ending):
    command, status = ENDINGS[ending]
    with children.started(command, env=env) as process:
        assert process.wait(children.PATIENCE_S) == status
    assert_all_released(fleet)


def test_the_command_gives_its_worker_back(fleet, env):
    children.run(command_line("generate", "standard", "--field", f"worker={env['SNOWMINT_WORKER']}"))
    assert_all_released(fleet)


def assert_only_it_holds_a_worker_until_it_ends(fleet, process):
    fleet.wait_until(lambda: holders(fleet) == [process.pid])
    process.stdin.close()
    assert process.wait(children.PATIENCE_S) == 0
    assert_all_released(fleet)


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pools_children_give_back_their_own_workers(fleet, env, method):
    with children.started(children.program(PROGRAMS / "pooled.py", method), env=env) as process:
        assert len(set(process.stdout.readline().split())) == 6
        assert_only_it_holds_a_worker_until_it_ends(fleet, process)


@pytest.mark.parametrize("ending", ["sys.exit()", "os._exit(0)", "ids.next(); sys.exit()"])
def test_a_forked_child_leaves_its_parents_lease_alone(fleet, env, ending):
    source = f"ids.next()\nif os.fork() == 0: {ending}\nprint(os.wait()[1], flush=True); sys.stdin.read()"
    with children.started(python(source), env=env) as process:
        assert process.stdout.readline() == "0\n"
        assert_only_it_holds_a_worker_until_it_ends(fleet, process)


@pytest.mark.parametrize("ending", ["", "process.exit()"])
def test_a_worker_thread_that_ends_leaves_the_other_threads_lease_alone(fleet, env, ending):
    source = f"""
    ids.next();
    const source = `new (require("snowmint").IdGenerator)("standard", {{ worker: "${{url}}" }}).next(); {ending}`;
    new (require("node:worker_threads").Worker)(source, {{ eval: true }}).on("exit", console.log);
    process.stdin.resume();
    """
    with children.started(node(source), env=env) as process:
        assert process.stdout.readline() == "0\n"
        assert len(records(fleet)) == 2
        assert_only_it_holds_a_worker_until_it_ends(fleet, process)


def test_the_wrapped_functions_can_be_pickled_and_a_handled_signal_releases_nothing(fleet, env):
    source = """
import pickle
assert pickle.loads(pickle.dumps([os._exit, signal.raise_signal])) == [os._exit, signal.raise_signal]
ids.next()
signal.signal(signal.SIGTERM, lambda *_: print("handled", flush=True))
signal.raise_signal(signal.SIGTERM)
sys.stdin.read()
"""
    with children.started(python(source), env=env) as process:
        assert process.stdout.readline() == "handled\n"
        assert_only_it_holds_a_worker_until_it_ends(fleet, process)


def test_a_silent_store_holds_the_end_up_once_however_many_leases_there_are(fleet, env):
    # Two seconds for each would outlast the test's patience, as would one wait for the store's timeout.
    source = f"""
kept = [IdGenerator("standard", {{"worker": Lease(url, timeout_ms={FOREVER_MS})}}) for _ in range(70)]
print(len({{generator.next() for generator in kept}}), flush=True)
sys.stdin.read()
"""
    with children.started(python(source), env=env, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == "70\n"
        fleet.server.pause()
        assert process.communicate(timeout=children.PATIENCE_S) == ("", "")
        assert process.returncode == 0
