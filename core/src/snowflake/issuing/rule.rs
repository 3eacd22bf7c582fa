//! The issuing rule: from a slot and a clock reading to the next slot, a wait or an error.

use super::{Policy, SequenceStart, Space, Tick};
use crate::{Error, Layout, Micros, Result, Time, error};

/// A word that is ahead of the clock by up to this and a tick is waited out, which covers the ceiling after a reboot.
/// One that is further ahead, as another generator's borrowing can leave it, is paced as after a rollback.
const LONGEST_WAIT: Micros = Micros::from_ms(4_000);

/// What is remembered about the IDs issued for one set of field values. All zeros is a slot that was never used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// One more than the last tick and sequence issued, taken as one number. Uniqueness rests on this alone.
    pub word: u64,
    /// The highest clock reading seen; see [`Space::reading`].
    pub seen: u64,
    /// While the word runs ahead because the clock stepped back: one more than the clock's tick when the word last moved
    /// on. Else 0.
    pub pace: u64,
}

/// Evenly spaced IDs: of one tick, or of one segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The lowest of them.
    pub first: u64,
    /// How many there are: at least one.
    pub count: usize,
    /// Their tick.
    pub tick: Tick,
    /// How far each is above the one before.
    pub stride: u64,
}

impl Run {
    /// Integers that have no tick.
    #[inline]
    pub fn plain(first: u64, count: usize, stride: u64) -> Self {
        Self { first, count, tick: Tick(0), stride }
    }

    /// IDs of one tick with the field values `bits`, from this sequence number on.
    #[inline(always)]
    pub(super) fn in_tick(space: &Space, tick: Tick, sequence: u64, bits: u64, count: usize) -> Self {
        let first = tick.0 << space.time_shift | sequence << space.sequence_shift | bits;
        Self { first, count, tick, stride: 1 << space.sequence_shift }
    }

    /// The IDs, in order.
    #[inline]
    pub fn ids(self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.count).map(move |index| self.first + index as u64 * self.stride)
    }

    /// Puts the IDs at the start of `places`, and returns the places that are left.
    #[inline]
    pub fn write(self, places: &mut [u64]) -> &mut [u64] {
        let (filled, rest) = places.split_at_mut(self.count);
        // A running sum vectorises well. A 64-bit product, as in `ids`, doesn't.
        let mut id = self.first;
        for place in filled {
            *place = id;
            id = id.wrapping_add(self.stride);
        }
        rest
    }
}

/// What the rule says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The IDs are the caller's, once it has stored the slot.
    Issue(Slot, Run),
    /// The tick is full. Ask again after this long.
    Wait(Micros),
}

/// Where the next ID goes. The *open* tick is the lowest that still has a free sequence number.
enum Case {
    /// The open tick has been begun, and the clock has not left it behind.
    SameTick,
    /// The clock has reached a tick that has no ID yet.
    NewTick(Tick),
    /// The open tick is ahead of the clock, by no more than the policy allows.
    Borrow,
    /// The open tick is too far ahead to wait for, as after a rollback. This is rate limiting: one such tick may be
    /// begun for each tick of the clock, so IDs keep coming and get no further ahead. It holds the slot's new `pace`.
    Pace(u64),
    /// No tick may be begun for this long.
    Wait(Micros),
}

/// The rule for one layout and policy.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    space: Space,
    last_tick: Tick,
    policy: Policy,
}

impl Rule {
    /// Fails for a layout that can only decode.
    pub fn new(layout: &Layout, policy: Policy) -> Result<Self> {
        Ok(Self { space: Space::of(layout)?, last_tick: Tick(layout.last_tick()), policy })
    }

    /// The space that its IDs are in.
    #[inline]
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// An unused slot of state that was made at `created`. A process that died just before may have used the ticks up
    /// to then, and borrowed more, so they count as used.
    pub fn fresh_slot(&self, created: Time) -> Slot {
        let Tick(used) = self.space.tick_at(created + self.policy.borrow);
        Slot { word: self.space.word_before(Tick(used + 1)), seen: self.space.reading(created), pace: 0 }
    }

    /// Takes up to `want` IDs with the field values `bits`. `now` must have been read after `slot` was: in the other
    /// order, someone else's later reading looks like a clock that stepped back.
    #[inline(always)]
    pub fn step(&self, slot: Slot, now: Time, random: impl FnOnce() -> u64, bits: u64, want: usize) -> Result<Step> {
        let Self { space, policy, .. } = self;
        if self.is_steady(slot, now) {
            let (open, used) = self.open_tick(slot);
            let count = ((1 << space.sequence_bits) - used).min(want as u64);
            let run = Run::in_tick(space, open, used, bits, count as usize);
            return Ok(Step::Issue(Slot { word: slot.word + count, ..slot }, run));
        }

        let behind = space.time_of_reading(slot.seen).since(now);
        if behind > policy.max_rollback && slot.word != 0 {
            return Err(self.moved_backwards(behind));
        }
        if now < space.epoch {
            return Err(self.expired(now));
        }

        let per_tick = 1u64 << space.sequence_bits;
        let (open, used) = self.open_tick(slot);
        let used_up = used == 0 && slot.word != 0;
        let (tick, sequence, pace) = match self.case(slot, now, behind) {
            Case::SameTick => (open, used, slot.pace),
            Case::NewTick(tick) if policy.sequence_start == SequenceStart::Random && !used_up => {
                let lowest_quarter = (per_tick - 1) >> 2;
                (tick, random() & lowest_quarter, 0)
            }
            Case::NewTick(tick) => (tick, 0, 0),
            Case::Borrow => (open, 0, 0),
            Case::Pace(pace) => (open, 0, pace),
            Case::Wait(time) => return Ok(Step::Wait(time)),
        };
        if tick > self.last_tick {
            return Err(self.expired(now));
        }

        let count = (per_tick - sequence).min(want as u64);
        let word = (tick.0 << space.sequence_bits) + sequence + count;
        Ok(Step::Issue(
            Slot { word, seen: slot.seen.max(space.reading(now)), pace },
            Run::in_tick(space, tick, sequence, bits, count as usize),
        ))
    }

