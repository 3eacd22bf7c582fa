"""UUIDs, ObjectIds and the other formats across forks and threads, and when the system clock misbehaves."""

import contextlib
import json
import os
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from pathlib import Path

import pytest
import snowmint
from harness import children, system_clock

PROGRAMS = Path(__file__).with_name("programs")
FUNCTIONS = ["uuid1", "uuid4", "uuid6", "uuid7", "object_id", "ulid", "typeid", "nanoid"]
ORDERED = ["uuid7", "ulid", "typeid"]
NOW_MS = 1_800_000_000_000
HOUR_MS = 3_600_000


def assert_distinct(runs, count):
    ids = list(chain.from_iterable(runs))
    assert (len(ids), len(set(ids))) == (count, count)


def assert_increasing(ids):
    assert [pair for pair in pairwise(ids) if pair[0] >= pair[1]] == []


def forked(folder, forker, function):
    """Each process's IDs, by the stage at which it made them and its process ID."""
    children.run(children.program(PROGRAMS / "uuid_forks.py", folder, forker, function))
    return {path.stem: path.read_text().split() for path in folder.glob("*.txt")}


@pytest.fixture(params=["python", "node", "wasm"])
def make_at(request, tmp_path):
    """Call a function many times in one child process, with its clock stopped at the given Unix ms."""
    clock = None if request.param == "wasm" else system_clock.SystemClock(tmp_path)
    command = children.twin(PROGRAMS / "uuid_on_request", request.param)
    with contextlib.ExitStack() as stack:
        child = stack.enter_context(children.started(command, env=clock and clock.env))
        stack.callback(system_clock.remove_leftovers, child.pid)

        def make(now, count, function, *args):
            if clock:
                clock.freeze(now)
            print(json.dumps({"function": function, "args": args, "count": count, "now": now}), file=child.stdin)
            child.stdin.flush()
            return json.loads(child.stdout.readline())

        yield make


@pytest.mark.parametrize("forker", ["os", "libc"])
@pytest.mark.parametrize("function", FUNCTIONS)
def test_forked_processes_share_no_ids_and_no_randomness(tmp_path, forker, function):
    runs = forked(tmp_path, forker, function)
    assert_distinct(runs.values(), 1 + 2 + 4 * 2_000)
    # Times alone could keep the IDs apart, so compare the random parts too.
    random_part = slice(8, 18) if function == "object_id" else slice(-8, None)
    assert len({ids[0][random_part] for name, ids in runs.items() if name.startswith("after")}) == 4


