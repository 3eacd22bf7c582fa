//! Applies the issuing rule to a slot that other threads and processes are changing too.
//!
//! This is a compare-and-swap loop: load the slot, work out its next value, and store that only if the slot is still as
//! it was loaded. Whoever loses starts over, so nobody ever holds a lock.

use snowmint_core::snowflake::issuing::{Rule, Run, Slot, Step, Tick, scatter};
use snowmint_core::{Micros, Result, Time};
use std::sync::atomic::{AtomicU64, Ordering::*, fence};

/// The atomic operations that slots need, so that loom can stand in for the hardware.
pub trait Word {
    fn get(&self) -> u64;
    /// A load that can't be moved before this thread's last `compare_and_set`.
    fn get_after_swap(&self) -> u64;
    /// A store that no later load can be moved before.
    fn set(&self, value: u64);
    /// A fetch-max.
    fn raise(&self, value: u64);
    fn compare_and_set(&self, old: u64, new: u64) -> bool;
}

impl Word for AtomicU64 {
    #[inline]
    fn get(&self) -> u64 {
        self.load(Acquire)
    }

    #[inline]
    fn get_after_swap(&self) -> u64 {
        self.load(SeqCst)
    }

    fn set(&self, value: u64) {
        self.store(value, SeqCst);
        fence(SeqCst);
    }

    #[inline]
    fn raise(&self, value: u64) {
        self.fetch_max(value, AcqRel);
    }

    #[inline]
    fn compare_and_set(&self, old: u64, new: u64) -> bool {
        self.compare_exchange(old, new, SeqCst, Acquire).is_ok()
    }
}

/// A [`Slot`] in shared memory. The alignment keeps each within one cache line.
#[derive(Default)]
#[repr(C, align(32))]
pub struct SharedSlot<W = AtomicU64> {
    pub word: W,
    pub seen: W,
    pub pace: W,
}

/// The outcome of a claim. Only `Issued` has changed the slot.
pub enum Claim {
    Issued(Run),
    Full(Micros),
    /// The next ID is in this tick, which is not below the ceiling.
    AtCeiling(Tick),
}

impl<W: Word> SharedSlot<W> {
    /// Takes up to `want` IDs in a tick below `ceiling`. `floor` raises the slot past ticks that an earlier holder may have used.
    #[inline(always)]
    pub fn claim(
        &self,
        rule: &Rule,
        (floor, ceiling): (impl Fn(Slot) -> Slot, &W),
        clock: impl Fn() -> Time,
        bits: u64,
        want: usize,
    ) -> Result<Claim> {
        loop {
            let (pace, word, seen) = (self.pace.get(), self.word.get(), self.seen.get());
            let slot = floor(Slot { word, seen, pace });
            let now = clock();
            if rule.space().elapsed_us(now) < seen as i64 && word != 0 {
                crate::events::clock_is_behind(now, rule.space().time_of_reading(seen));
            }
            let (next, run) = match rule.step(slot, now, || scatter(now, bits), bits, want)? {
                Step::Issue(next, run) => (next, run),
                Step::Wait(time) => return Ok(Claim::Full(time)),
            };
            if run.tick.0 >= ceiling.get() {
                return Ok(Claim::AtCeiling(run.tick));
            }
            // A process may die between these stores, so their order matters. If `word` went first, the clock reading
            // behind it could be lost, and a later rollback would go unseen. With `word` last, the worst outcome is
            // that after a rollback the others wait one more tick.
            if next.seen > seen {
                self.seen.raise(next.seen);
            }
            if (next.pace == pace || self.pace.compare_and_set(pace, next.pace))
                && self.word.compare_and_set(word, next.word)
            {
                return Ok(Claim::Issued(run));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use loom::sync::{Arc, atomic::AtomicU64};
    use snowmint_core::{Layout, snowflake::issuing::Policy};

    impl Word for AtomicU64 {
        fn get(&self) -> u64 {
            self.load(Acquire)
        }

        /// loom gives `SeqCst` its meaning only in a fence.
        fn get_after_swap(&self) -> u64 {
            loom::sync::atomic::fence(SeqCst);
            self.load(SeqCst)
        }

        fn set(&self, value: u64) {
            self.store(value, SeqCst);
            loom::sync::atomic::fence(SeqCst);
        }

        fn raise(&self, value: u64) {
            self.fetch_max(value, AcqRel);
        }

        fn compare_and_set(&self, old: u64, new: u64) -> bool {
            self.compare_exchange(old, new, SeqCst, Acquire).is_ok()
        }
    }

    /// Runs two threads of `calls` claims each in every interleaving, and hands `check` the IDs each got.
    fn race(start: Slot, calls: usize, policy: Policy, clock: fn(&AtomicU64) -> u64, check: fn([Vec<u64>; 2])) {
        let layout = Layout::parse("time:40,sequence:1;tick=1ms;epoch=0ms").unwrap();
        let rule = Rule::new(&layout, policy).unwrap();
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(move || {
            let slot = SharedSlot { word: start.word.into(), seen: start.seen.into(), pace: start.pace.into() };
            let shared = Arc::new((slot, AtomicU64::new(u64::MAX), AtomicU64::new(0)));
            let issue = move |shared: Arc<(SharedSlot<AtomicU64>, AtomicU64, AtomicU64)>| {
                let (slot, ceiling, readings) = &*shared;
                let now = || Time::from_unix_us(clock(readings) as i64 * 1_000);
                let claims = (0..calls).map(|_| slot.claim(&rule, (|slot| slot, ceiling), now, 0, 1).unwrap());
                claims.filter_map(|claim| if let Claim::Issued(run) = claim { Some(run.first) } else { None }).collect()
            };
            let other = shared.clone();
            let thread = loom::thread::spawn(move || issue(other));
            check([issue(shared), thread.join().unwrap()]);
        });
    }

    fn merged(ids: [Vec<u64>; 2]) -> Vec<u64> {
        assert!(ids.iter().all(|ids| ids.is_sorted_by(|a, b| a < b)));
        let mut all = ids.concat();
        all.sort_unstable();
        all
    }

    #[test]
    fn racing_threads_fill_a_tick_exactly_once() {
        race(Slot::default(), 2, Policy::default(), |_| 100, |ids| assert_eq!(merged(ids), [200, 201]));
    }

    #[test]
    fn a_race_never_looks_like_a_rollback() {
        let strict = Policy { max_rollback: Micros(0), ..Policy::default() };
        let ticking = |readings: &AtomicU64| 100 + readings.fetch_add(1, SeqCst);
        race(Slot::default(), 2, strict, ticking, |ids| {
            let mut all = merged(ids);
            all.dedup();
            assert_eq!(all.len(), 4);
        });
    }

    #[test]
    fn racing_threads_share_one_paced_turn() {
        let full_at_100 = Slot { word: 202, seen: 100_000, pace: 0 };
        race(full_at_100, 2, Policy::default(), |_| 90, |ids| assert_eq!(merged(ids), [202, 203]));
    }
}