    /// Whether this is [`Case::SameTick`], in the very millisecond of the highest reading. Under load nearly every call is,
    /// and it needs none of the other checks.
    #[inline(always)]
    fn is_steady(&self, slot: Slot, now: Time) -> bool {
        let (elapsed, (open, used)) = (self.space.elapsed_us(now) as u64, self.open_tick(slot));
        // No tick up to the last has an end that overflows.
        let is_in_tick = open <= self.last_tick && elapsed < (open.0 + 1) * self.space.tick.0 as u64;
        elapsed.wrapping_sub(slot.seen) < 1_000 && used != 0 && is_in_tick
    }

    /// The open tick, and how many of its sequence numbers are used.
    #[inline(always)]
    fn open_tick(&self, slot: Slot) -> (Tick, u64) {
        let bits = self.space.sequence_bits;
        (Tick(slot.word >> bits), slot.word & ((1 << bits) - 1))
    }

    /// `behind` is how far `now` is below the slot's highest clock reading.
    #[inline(always)]
    fn case(&self, slot: Slot, now: Time, behind: Micros) -> Case {
        let (Self { space, policy, .. }, (open, used)) = (self, self.open_tick(slot));
        if used != 0 && now < space.start_of(Tick(open.0 + 1)) {
            return Case::SameTick;
        }
        let clock = space.tick_at(now);
        if clock >= open {
            return Case::NewTick(clock);
        }
        // A tick past the layout's last is not waited for, since it will be refused.
        if open > self.last_tick || space.start_of(open) <= now + policy.borrow {
            return Case::Borrow;
        }
        // A word that a rollback left ahead stays ahead under load even once the clock has passed `seen` again, so
        // pacing goes on until the clock has caught up with the word.
        let wait = space.start_of(open).since(now + policy.borrow);
        let too_long = wait.0 - space.tick.0 > LONGEST_WAIT.0;
        let next_clock_tick = Tick(clock.0 + 1);
        let is_paced = (behind > Micros(0) || slot.pace != 0 || too_long) && open > next_clock_tick;
        if !is_paced {
            Case::Wait(wait)
        } else if slot.pace == next_clock_tick.0 {
            Case::Wait(space.start_of(next_clock_tick).since(now))
        } else {
            Case::Pace(next_clock_tick.0)
        }
    }

    /// Fails if `now` is outside the layout's years. State made at such a time would be left unusable.
    pub fn check_years(&self, now: Time) -> Result<()> {
        self.step(Slot::default(), now, || 0, 0, 1).map(drop)
    }

    /// The error for a [`Step::Wait`] in a generator that never waits.
    #[cold]
    pub fn exhausted(&self) -> Error {
        let (per_tick, tick) = (1u64 << self.space.sequence_bits, self.space.tick);
        error!(
            SequenceExhausted,
            "the sequence of this tick ({per_tick} IDs in {tick}) is used up, and this generator does not wait: call \
             again once the clock has moved, or allow later ticks with `borrow_ms`"
        )
    }

    #[cold]
    fn moved_backwards(&self, behind: Micros) -> Error {
        let (gap, allowed) = (Micros(behind.0.saturating_add(999)).as_ms(), self.policy.max_rollback.as_ms());
        error!(
            ClockMovedBackwards,
            "the clock is {gap} ms behind its highest reading, and `max_rollback_ms` allows {allowed}. Correct the \
             clock, wait for it to catch up, or raise `max_rollback_ms`"
        )
    }

    #[cold]
    fn expired(&self, now: Time) -> Error {
        let (first, last) = (self.space.epoch, self.space.start_of(self.last_tick));
        let fix = if now < first { "an earlier epoch" } else { "a later epoch or more bits of time" };
        error!(
            LayoutExpired,
            "this layout's ticks run from {first} to {last}, and none is free at {now}. Check the clock, or use a \
             layout with {fix}"
        )
    }
}

/// Randomness for [`Rule::step`], stirred from the clock and the field bits (the SplitMix64 finaliser). It only spreads
/// IDs over shards, so it needs no secret, and with no state it has nothing for a fork to copy.
#[inline]
pub fn scatter(now: Time, bits: u64) -> u64 {
    let x = (now.unix_us() as u64 ^ bits.rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
