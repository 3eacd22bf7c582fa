"""Host state on a disk that takes its time over each sync."""

import struct
import sys
import time

import pytest
from harness import children, issued
from harness.children import PATIENCE_S
from harness.minter import NATIVE, Refusal, take_together
from harness.mounts import on_tmpfs
from harness.prerequisites import tool
from harness.slow_disk import SlowDisk
from harness.system_clock import SystemClock

HOUR_MS = 3_600_000


def is_syncing(folder):
    """Whether a ceiling has been stored, and not published yet."""
    [file] = folder.glob("snowmint/*.state")
    published, stored = struct.unpack_from("<QQ", file.read_bytes(), 128)
    return stored > published


def test_ids_flow_though_a_sync_takes_longer_than_the_usual_lead(start_minter, tmp_path):
    disk = SlowDisk(tmp_path)
    disk.delay(3_100)
    minters = [start_minter(package, env=disk.env) for package in NATIVE]
    issued.assert_distinct_and_each_increasing(take_together(minters, 100_000), 200_000)


@pytest.mark.parametrize("package", NATIVE)
def test_the_next_ceiling_is_synced_while_calls_go_on_under_the_last(start_minter, state_dir, tmp_path, package):
    disk, clock = SlowDisk(tmp_path), SystemClock(tmp_path)
    minter = start_minter(package, env=disk.beside(clock.env))
    minter.take()
    later = time.time_ns() // 1_000_000 + HOUR_MS
    clock.freeze(later)
    runs = [minter.take()]
    # A call that waited for this sync would not return.
    disk.delay(HOUR_MS)
    clock.freeze(later + 1_500)
    runs.append(minter.take())
    give_up = time.monotonic() + PATIENCE_S / 4
    while not is_syncing(state_dir):
        assert time.monotonic() < give_up, "no sync began"
        time.sleep(0.01)
    clock.freeze(later + 2_900)
    issued.assert_increasing(*runs, minter.take(100), minter.take(100, "batch_async"))


def test_a_disk_that_never_answers_ends_every_kind_of_call_in_an_error(start_minter, tmp_path):
    disk = SlowDisk(tmp_path)
    disk.delay(HOUR_MS)
    minters = []
    for package in NATIVE:
        for method in ("next", "batch", "next_async"):
            minters.append(start_minter(package, env=disk.env))
            minters[-1].request(method=method)
    for minter in minters:
        with pytest.raises(Refusal, match="state_unavailable: .* the disk has not answered"):
            minter.collect()
        minter.process.stdin.close()
        assert minter.process.wait(PATIENCE_S) == 0


CROWDS = {
    "python": """if True:
        import asyncio, snowmint
        ids = snowmint.IdGenerator("standard", {"worker": 1})
        async def main():
            return await asyncio.gather(*(ids.next_async() for _ in range(5000)), return_exceptions=True)
        print(*{error.code for error in asyncio.run(main())})
    """,
    "node": """
        const ids = new (require("snowmint").IdGenerator)("standard", { worker: 1 });
        Promise.allSettled(Array.from({ length: 5000 }, () => ids.nextAsync())).then((outcomes) =>
          console.log(...new Set(outcomes.map(({ reason }) => reason.code))));
    """,
}


def test_async_calls_that_wait_for_the_disk_together_give_up_together(tmp_path):
    disk = SlowDisk(tmp_path)
    disk.delay(HOUR_MS)
    with (
        children.started([sys.executable, "-c", CROWDS["python"]], env=disk.env) as python,
        children.started([tool("node"), "--eval", CROWDS["node"]], env=disk.env) as node,
    ):
        assert [child.communicate(timeout=PATIENCE_S)[0] for child in (python, node)] == ["state_unavailable\n"] * 2


# A sync that is kept from the CPU outlasts the wait too.
@pytest.mark.alone
def test_a_python_fork_waits_for_a_sync_so_that_it_is_not_warned_of_threads(state_dir, tmp_path):
    source = """if True:
        import os, struct, time, pathlib, snowmint
        ids = snowmint.IdGenerator("standard", {"worker": 1})
        ids.next()
        [file] = pathlib.Path(os.environ["SNOWMINT_STATE_DIR"]).glob("snowmint/*.state")
        ceiling = lambda: struct.unpack_from("<Q", file.read_bytes(), 128)[0]
        before = ceiling()
        time.sleep(1.2)
        ids.next()
        if os.fork():
            print(ceiling() > before)
    """
    disk = SlowDisk(tmp_path)
    disk.delay(30)
    # The wait is brief, so the delay must be all that a sync takes.
    command = [*on_tmpfs(state_dir, "size=4m"), sys.executable, "-c", source]
    assert children.run(command, env=disk.env) == "True\n"
