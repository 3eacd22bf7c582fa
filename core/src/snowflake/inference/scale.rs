//! Which bits of an ID count time, and in what steps.

use super::{SECOND, sample::Row};
use std::ops::RangeInclusive;

/// In microseconds.
const TICKS: [i64; 7] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000];
/// With fewer bits below time, a counter that gains one a second would pass for a layout.
const SHIFTS: RangeInclusive<u32> = 4..=48;
/// The nearest two scales, such as 2^22 a millisecond and 2^32 a second, are 2.4% apart. This is half that, in bits.
const NEAR: f64 = 0.017;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale {
    /// How many low bits hold time and all that is below it.
    pub width: u32,
    pub shift: u32,
    pub tick: i64,
}

impl Scale {
    /// The scale that most pairs of shuffled rows point to. Pairs with an outlier scatter their votes.
    pub fn elect(rows: &[Row], width: u32) -> Option<Self> {
        let tick_bits = TICKS.map(|tick| (tick, (tick as f64).log2()));
        let vote = |pair: &[Row]| {
            let gain = i128::from(low_bits(pair[1].id, width)) - i128::from(low_bits(pair[0].id, width));
            let slope_bits = (gain as f64 / (pair[1].stamp() - pair[0].stamp()) as f64).log2();
            tick_bits.iter().find_map(|&(tick, tick_bits)| {
                let bits = slope_bits + tick_bits;
                let shift = bits.round() as u32;
                let is_near = (bits - f64::from(shift)).abs() < NEAR;
                (is_near && SHIFTS.contains(&shift) && shift < width).then_some(Self { width, shift, tick })
            })
        };
        let mut votes: Vec<_> = rows.windows(2).filter_map(vote).collect();
        votes.sort_unstable();
        votes.chunk_by(Self::eq).max_by_key(|same| same.len()).map(|same| same[0])
    }

    /// How long after the epoch this ID's tick began, in microseconds.
    pub fn elapsed(&self, id: u64) -> i128 {
        i128::from(low_bits(id, self.width) >> self.shift) * i128::from(self.tick)
    }

    /// How much an ID grows in a second.
    pub fn rate(&self) -> i128 {
        (SECOND << self.shift) / i128::from(self.tick)
    }

    /// The epoch that this row would give if its stamp were exact.
    pub fn epoch_of(&self, row: &Row) -> i128 {
        row.stamp() - self.elapsed(row.id)
    }
}

fn low_bits(id: u64, width: u32) -> u64 {
    id & (u64::MAX >> (64 - width))
}
