//! IDs for rows that were made before there were IDs.

use super::NamedValue;
use super::issuing::{Space, Tick};
use crate::{Layout, Micros, Result, Time, error};
use std::collections::BTreeMap;

/// How much later than its row an ID's time may be. Old rows often have whole seconds, which this keeps.
const MAX_SHIFT: Micros = Micros(999_999);

/// Gives IDs for past times, in any order, all different. The same times in the same order give the same IDs.
#[derive(Debug)]
pub struct Backfill {
    space: Space,
    last_tick: Tick,
    bits: u64,
    /// For each tick: how much of it is used, and a tick before which all from this one on are full.
    ticks: BTreeMap<Tick, (u64, Tick)>,
}

impl Backfill {
    /// The field values must be ones that no generator has used at those times.
    pub fn new(layout: &Layout, values: &[NamedValue]) -> Result<Self> {
        let (space, bits) = (Space::of(layout)?, layout.generator_bits(None, values)?);
        Ok(Self { space, last_tick: Tick(layout.last_tick()), bits, ticks: BTreeMap::new() })
    }

    /// An ID in the tick of `time` or, if that is full, in the first free one that starts less than a second later.
    pub fn next(&mut self, time: Time, now: Time) -> Result<u64> {
        if time > now {
            return Err(error!(
                InvalidTime,
                "{time} is in the future, where a generator could still issue the same ID"
            ));
        }
        let (space, wanted) = (self.space, self.space.tick_at(time));
        if time < space.epoch || wanted > self.last_tick {
            let (first, last) = (space.epoch, space.start_of(self.last_tick));
            let fix = "back-filling needs an epoch before the oldest row";
            return Err(error!(InvalidTime, "{time} is outside this layout's years, {first} to {last}: {fix}"));
        }
        let limit = space.tick_at(space.start_of(wanted) + MAX_SHIFT).min(self.last_tick);
        let resume = self.ticks.get(&wanted).map_or(wanted, |(_, resume)| *resume);
        for tick in (resume.0..=limit.0).map(Tick) {
            let (used, _) = self.ticks.entry(tick).or_insert((0, tick));
            if *used >> space.sequence_bits == 0 {
                let id = tick.0 << space.time_shift | *used << space.sequence_shift | self.bits;
                *used += 1;
                self.ticks.entry(wanted).and_modify(|(_, resume)| *resume = tick);
                return Ok(id);
            }
        }
        Err(error!(SequenceExhausted, "the second from {time} has no ID left: back-fill the rest under another worker"))
    }
}
