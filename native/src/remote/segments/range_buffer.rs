//! The claimed integers that one process has yet to hand out: a current range, and perhaps the next.
//!
//! This is double buffering, as in Leaf: the next range is loaded while the current one is in use. Taking an integer is
//! one compare-and-swap, and only the two turning points of a range take the lock.

use super::sync::{AtomicU64, Mutex, MutexGuard};
use snowmint_core::snowflake::issuing::Run;
use std::ops::Range;
use std::sync::{PoisonError, atomic::Ordering::*};
use std::time::{Duration, Instant};

pub struct RangeBuffer {
    stride: u64,
    next: AtomicU64,
    /// A caller that reaches this takes the lock. It is first a tenth of the way into the current range, where the next is
    /// asked for, and then at its end.
    limit: AtomicU64,
    ranges: Mutex<Ranges>,
}

#[derive(Default)]
struct Ranges {
    end: u64,
    spare: Option<Range<u64>>,
    /// The summed length of every range so far, and when the first came.
    added: Option<(u64, Instant)>,
}

impl RangeBuffer {
    pub fn new(stride: u64) -> Self {
        Self { stride, next: AtomicU64::new(0), limit: AtomicU64::new(0), ranges: Mutex::default() }
    }

    fn ranges(&self) -> MutexGuard<'_, Ranges> {
        self.ranges.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes up to `want` IDs, if there are any. Ranges below `floor` are dropped, and none may straddle it. `load_next` is
    /// called when it is time to load the next range.
    #[inline(always)]
    pub fn take(&self, want: usize, floor: u64, load_next: impl Fn()) -> Option<Run> {
        loop {
            // Ranges only rise, and `next` is stored first, so a `limit` never covers an older range's `next`.
            let (limit, next) = (self.limit.load(Acquire), self.next.load(Acquire));
            if next >= limit {
                self.move_limit(&load_next)?;
                continue;
            }
            // A range is dropped by taking all of it, so `next` keeps to the lane for a caller whose floor is still lower.
            let want = if next < floor { u64::MAX } else { want as u64 };
            let count = if want == 1 { 1 } else { (limit - next).div_ceil(self.stride).min(want) };
            if self.next.compare_exchange(next, next + count * self.stride, AcqRel, Acquire).is_ok() && next >= floor {
                return Some(Run::plain(next, count as usize, self.stride));
            }
        }
    }

    #[cold]
    fn move_limit(&self, load_next: &dyn Fn()) -> Option<()> {
        let mut ranges = self.ranges();
        let (limit, next) = (self.limit.load(Acquire), self.next.load(Acquire));
        if next >= limit && limit < ranges.end {
            self.limit.store(ranges.end, Release);
            drop(ranges);
            load_next();
        } else if next >= limit {
            let Range { start, end } = ranges.spare.take()?;
            ranges.end = end;
            self.next.store(start, Release);
            self.limit.store(start + (end - start) / 10, Release);
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        let ranges = self.ranges();
        ranges.spare.is_none() && self.next.load(Acquire) >= ranges.end
    }

    /// Whether a tenth of the current range is gone, and there is no next one.
    pub fn wants_more(&self) -> bool {
        let ranges = self.ranges();
        ranges.spare.is_none() && self.next.load(Acquire).max(self.limit.load(Acquire)) >= ranges.end
    }

    pub fn add(&self, range: Range<u64>) {
        let mut ranges = self.ranges();
        ranges.added.get_or_insert((0, Instant::now())).0 += range.end - range.start;
        ranges.spare = Some(range);
    }

    /// How long the integers in hand would last at the average rate so far, up to a day. It is zero only if there are none.
    pub fn lasts(&self) -> Duration {
        let Ranges { end, spare, added: Some((added, first)) } = &*self.ranges() else { return Duration::ZERO };
        let left =
            end.saturating_sub(self.next.load(Acquire)) + spare.as_ref().map_or(0, |spare| spare.end - spare.start);
        let seconds = first.elapsed().as_secs_f64() * left as f64 / (added - left).max(1) as f64;
        if left == 0 { Duration::ZERO } else { Duration::from_secs_f64(seconds.clamp(0.001, 86_400.0)) }
    }
}
