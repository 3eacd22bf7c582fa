//! The part of a layout that decides whether two generators could make the same ID.

use crate::{Layout, Micros, Result, Time, error};

/// How many slots an ID space has.
pub const SLOTS: usize = 1 << 16;

/// A value of the time field: whole ticks since the epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(pub u64);

/// Where time and sequence lie and what time means. Names and the width of time are left out on purpose: layouts that
/// differ only in those make the same IDs, so they must share their state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Space {
    /// How many bits lie below time.
    pub time_shift: u32,
    /// How many bits lie below the sequence.
    pub sequence_shift: u32,
    /// The width of the sequence.
    pub sequence_bits: u32,
    /// The length of a tick.
    pub tick: Micros,
    /// The start of tick 0.
    pub epoch: Time,
}

impl Space {
    /// The space of a layout that can generate.
    pub fn of(layout: &Layout) -> Result<Self> {
        let sequence = layout.sequence_field().ok_or_else(|| {
            error!(InvalidLayout, "{layout} has no field named sequence, so it can decode IDs but not generate them: rename seq, or add one")
        })?;
        Ok(Self {
            time_shift: layout.time_field().shift,
            sequence_shift: sequence.shift,
            sequence_bits: sequence.bits,
            tick: layout.tick_micros(),
            epoch: layout.epoch(),
        })
    }

    /// The slot for a generator's field bits. Any 16 neighbouring bits give distinct slots; field values that share one
    /// share only its capacity. State files depend on this function, so it must never change.
    #[inline]
    pub fn slot_index(&self, bits: u64) -> usize {
        let below_sequence = bits & ((1 << self.sequence_shift) - 1);
        let packed = (bits ^ below_sequence) >> self.sequence_bits | below_sequence;
        let folded = packed ^ packed >> 32;
        (folded ^ folded >> 16) as usize % SLOTS
    }

    /// The tick that holds `time`, or tick 0 before the epoch.
    #[inline]
    pub fn tick_at(&self, time: Time) -> Tick {
        Tick(time.since(self.epoch).0.max(0) as u64 / self.tick.0 as u64)
    }

    /// The microseconds from the epoch to `time`. A time far enough back to wrap round lands beyond every tick.
    #[inline]
    pub fn elapsed_us(&self, time: Time) -> i64 {
        time.unix_us().wrapping_sub(self.epoch.unix_us())
    }

    /// When `tick` starts.
    #[inline]
    pub fn start_of(&self, tick: Tick) -> Time {
        self.epoch + Micros(i64::try_from(tick.0).unwrap_or(i64::MAX).saturating_mul(self.tick.0))
    }

    /// The slot word which says that every tick before `tick` is used up.
    pub fn word_before(&self, tick: Tick) -> u64 {
        tick.0.min(1 << (63 - self.sequence_bits)) << self.sequence_bits
    }

    /// The first tick that `word` has not touched.
    pub fn tick_after(&self, word: u64) -> Tick {
        Tick(word.div_ceil(1 << self.sequence_bits))
    }

    /// `time` as a slot stores a clock reading: microseconds since the epoch, cut to whole milliseconds so that the
    /// stored value changes at most once in each.
    #[inline]
    pub fn reading(&self, time: Time) -> u64 {
        time.since(self.epoch).0.max(0) as u64 / 1_000 * 1_000
    }

    /// The time of a stored clock reading.
    #[inline]
    pub fn time_of_reading(&self, reading: u64) -> Time {
        self.epoch + Micros(i64::try_from(reading).unwrap_or(i64::MAX))
    }
}

/// Writes the name that state files and lease records know the space by, which must never change.
impl std::fmt::Display for Space {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { time_shift, sequence_shift, sequence_bits, tick, epoch } = self;
        write!(f, "time{time_shift}-seq{sequence_shift}x{sequence_bits}-tick{}-epoch{}", tick.0, epoch.unix_us())
    }
}
