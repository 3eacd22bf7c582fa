//! The process's state for `follow_clock`. `FollowedTicks` in the core explains how its IDs are kept apart from others.

use super::{fork::PerProcess, minting::new_minter};
use snowmint_core::snowflake::issuing::{FollowedTicks, Rule, Run, Space, Tick};
use snowmint_core::{Minter, Result, Time, Unit};
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

static TICKS: PerProcess<Mutex<FollowedTicks>> = PerProcess::new();
static HAS_FOLLOWED: AtomicBool = AtomicBool::new(false);
/// The Unix microseconds within which ordinary IDs have reached the upper half of a tick.
static BUSY_FROM: AtomicI64 = AtomicI64::new(i64::MAX);
static BUSY_UNTIL: AtomicI64 = AtomicI64::new(i64::MIN);

/// Takes up to `want` IDs at the time of a test's clock.
pub(crate) fn claim(rule: &Rule, now: Time, bits: u64, want: usize) -> Result<Run> {
    // This sets HAS_FOLLOWED and then reads the busy times, and `admits` does the reverse. So of a followed call and an
    // ordinary one that run at once, at least one sees the other.
    HAS_FOLLOWED.store(true, SeqCst);
    let mut ticks = TICKS.lock();
    let [from, until] = [&BUSY_FROM, &BUSY_UNTIL].map(|end| Time::from_unix(end.load(SeqCst), Unit::Microseconds));
    ticks.claim(rule, (now, from.unwrap_or(now)..until.unwrap_or(now)), bits, want)
}

/// Whether an ordinary run may be handed out. If not, it is dropped.
#[inline(always)]
pub(crate) fn admits(space: &Space, run: Run) -> bool {
    !space.reaches_upper_half(run) || admits_upper_half(space, run.first, run.tick)
}

#[cold]
#[inline(never)]
fn admits_upper_half(space: &Space, id: u64, tick: Tick) -> bool {
    if !(BUSY_FROM.load(SeqCst)..BUSY_UNTIL.load(SeqCst)).contains(&space.start_of(tick).unix_us()) {
        BUSY_FROM.fetch_min(space.span_of(tick).start.unix_us(), SeqCst);
        BUSY_UNTIL.fetch_max(space.span_of(tick).end.unix_us(), SeqCst);
    }
    !HAS_FOLLOWED.load(SeqCst) || !TICKS.lock().has_used(space, id, tick)
}

/// Runs `make` on a minter that is kept for tests' clocks. A minter never goes back in time, so a clock that does gets a
/// new one, whose IDs differ from the last one's as another process's would.
pub fn mint_followed<T>(now: Time, make: impl FnOnce(&mut Minter, Time) -> Result<T>) -> Result<T> {
    static MINTER: PerProcess<Mutex<(Time, Minter)>> = PerProcess::new();
    let kept = MINTER.get_or_make(|| Mutex::new((now, new_minter())));
    let (last, minter) = &mut *kept.lock().unwrap_or_else(PoisonError::into_inner);
    if now < std::mem::replace(last, now) {
        *minter = new_minter();
    }
    make(minter, now)
}
