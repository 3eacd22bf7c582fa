"""`status()` and the events, in Python, Node and the service."""

import contextlib
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cli.serving import Service
from harness import children, system_clock
from harness.fleet import assert_no_password, command_line
from harness.prerequisites import tool
from snowmint import IdGenerator, Lease, Segments

WATCH = Path(__file__).with_name("programs") / "watch"
SPELL = ["lease_failing", "lease_lost", "lease_regained"]


def eventually(read, condition):
    deadline = time.monotonic() + children.PATIENCE_S
    while not condition(value := read()):
        assert time.monotonic() < deadline, value
        time.sleep(0.05)
    return value


class Watcher:
    def __init__(self, process):
        self.process, self.events = process, []

    def status(self):
        print(file=self.process.stdin, flush=True)
        while isinstance(answer := json.loads(self.process.stdout.readline()), list):
            self.events.append(answer)
        return answer


def test_a_frozen_store_is_seen_by_probes_and_reported_once(servers):
    redis = servers["redis"]
    children.run(command_line("lease", "init", "--assume-new", redis.url))
    with contextlib.ExitStack() as stack:

        def start(command):
            return stack.enter_context(children.started(command, stderr=subprocess.PIPE))

        kinds = [(package, listens) for package in ("python", "node") for listens in (True, False)]
        watchers = [Watcher(start(children.twin(WATCH, package, redis.url, listens))) for package, listens in kinds]
        flags = ["--layout=standard", f"--lease=worker={redis.url}", "--ttl-ms=3000", "--timeout-ms=3000"]
        service = Service(start(command_line("serve", "--bind=127.0.0.1:0", "--range=0-3", *flags)))

        def lease_left():
            return float(re.search(r"^snowmint_lease_remaining_seconds (.*)", service.ask("/metrics").text, re.M)[1])

        # Only probes ask, so it is they that take the lease.
        for watcher in watchers:
            status = eventually(watcher.status, lambda status: status["ready"])
            assert (status["error"], 0 < status["left"] < 3_100, 7 <= status["fields"]["worker"] <= 63) == (None, 1, 1)
        assert 0 < eventually(lease_left, bool) < 3.1

        redis.pause()
        for watcher in watchers:
            status = eventually(watcher.status, lambda status: not status["ready"])
            assert (status["fields"], status["left"], status["error"][0]) == ({"worker": None}, 0, "lease_unavailable")
            assert_no_password(status["error"][1])
        assert lease_left() == 0
        time.sleep(2.5)
        redis.resume()
        for watcher in watchers:
            eventually(watcher.status, lambda status: status["ready"] and not status["error"])
        eventually(lease_left, bool)

        for watcher, (_, listens) in zip(watchers, kinds, strict=True):
            output, errors = watcher.process.communicate(timeout=children.PATIENCE_S)
            names = [name for name, _, _ in [*watcher.events, *map(json.loads, output.splitlines())]]
            assert (names, re.findall(r"\[(\w+)]$", errors, re.M)) == (
                (["lease_taken", *SPELL], []) if listens else ([], SPELL)
            )
            assert watcher.process.returncode == 0
            assert_no_password(errors + str(watcher.events))
        service.process.terminate()
        errors = service.process.communicate(timeout=children.PATIENCE_S)[1]
        assert re.findall(r"\[(\w+)]$", errors, re.M) == ["lease_taken", *SPELL]
        assert_no_password(errors)


def test_a_fixed_worker_is_ready_until_its_state_is_known_to_fail(tmp_path):
    status = IdGenerator("twitter", {"datacenter": 3, "worker": 1}).status()
    assert (status.ready, status.fields) == (True, {"datacenter": 3, "worker": 1})
    assert (status.valid_for_ms, status.last_error) == (None, None)

    (folder := tmp_path / "blocked").write_text("")
    ids = IdGenerator("standard", {"worker": 1}, state_dir=folder)
    assert eventually(ids.status, lambda status: not status.ready).last_error.code == "state_unavailable"
    folder.unlink()
    folder.mkdir()
    assert eventually(ids.status, lambda status: status.ready).last_error is None


def test_a_lease_that_probes_never_get_is_reported_once(tmp_path, caplog):
    ids = IdGenerator("standard", {"worker": Lease(f"sqlite://{tmp_path}/absent/ids.db")})

    def reported():
        ids.status()
        return [record.snowmint_event for record in caplog.records if "absent" in record.getMessage()]

    eventually(reported, bool)
    time.sleep(0.3)
    assert reported() == ["lease_failing"]


