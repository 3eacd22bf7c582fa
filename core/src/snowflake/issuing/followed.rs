//! IDs for `follow_clock`, where a test's clock jumps about and no state may be touched.
//!
//! They must differ from the ordinary IDs that the process makes before and after. A new tick's sequence starts in its lowest
//! quarter, so ordinary IDs seldom reach the upper half, and followed IDs take only that. Where ordinary IDs did reach it,
//! followed IDs move on to a later tick; and ordinary IDs skip the upper half of a tick that followed IDs have used.

use super::{Rule, Run, Space, Tick};
use crate::{Result, Time};
use std::ops::Range;

/// The ticks that followed IDs have used, with how many each has, in order of their keys.
#[derive(Debug, Default)]
pub struct FollowedTicks(Vec<((Space, u64, Tick), u64)>);

impl FollowedTicks {
    /// None yet.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Takes up to `want` IDs in the first tick from `now` on that has room. In `busy`, ordinary IDs may have taken any.
    pub fn claim(&mut self, rule: &Rule, (now, busy): (Time, Range<Time>), bits: u64, want: usize) -> Result<Run> {
        rule.check_years(now)?;
        let (space, half) = (*rule.space(), 1 << (rule.space().sequence_bits - 1));
        let mut tick = space.tick_at(now);
        loop {
            if busy.contains(&space.start_of(tick)) {
                tick = space.tick_at(busy.end).max(Tick(tick.0 + 1));
                continue;
            }
            rule.check_years(space.start_of(tick))?;
            let index = self.find((space, bits, tick)).unwrap_or_else(|index| {
                self.0.insert(index, ((space, bits, tick), 0));
                index
            });
            let used = &mut self.0[index].1;
            let count = (half - *used).min(want as u64);
            if count > 0 {
                *used += count;
                return Ok(Run::in_tick(&space, tick, half + *used - count, bits, count as usize));
            }
            tick.0 += 1;
        }
    }

    /// Whether followed IDs have used `tick` with the field values of `id`, which is in that tick.
    pub fn has_used(&self, space: &Space, id: u64, tick: Tick) -> bool {
        let sequence = ((1 << space.sequence_bits) - 1) << space.sequence_shift;
        self.find((*space, id & !sequence & !(tick.0 << space.time_shift), tick)).is_ok()
    }

    fn find(&self, key: (Space, u64, Tick)) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |(key, _)| *key)
    }
}

impl Space {
    /// Whether an ordinary run reaches the upper half of its tick's sequence.
    #[inline(always)]
    pub fn reaches_upper_half(&self, run: Run) -> bool {
        let last = (run.first >> self.sequence_shift) + (run.count as u64 - 1);
        last >> (self.sequence_bits - 1) & 1 == 1
    }

    /// The times of a tick.
    #[inline]
    pub fn span_of(&self, tick: Tick) -> Range<Time> {
        self.start_of(tick)..self.start_of(Tick(tick.0 + 1))
    }
}