@pytest.mark.parametrize("function", FUNCTIONS)
def test_python_threads_repeat_nothing(function):
    make, start = getattr(snowmint, function), threading.Barrier(8)

    def run(_):
        start.wait()
        return [make() for _ in range(2_000)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            runs = list(pool.map(run, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert_distinct(runs, 8 * 2_000)
    for ids in runs if function in ORDERED else []:
        assert_increasing(ids)


@pytest.mark.parametrize("name", children.NPM_NAMES.values())
@pytest.mark.parametrize("function", ["uuid1", "uuid4", "uuid7", "objectId", "ulid", "typeid", "nanoid"])
def test_worker_threads_repeat_nothing(name, function):
    runs = json.loads(children.run(children.program(PROGRAMS / "uuid_workers.cjs", name, function)))
    assert_distinct(runs, 5 * 5_000)
    for ids in runs if function in ORDERED else []:
        assert_increasing(ids)


def test_version_7_increases_while_the_clock_stands_still_or_steps_back(make_at):
    ids = make_at(NOW_MS, 10_000, "uuid7")
    ids += make_at(NOW_MS - 3, 100, "uuid7") + make_at(NOW_MS - 8 * HOUR_MS, 100, "uuid7")
    assert {snowmint.decode_uuid(each).unix_ms for each in ids} == {NOW_MS}
    ids += make_at(NOW_MS + 1, 1, "uuid7")
    assert snowmint.decode_uuid(ids[-1]).unix_ms == NOW_MS + 1
    assert_increasing(ids)


def test_ulids_jump_at_random_in_a_millisecond_and_increase_when_the_clock_steps_back(make_at):
    ids = make_at(NOW_MS, 1_000, "ulid")
    numbers = [snowmint.decode_ulid(each).uuid.int for each in ids]
    assert len({later - earlier for earlier, later in pairwise(numbers)}) == 999
    ids += make_at(NOW_MS - 3, 100, "ulid") + make_at(NOW_MS - 8 * HOUR_MS, 100, "ulid")
    assert {snowmint.decode_ulid(each).unix_ms for each in ids} == {NOW_MS}
    assert_increasing(ids + make_at(NOW_MS + 1, 1, "ulid"))


def test_no_time_is_used_twice_by_versions_1_and_6_when_the_clock_steps_back(make_at):
    moments = [NOW_MS, NOW_MS - HOUR_MS, NOW_MS]
    assert_increasing([uuid.UUID(each).time for now in moments for each in make_at(now, 500, "uuid1")])
    assert_increasing([each[:18] for now in moments for each in make_at(now, 500, "uuid6")])


def test_version_2_refuses_a_65th_value_until_seven_minutes_have_passed(make_at):
    *first, refusal = make_at(NOW_MS, 100, "uuid2", "person", 501)
    assert refusal == "sequence_exhausted"
    assert make_at(NOW_MS - HOUR_MS, 1, "uuid2", "person", 501) == ["sequence_exhausted"]
    others = make_at(NOW_MS, 1, "uuid2", "group", 501) + make_at(NOW_MS, 1, "uuid2", "person", 502)
    later = make_at(NOW_MS + 430_000, 64, "uuid2", "person", 501)
    assert_distinct([first, others, later], 64 + 2 + 64)
    assert {uuid.UUID(each).version for each in first + others + later} == {2}


def test_object_ids_count_up_under_one_random_value_and_pass_2038(make_at):
    ids = make_at(2**31 * 1_000 - 1, 100, "object_id") + make_at(2**31 * 1_000, 100, "object_id")
    assert [each[:8] for each in ids] == ["7fffffff"] * 100 + ["80000000"] * 100
    assert len({each[8:18] for each in ids}) == 1
    assert {(int(later[18:], 16) - int(earlier[18:], 16)) % 2**24 for earlier, later in pairwise(ids)} == {1}


def test_a_legacy_object_id_holds_the_process_id():
    assert snowmint.decode_object_id(snowmint.object_id(legacy=True), legacy=True).pid == os.getpid() % 2**16


@pytest.mark.parametrize("package", ["python", "node", "wasm"])
def test_the_default_node_differs_between_processes_so_it_is_no_mac_address(package):
    calls = [("uuid1", []), ("uuid2", [0, 0]), ("uuid6", [])]
    requests = "".join(json.dumps({"function": f, "args": a, "count": 1, "now": NOW_MS}) + "\n" for f, a in calls)
    outputs = [children.run(children.twin(PROGRAMS / "uuid_on_request", package), requests) for _ in range(2)]
    first, second = ({uuid.UUID(json.loads(line)[0]).node for line in output.splitlines()} for output in outputs)
    assert first.isdisjoint(second)
    assert all(node >> 40 & 1 for node in first | second)


def test_the_wasm_package_draws_randomness_for_each_id_and_none_as_it_loads():
    children.run(children.program(PROGRAMS / "wasm_randomness.cjs"))


@pytest.mark.parametrize("refused", ["uuid1(node='x')", "uuid2('x', 1)", "uuid6(node='x')", "uuid7('1960-01-01')"])
def test_python_code_that_runs_while_an_error_is_made_can_make_a_uuid(refused):
    source = f"""if True:
        import sys; from snowmint import *
        made = []
        sys.setprofile(lambda frame, event, _: frame.f_code.co_name == "__init__" and made.append(uuid4_string()))
        try:
            {refused}
        except SnowmintError:
            print(len(made) > 0)
    """
    assert children.run([sys.executable, "-c", source]) == "True\n"
