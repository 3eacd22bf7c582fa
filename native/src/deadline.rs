//! How long one call has waited, and for what.

use crate::clock;
use snowmint_core::{Micros, Result, Time, error};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// The longest pause between two polls. Between pauses a caller notices signals, and a clock that has been set.
pub const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
/// A longer gap between two polls means that the process was stopped, which is no fault of a disk or a store.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// A system clock that gives the same reading for this long is frozen.
const FROZEN_AFTER: Duration = Duration::from_secs(3);

/// What a call is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The tick is full, and the clock must move on.
    FullTick,
    /// The state file is being opened, or its ceiling synced.
    Disk,
    /// A lease or a segment is on its way.
    Store,
}

/// A place in the order of this process's events. Unlike an `Instant`, it moves on under libfaketime too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, SeqCst))
    }
}

/// The waits of one call, however many IDs it asks for. A caller makes one, and passes it to each of that call's polls.
///
/// All waiting for a store or a disk comes out of one budget. Waiting for a tick does not, since that is the pace of
/// the layout; it ends in an error only if the clock stands still.
#[derive(Debug, Default)]
pub struct Deadline {
    /// When the call first needed a disk or a store.
    first_request: Option<Stamp>,
    /// When the pause under way began, how long it was meant to be, and what it is for.
    pause: Option<(Instant, Duration, Obstacle)>,
    /// The time spent on a disk or a store.
    spent: Duration,
    /// The system clock's last reading, and for how long it has read that.
    reading: Option<Time>,
    unchanged_for: Duration,
}

impl Deadline {
    /// Counts the pause that has just ended, if there was one.
    #[inline]
    pub(crate) fn resume(&mut self) {
        let Some((began, planned, obstacle)) = self.pause.take() else { return };
        // Under libfaketime the monotonic clock may be frozen though the sleep was real. The planned time then counts.
        let taken = Some(began.elapsed()).filter(|taken| !taken.is_zero()).unwrap_or(planned).min(LONGEST_GAP);
        match obstacle {
            Obstacle::FullTick => self.unchanged_for += taken,
            Obstacle::Disk | Obstacle::Store => self.spent += taken,
        }
    }

    /// The pause for a tick that is `wait` away. It fails if the clock is frozen.
    pub(crate) fn pause_for_tick(&mut self, wait: Micros) -> Result<Duration> {
        let now = clock::now();
        if self.reading.replace(now) != Some(now) {
            self.unchanged_for = Duration::ZERO;
        }
        if self.unchanged_for >= FROZEN_AFTER {
            return Err(error!(
                SequenceExhausted,
                "the next ID needs a later tick, but the system clock has stood at {now} for {} s. To test with a \
                 frozen time, give the generator a `clock`, or let the faked clock run",
                FROZEN_AFTER.as_secs()
            ));
        }
        // Pauses grow while the clock stands still. If it froze microseconds before a tick, pauses of that length would
        // take minutes to add up to FROZEN_AFTER.
        let wait = Duration::from_micros(wait.0 as u64).max(self.unchanged_for / 8);
        Ok(self.begin(wait, Obstacle::FullTick))
    }

    /// The pause for a disk or a store, or `None` once `timeout` is spent. Pauses grow with the wait.
    pub(crate) fn pause_for(&mut self, obstacle: Obstacle, timeout: Duration) -> Option<Duration> {
        let left = timeout.checked_sub(self.spent).filter(|left| !left.is_zero())?;
        Some(self.begin((self.spent / 8).min(left).max(SHORTEST_PAUSE), obstacle))
    }

    /// When the call first needed a disk or a store, which is now if it hasn't yet. Only a failure after that fails the call.
    pub(crate) fn first_request(&mut self) -> Stamp {
        *self.first_request.get_or_insert_with(Stamp::next)
    }

    /// Sleeps while `is_busy`, for `timeout` at most.
    pub(crate) fn wait_while(obstacle: Obstacle, timeout: Duration, is_busy: impl Fn() -> bool) {
        let mut deadline = Self::default();
        while is_busy()
            && let Some(pause) = deadline.pause_for(obstacle, timeout)
        {
            std::thread::sleep(pause);
            deadline.resume();
        }
    }

    fn begin(&mut self, pause: Duration, obstacle: Obstacle) -> Duration {
        let pause = pause.min(LONGEST_PAUSE);
        self.pause = Some((Instant::now(), pause, obstacle));
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ends the pause under way as if it had taken this long.
    fn resume_after(deadline: &mut Deadline, taken: Duration) {
        deadline.pause.as_mut().unwrap().0 -= taken;
        deadline.resume();
    }

    #[test]
    fn waits_for_a_store_share_one_budget_and_waits_for_ticks_use_none_of_it() {
        let (mut deadline, timeout) = (Deadline::default(), Duration::from_secs(2));
        for _ in 0..2 {
            deadline.pause_for_tick(Micros(1_000)).unwrap();
            resume_after(&mut deadline, LONGEST_GAP);
            deadline.pause_for(Obstacle::Store, timeout).unwrap();
            resume_after(&mut deadline, LONGEST_GAP);
        }
        assert_eq!(deadline.pause_for(Obstacle::Store, timeout), None);
    }

    #[test]
    fn a_process_that_was_stopped_has_not_used_up_its_budget() {
        let (mut deadline, timeout) = (Deadline::default(), Duration::from_secs(2));
        deadline.pause_for(Obstacle::Disk, timeout).unwrap();
        resume_after(&mut deadline, Duration::from_secs(5));
        assert_eq!(deadline.pause_for(Obstacle::Disk, timeout), Some(LONGEST_PAUSE));
    }
}
