"""A state file that is deleted while processes are using it."""

import shutil
import time

import numpy as np
import pytest
from harness import issued
from harness.minter import NATIVE, take_together
from harness.system_clock import SystemClock

pytestmark = pytest.mark.parametrize("package", NATIVE)

# Busy processes fill every tick, so two that keep separate state are sure to collide.
NARROW = "time:41,worker:10,sequence:1;tick=1ms;epoch=2026-01-01"
DAY_MS = 86_400_000


def state_files(folder):
    return list(folder.glob("snowmint/*.state"))


@pytest.mark.parametrize("deleted", ["file", "folder"])
def test_state_deleted_in_use_is_made_again_and_ids_keep_increasing(
    start_minter, state_dir, tmp_path, package, deleted
):
    clock = SystemClock(tmp_path)
    minter = start_minter(package, env=clock.env)
    runs = [minter.take(100)]
    if deleted == "file":
        state_files(state_dir)[0].unlink()
    else:
        shutil.rmtree(state_dir)
    runs.append(minter.take(100))
    clock.run_at_offset(60_000)
    issued.assert_increasing(*runs, minter.take(100))
    assert len(state_files(state_dir)) == 1


def test_a_process_whose_file_was_replaced_rejoins_at_the_higher_state(start_minter, state_dir, tmp_path, package):
    clock = SystemClock(tmp_path)
    old = start_minter(package, env=clock.env)
    old.take()
    state_files(state_dir)[0].unlink()
    new = start_minter(package, env=clock.env)
    new.take()
    clock.run_at_offset(61_000)
    ahead = new.take(100)
    # With the clock a second back, only the new file can lift the old process above these IDs.
    clock.run_at_offset(60_000)
    issued.assert_increasing(ahead, old.take(100))
    issued.assert_distinct_and_each_increasing(take_together([old, new], 50_000, "batch_array"), 100_000)


@pytest.mark.parametrize("ceiling", ["as usual", "a day ahead", "borrowed"])
def test_a_busy_process_and_one_that_starts_on_the_new_file_share_no_id(
    start_minter, state_dir, tmp_path, package, ceiling
):
    old, new = start_minter(package, NARROW), start_minter(package, NARROW)
    first = old.take()
    if ceiling == "a day ahead":
        clock = SystemClock(tmp_path)
        clock.run_at_offset(DAY_MS)
        start_minter(package, NARROW, {"worker": 999}, env=clock.env).take()
    elif ceiling == "borrowed":
        start_minter(package, NARROW, {"worker": 999}, borrow_ms=3_600_000).take()
    old.request(2_000)
    time.sleep(0.1)
    (state_dir / "snowmint").rename(tmp_path / "gone")
    runs = [new.take(1_000), np.concatenate([first, old.collect()])]
    issued.assert_distinct_and_each_increasing(runs, 3_001)


def test_a_process_whose_clock_went_back_tells_the_new_file_before_it_raises(
    start_minter, state_dir, tmp_path, package
):
    clock = SystemClock(tmp_path)
    old = start_minter(package, env=clock.env)
    old.take()
    shutil.rmtree(state_dir / "snowmint")
    clock.run_at_offset(-60_000)
    assert old.refusal().code == "clock_moved_backwards"
    # A minute on, this one would have repeated the old one's IDs. Other workers are not held up.
    new = start_minter(package, env=clock.env)
    assert new.refusal().code == "clock_moved_backwards"
    assert len(new.take(fields={"worker": 2})) == 1
