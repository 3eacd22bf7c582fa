"""One worker ID is safe across a host: threads, forks, servers, languages and restarts share one sequence."""

import socket
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from harness import children, issued
from harness.minter import NATIVE, take_together

PROGRAMS = Path(__file__).with_name("programs")


def test_four_python_forks_and_two_node_processes_issue_ten_million_distinct_ids(start_minter, tmp_path):
    nodes = [start_minter("node") for _ in range(2)]
    for node in nodes:
        node.request(2_000_000)
    children.run(children.program(PROGRAMS / "forks.py", tmp_path, "os", 1_500_000))
    runs = [*(node.collect() for node in nodes), *issued.read_all(tmp_path)]
    assert len(runs) == 7
    issued.assert_distinct_and_each_increasing(runs, 10_000_000 + 2)


def test_children_of_a_raw_fork_repeat_nothing(tmp_path):
    children.run(children.program(PROGRAMS / "forks.py", tmp_path, "libc", 50_000))
    issued.assert_distinct_and_each_increasing(issued.read_all(tmp_path), 4 * 50_000 + 2)


@pytest.mark.parametrize("flags", [[], ["--preload"]], ids=["plain", "preload"])
def test_four_gunicorn_workers_repeat_nothing(tmp_path, flags):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "gunicorn", "--workers=4", f"--bind=fd://{listener.fileno()}", *flags]
        command += ["--no-control-socket", f"--pythonpath={PROGRAMS}", "web_app:application"]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"

        def fetch(_):
            with direct.open(url, timeout=children.PATIENCE_S) as response:
                return np.frombuffer(response.read(), dtype=np.int64)

        with children.started(command, cwd=tmp_path, pass_fds=[listener.fileno()]), ThreadPoolExecutor(4) as pool:
            runs = list(pool.map(fetch, range(4)))
    issued.assert_distinct_and_each_increasing(runs, 4 * 50_000)


@pytest.mark.parametrize(("kind", "state"), [("cluster", "host"), ("threads", "host"), ("threads", "process")])
def test_four_node_workers_repeat_nothing(tmp_path, kind, state):
    assert children.run(children.program(PROGRAMS / "workers.cjs", tmp_path, kind, state)) == ""
    issued.assert_distinct_and_each_increasing(issued.read_all(tmp_path), 5 * 100_000)


@pytest.mark.parametrize("state", ["host", "process"])
@pytest.mark.parametrize("generators", ["one", "one_each"])
def test_sixteen_threads_making_their_first_call_together_repeat_nothing(tmp_path, generators, state):
    children.run(children.program(PROGRAMS / "threads.py", tmp_path, generators, state))
    issued.assert_distinct_and_each_increasing(issued.read_all(tmp_path), 16 * 5_000)


def test_processes_racing_to_create_the_state_end_up_sharing_one_file(start_minter, state_dir):
    minters = [start_minter(package) for package in NATIVE * 4]
    issued.assert_distinct_and_each_increasing(take_together(minters, 20_000), 8 * 20_000)
    assert len(list(state_dir.glob("snowmint/*.state"))) == 1


@pytest.mark.parametrize(
    ("package", "state"), [("wasm", "process"), *((name, state) for name in NATIVE for state in ("host", "process"))]
)
def test_a_new_generator_for_every_id_repeats_nothing(start_minter, package, state):
    ids = start_minter(package, state=state).take(1_000, "generator_per_id")
    issued.assert_distinct_and_each_increasing([ids], 1_000)


@pytest.mark.parametrize(("package", "method"), [("python", "next"), ("node", "next"), ("wasm", "batch_async")])
def test_two_million_ids_in_a_tight_loop_increase_and_keep_their_worker(start_minter, package, method):
    state = "process" if package == "wasm" else "host"
    ids = start_minter(package, fields={"worker": 2}, state=state).take(2_000_000, method)
    issued.assert_distinct_and_each_increasing([ids], 2_000_000)
    assert np.all(ids >> 12 & 1023 == 2)


def test_every_way_to_ask_in_either_language_continues_one_sequence(start_minter):
    # Sixteen IDs a tick, so that every call has to wait now and then.
    minters = [start_minter(package, "time:41,worker:10,sequence:4;tick=1ms;epoch=2026-01-01") for package in NATIVE]
    methods = ["next", "next_string", "next_async", "batch", "batch_array", "batch_async"]
    runs = [minter.take(100, method) for method in methods for minter in minters]
    issued.assert_distinct_and_each_increasing([np.concatenate(runs)], 1_200)


def test_presets_that_make_the_same_ids_share_their_state(start_minter):
    twitter = start_minter("python", "twitter", {"datacenter": 1, "worker": 2})
    leaf = start_minter("node", "leaf", {"worker": 1 << 5 | 2})
    issued.assert_distinct_and_each_increasing(take_together([twitter, leaf], 200_000, "batch_array"), 400_000)


@pytest.mark.parametrize("package", NATIVE)
def test_a_process_killed_while_issuing_holds_up_no_one(start_minter, package):
    victim, survivor = start_minter(package), start_minter(package)
    before = victim.take(1_000)
    victim.request(20_000_000)
    during = survivor.take(100_000)
    victim.kill()
    issued.assert_increasing(before, during, survivor.take(10_000), start_minter(package).take(10_000))