def test_under_gevent_an_event_is_logged_by_a_greenlet_of_the_programs_thread(tmp_path):
    children.run(command_line("lease", "init", "--assume-new", url := f"sqlite://{tmp_path}/ids.db"))
    source = f"""if True:
        from gevent import monkey; monkey.patch_all()
        import gevent, logging, snowmint
        hub, seen = gevent.get_hub(), []

        class Slow(logging.Handler):
            def emit(self, record):
                gevent.sleep(0.05)
                seen.append((record.name, gevent.get_hub() is hub))

        logging.basicConfig(level=logging.INFO, handlers=[Slow()])
        snowmint.IdGenerator("standard", dict(worker=snowmint.Lease("{url}"))).next()
        while ("snowmint", True) not in seen:
            logging.info("busy")
            gevent.sleep(0.01)
        print(all(is_own for _, is_own in seen))
    """
    assert children.run([sys.executable, "-c", source]) == "True\n"


def test_a_probe_takes_no_integer_and_does_not_undo_close(tmp_path):
    url = f"sqlite://{tmp_path}/ids.db"
    children.run(command_line("lease", "init", "--assume-new", url))
    children.run(command_line("segments", "create", url, "order", "--start=1", "--step=100"))
    with Segments(url, "order") as numbers:
        assert eventually(numbers.status, lambda status: status.ready).valid_for_ms > 0
        assert numbers.next() == 1
    with Segments(url, "absent") as numbers:
        assert not eventually(numbers.status, lambda status: status.last_error).ready
    with IdGenerator("standard", {"worker": Lease(url)}) as ids:
        ids.next()
    for _ in range(10):
        assert not ids.status().ready
        time.sleep(0.02)


@pytest.mark.parametrize("package", children.NPM_NAMES.values())
def test_javascript_gives_the_status_of_a_fixed_worker(package):
    options = '{ state: "process" }' if "wasm" in package else "{}"
    source = f'JSON.stringify(new (require("{package}").IdGenerator)("standard", {{ worker: 9 }}, {options}).status())'
    expected = {"ready": True, "fields": {"worker": 9}, "validForMs": None, "lastError": None}
    assert json.loads(children.run([tool("node"), "--print", source])) == expected


def program(package, layout):
    """A command that makes a generator, and an ID for each line of input."""
    if package == "python":
        loop = "[print(ids.next(), flush=True) for _ in sys.stdin]"
        return [sys.executable, "-c", f"import logging, sys, snowmint; ids = snowmint.IdGenerator('{layout}'); {loop}"]
    loop = "require('readline').createInterface(process.stdin).on('line', () => console.log(ids.next()))"
    return [tool("node"), "--eval", f"const ids = new (require('snowmint').IdGenerator)('{layout}'); {loop}"]


@pytest.mark.parametrize("package", ["python", "node"])
def test_a_rollback_is_reported_once_for_each_step_back(package, tmp_path):
    clock = system_clock.SystemClock(tmp_path)
    command = program(package, "time:41,sequence:12;tick=1ms;epoch=2026-01-01")
    with children.started(command, env=clock.env, stderr=subprocess.PIPE) as process:
        for offset_ms in [0, -4_000, -4_000, -8_000, -8_000]:
            clock.run_at_offset(offset_ms)
            print(file=process.stdin, flush=True)
            assert process.stdout.readline()
        errors = process.communicate(timeout=children.PATIENCE_S)[1]
    assert (
        re.findall(r"^snowmint: the clock has stepped back by \d{4} ms.*\[(\w+)]$", errors, re.M)
        == ["clock_rollback"] * 2
    )


@pytest.mark.parametrize("package", ["python", "node"])
@pytest.mark.parametrize(("days_left", "reports"), [(300, 1), (400, 0)])
def test_a_layout_in_its_last_year_is_reported_even_by_a_program_that_ends_at_once(package, days_left, reports):
    epoch = int(time.time()) + days_left * 86_400 - 2**28
    with children.started(
        program(package, f"time:28,sequence:12;tick=1s;epoch={epoch}s"), stderr=subprocess.PIPE
    ) as process:
        errors = process.communicate("", timeout=children.PATIENCE_S)[1]
    assert (process.returncode, errors.count("[layout_expiring]"), len(errors.splitlines())) == (0, reports, reports)
