//! The present millisecond, for the formats that hold nothing finer.
//!
//! Reading the clock is the largest part of making such an ID, and a busy process gets the same answer thousands of
//! times. So a reading is used again while the processor's cycle counter shows that its millisecond can't have ended.
//! Snowflake IDs don't use this, since their rule compares readings between threads.

use crate::clock;
use snowmint_core::Time;

/// Fewer cycles than any x86-64 counter makes in a microsecond, so that it needs no calibration.
const CYCLES_PER_US: u64 = 200;

/// The last reading of the clock.
pub struct Millisecond {
    time: Time,
    /// The counter just before it, and for how many cycles from there it holds.
    cycles: u64,
    life: u64,
    /// The coarse clock just before it. That changes when the clock is set, and in a snapshot that has been restored.
    step: i64,
}

impl Millisecond {
    pub const fn new() -> Self {
        Self { time: Time::UNIX_EPOCH, cycles: 0, life: 0, step: 0 }
    }

    /// A time in the present millisecond.
    #[inline(always)]
    pub fn now(&mut self) -> Time {
        cycles().map_or_else(clock::now, |cycles| self.at(cycles, clock::coarse_step(), clock::now))
    }

    #[inline(always)]
    fn at(&mut self, cycles: u64, step: i64, read_clock: impl FnOnce() -> Time) -> Time {
        // A counter that has gone back wraps round to a vast age.
        if cycles.wrapping_sub(self.cycles) >= self.life || step != self.step {
            let time = read_clock();
            let whole_us_left = 999 - time.unix_us().rem_euclid(1_000) as u64;
            *self = Self { time, cycles, life: whole_us_left * CYCLES_PER_US, step };
        }
        self.time
    }
}

/// The cycle counter, where it and the coarse clock together are cheaper than the clock.
#[inline(always)]
fn cycles() -> Option<u64> {
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            // SAFETY: every x86-64 processor has this instruction, and it touches no memory.
            Some(unsafe { std::arch::x86_64::_rdtsc() })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_ends_with_its_millisecond_a_step_of_the_clock_or_a_counter_that_goes_back() {
        let (first, second) = (Time::from_unix_us(5_990), Time::from_unix_us(9_000));
        let last_cycle = 7_000 + 9 * CYCLES_PER_US - 1;
        let cases = [
            (7_000, 1, first),
            (last_cycle, 1, first),
            (last_cycle + 1, 1, second),
            (7_000, 2, second),
            (6_999, 1, second),
        ];
        for (cycles, step, expected) in cases {
            let mut millisecond = Millisecond::new();
            millisecond.at(7_000, 1, || first);
            assert_eq!(millisecond.at(cycles, step, || second), expected);
        }
    }

    #[test]
    fn it_lies_between_the_readings_around_it() {
        let mut millisecond = Millisecond::new();
        for _ in 0..500_000 {
            let [before, time, after] = [clock::now(), millisecond.now(), clock::now()].map(Time::unix_ms);
            assert!(before <= time && time <= after, "{before} {time} {after}");
        }
    }
}
