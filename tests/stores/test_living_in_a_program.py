"""What leases and segments cost the program around them: nothing at import, at exit, or while they wait."""

import sys
import time
from pathlib import Path

import pytest
from harness import children
from harness.fleet import FOREVER_MS, TTL_MS, on_stores
from harness.minter import NATIVE, take_together
from harness.places import DIST
from harness.prerequisites import missing
from harness.servers import KINDS, SEGMENT_KINDS

PROGRAMS = Path(__file__).with_name("programs")
SOURCES = ["lease", "segments"]
COUNT_THREADS = """
import os, sys, snowmint
snowmint.IdGenerator("standard", {"worker": snowmint.Lease(sys.argv[1], namespace="shop")})
snowmint.Segments(sys.argv[1], "order")
print(len(os.listdir("/proc/self/task")))
"""


def test_the_wheel_is_under_six_megabytes():
    [wheel] = DIST.glob("snowmint-*.whl")
    assert wheel.stat().st_size < 6_000_000


def test_importing_and_constructing_start_no_thread_and_touch_no_store(tmp_path):
    if sys.platform != "linux":
        missing("Linux's /proc")
    file = tmp_path / "ids.db"
    assert children.run([sys.executable, "-c", COUNT_THREADS, f"sqlite://{file}"]) == "1\n"
    assert not file.exists()


@on_stores(KINDS, store=["answering", "silent"])
def test_an_open_lease_or_segment_does_not_keep_its_process_alive(fleet, store):
    fleet.init()
    counters = []
    if fleet.server.kind in SEGMENT_KINDS:
        fleet.create_tag(step=100)
        counters = [fleet.segments(package, timeout_ms=FOREVER_MS) for package in NATIVE]
    holders = [*counters, *(fleet.lease(package, timeout_ms=FOREVER_MS) for package in NATIVE)]
    take_together(holders, 1)
    if store == "silent":
        fleet.server.pause()
        # Leave every thread in the middle of a call: loading the next range, or renewing.
        take_together(counters, 50)
        time.sleep(TTL_MS / 2000)
    for holder in holders:
        holder.process.stdin.close()
    assert [holder.process.wait(children.PATIENCE_S) for holder in holders] == [0] * len(holders)


@pytest.mark.parametrize("method", ["next", "next_string", "batch", "batch_array"])
@pytest.mark.parametrize("source", SOURCES)
def test_ctrl_c_interrupts_a_wait_for_the_store(servers, source, method):
    server = servers["redis"]
    server.pause()
    assert children.run(children.program(PROGRAMS / "interrupted.py", server.url, source, method)) == "interrupted\n"


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("package", NATIVE)
def test_an_async_wait_for_the_store_leaves_the_event_loop_free(fleet_on, package, source):
    fleet = fleet_on("redis")
    fleet.init()
    fleet.create_tag()
    fleet.server.pause()
    output = fleet.folder / "output"
    command = children.twin(PROGRAMS / "awaiting", package, fleet.server.url, source, fleet.name)
    with children.started(["sh", "-c", 'exec "$@" > "$0"', output, *command]) as process:
        fleet.wait_until(lambda: output.exists() and output.read_text())
        fleet.server.resume()
        assert process.wait(children.PATIENCE_S) == 0
    assert output.read_text().splitlines() == ["timers ran while it waited", "60"]
