"""The clock cases on the real path: the operating system's clock, host state and waiting."""

import re
import sys
import time

import numpy as np
import pytest
from harness import children, issued
from harness.minter import NATIVE, Refusal, take_together
from harness.system_clock import SystemClock
from snowmint import Layout

# Sixteen IDs a tick, so that ticks fill up even though libfaketime makes the clock slow to read.
NARROW = "time:41,worker:10,sequence:4;tick=1ms;epoch=2026-01-01"
HOUR_MS = 3_600_000

each_language = pytest.mark.parametrize("package", NATIVE)


def true_ms():
    return time.time_ns() // 1_000_000


def unix_ms(layout, number):
    return Layout(layout).unix_ms(int(number))


@pytest.fixture
def clock(tmp_path):
    return SystemClock(tmp_path)


@pytest.fixture
def later():
    """A whole second that the true clock will not reach during the test."""
    return true_ms() // 1_000 * 1_000 + 24 * HOUR_MS


@pytest.fixture
def start_used(start_minter, clock):
    """Start a minter on the test's clock and take an ID, since fresh state needs a clock that moves."""

    def start(*arguments, **options):
        minter = start_minter(*arguments, env=clock.env, **options)
        minter.take()
        return minter

    return start


@each_language
def test_100_100_99_100_with_no_rollback_allowed_fails_once(start_used, clock, later, package):
    minter = start_used(package, max_rollback_ms=0)
    clock.freeze(later + 100)
    before = minter.take(2)
    clock.freeze(later + 99)
    assert minter.refusal().code == "clock_moved_backwards"
    clock.freeze(later + 100)
    assert list(minter.take()) == [before[-1] + 1]
    assert unix_ms("standard", before[0]) == later + 100


@each_language
def test_a_step_back_of_3_ms_goes_on_from_the_last_tick(start_used, clock, later, package):
    minter = start_used(package)
    clock.freeze(later + 100)
    [before] = minter.take()
    clock.freeze(later + 97)
    assert list(minter.take(2)) == [before + 1, before + 2]


def test_a_clock_that_is_behind_gives_all_processes_together_one_tick_for_each_of_its_own(start_used, clock, later):
    minters = [start_used(package, NARROW, sequence_start="zero") for package in NATIVE]
    clock.freeze(later)
    minters[0].take(16)
    for step in range(5):
        clock.freeze(later - 1_000 + step)
        # These would never return if they waited for the clock to catch up.
        runs = take_together(minters, 8)
        assert {unix_ms(NARROW, number) for number in np.concatenate(runs)} == {later + 1 + step}


def test_a_step_back_of_1_s_under_load_from_8_processes_keeps_order_and_the_lead_does_not_grow(start_used, clock):
    minters = [start_used(package, NARROW) for package in NATIVE * 4]
    # The second request is queued behind the first, so that the step falls in the middle of the load.
    for count in (200, 3_000):
        for minter in minters:
            minter.request(count)
    before = [minter.collect() for minter in minters]
    clock.run_at_offset(-1_000)
    runs = [np.concatenate([early, minter.collect()]) for early, minter in zip(before, minters, strict=True)]
    issued.assert_distinct_and_each_increasing(runs, 8 * 3_200)
    assert unix_ms(NARROW, np.concatenate(runs).max()) <= true_ms() + 2


@each_language
def test_a_step_back_of_8_hours_fails_naming_the_gap_until_the_clock_returns(start_used, clock, later, package):
    minter = start_used(package)
    clock.freeze(later)
    before = minter.take()
    clock.freeze(later - 8 * HOUR_MS)
    for method in ("next", "next_async", "batch", "batch_async"):
        refusal = minter.refusal(method=method)
        assert refusal.code == "clock_moved_backwards"
        assert str(8 * HOUR_MS) in refusal.message
    clock.freeze(later)
    issued.assert_increasing(before, minter.take())


@each_language
def test_a_clock_in_16_ms_steps_never_spills_the_sequence_into_a_field(start_used, clock, later, package):
    minter = start_used(package, fields={"worker": 2}, sequence_start="zero")
    clock.freeze(later)
    runs = [minter.take(4_095, "batch")]
    for step in range(1, 4):
        # One ID fills the tick, and the other has to wait for the step.
        runs.append(minter.take())
        minter.request(4_095, "batch")
        clock.freeze(later + 16 * step)
        runs.append(minter.collect())
    ids = np.concatenate(runs)
    issued.assert_increasing(ids)
    assert np.all(ids >> 12 & 1023 == 2)
    assert {unix_ms("standard", number) - later for number in ids} == {0, 16, 32, 48}


@pytest.mark.parametrize(("killed", "restarted"), [NATIVE, NATIVE[::-1]])
def test_a_restart_after_kill_9_with_the_clock_a_second_back_stays_above_every_old_id(
    start_used, start_minter, clock, later, killed, restarted
):
    old = start_used(killed)
    runs = []
    for second in (10, 11):
        clock.freeze(later + second * 1_000)
        runs.append(old.take(100))
    old.kill()
    # The clock stays frozen, which shows too that a restart waits for nothing.
    clock.freeze(later + 10_000)
    issued.assert_increasing(*runs, start_minter(restarted, env=clock.env).take(100))


@each_language
def test_the_last_tick_gives_an_id_and_the_next_is_expired(start_used, clock, package):
    last_ms = 2**41 - 1
    minter = start_used(package, "classic", {"machine": 1})
    clock.freeze(last_ms)
    assert unix_ms("classic", minter.take()[0]) == last_ms
    assert minter.refusal(5_000, "batch").code == "layout_expired"
    clock.freeze(last_ms + 1)
    for method in ("next", "batch", "batch_array"):
        assert minter.refusal(method=method).code == "layout_expired"


def test_a_frozen_clock_ends_in_an_error_that_names_the_way_to_test(start_minter, clock, later):
    clock.freeze(later)
    # By default, faketime freezes the monotonic clock too, and then no event loop runs.
    wholly = {name: value for name, value in clock.env.items() if name != "DONT_FAKE_MONOTONIC"}
    ways = [(package, clock.env, method) for package in NATIVE for method in ("next", "batch_async")]
    minters = []
    for package, env, method in [*ways, ("python", wholly, "next")]:
        minters.append(start_minter(package, env=env))
        minters[-1].request(method=method)
    for minter in minters:
        with pytest.raises(Refusal, match="sequence_exhausted: .* stood at .* `clock`"):
            minter.collect()


@each_language
@pytest.mark.parametrize("wrong_worker", [1, 999])
def test_state_that_is_a_year_ahead_leads_with_the_reset_which_mends_it(
    start_used, clock, start_minter, package, wrong_worker
):
    clock.run_at_offset(365 * 24 * HOUR_MS)
    start_used(package, fields={"worker": wrong_worker})
    minter = start_minter(package)
    refusal = minter.refusal()
    assert refusal.code == "clock_moved_backwards"
    assert refusal.message.startswith('see "snowmint state reset"')
    assert not re.search("max_?rollback", refusal.message, re.IGNORECASE)
    children.run([sys.executable, "-m", "snowmint", "state", "reset", "--yes"])
    assert unix_ms("standard", minter.take()[0]) < true_ms() + HOUR_MS
