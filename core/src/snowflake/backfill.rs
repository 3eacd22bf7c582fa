//! IDs for rows that were made before there were IDs.
//!
//! Rows come in any order, so no high-water mark can keep two runs apart. Instead the sequence's range is cut into blocks,
//! and a run claims a block, in every tick at once, before it uses it. One block is enough until a tick fills it.

use super::NamedValue;
use super::issuing::{Space, Tick};
use crate::{Layout, Micros, Result, Time, error};
use std::collections::BTreeMap;

/// How much later than its row an ID's time may be. Old rows often have whole seconds, which this keeps.
const MAX_SHIFT: Micros = Micros(999_999);

/// The sequence's range has at most 2^8 blocks. Records of back-fills depend on this, so it must never change.
const BLOCK_NUMBER_BITS: u32 = 8;

/// One run, which gives IDs for past times, in any order, all different.
#[derive(Debug)]
pub struct Backfill {
    /// The space that its IDs are in.
    pub space: Space,
    /// Its field values, in their places in an ID.
    pub bits: u64,
    layout: Layout,
    /// The blocks that it has claimed, in order, and the first that it has not yet tried to.
    blocks: Vec<u64>,
    next_block: u64,
    /// For each tick: how many IDs it has, and a tick before which all from this one on are full.
    ticks: BTreeMap<Tick, (u64, Tick)>,
}

impl Backfill {
    /// The field values must be ones that no generator has used at those times.
    pub fn new(layout: &Layout, values: &[NamedValue]) -> Result<Self> {
        let (space, bits) = (Space::of(layout)?, layout.generator_bits(None, values)?);
        Ok(Self { space, bits, layout: layout.clone(), blocks: Vec::new(), next_block: 0, ticks: BTreeMap::new() })
    }

    /// Whether it has claimed any block.
    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The tick of one of its IDs.
    pub fn tick_of(&self, id: u64) -> Tick {
        Tick((id ^ self.bits) >> self.space.time_shift)
    }

    /// The sequence number of this run's `index`th ID in a tick, if it has or can claim the block for that.
    fn sequence(&mut self, index: u64, claim: &mut impl FnMut(u64) -> Result<bool>) -> Result<Option<u64>> {
        let size_bits = self.space.sequence_bits.saturating_sub(BLOCK_NUMBER_BITS);
        let (place, offset) = ((index >> size_bits) as usize, index & ((1 << size_bits) - 1));
        while place == self.blocks.len() && self.next_block < 1 << (self.space.sequence_bits - size_bits) {
            if claim(self.next_block)? {
                self.blocks.push(self.next_block);
            }
            self.next_block += 1;
        }
        Ok(self.blocks.get(place).map(|block| block << size_bits | offset))
    }

    /// The spec of this layout with its epoch at the start of the year of `time`, and when that layout would end.
    fn layout_from(&self, time: Time) -> Option<(String, Time)> {
        let spec = format!("{};epoch={}-01-01", self.layout.to_string().rsplit_once(";epoch=")?.0, time.date().0);
        let layout = Layout::parse(&spec).ok()?;
        Some((spec, Space::of(&layout).ok()?.start_of(Tick(layout.last_tick()))))
    }

    /// An ID in the tick of `time` or, if that is full, in the first free one that starts less than a second later.
    /// `claim` takes a block for good, and says false if another run has it.
    pub fn next(&mut self, time: Time, now: Time, mut claim: impl FnMut(u64) -> Result<bool>) -> Result<u64> {
        if time > now {
            return Err(error!(
                InvalidTime,
                "{time} is in the future, where a generator could still issue the same ID"
            ));
        }
        let (space, wanted, last_tick) = (self.space, self.space.tick_at(time), Tick(self.layout.last_tick()));
        if time < space.epoch || wanted > last_tick {
            let (first, last) = (space.epoch, space.start_of(last_tick));
            let fix = match self.layout_from(time).filter(|(_, end)| *end > now) {
                Some((spec, end)) if time < first => format!(
                    "if that is the oldest row, use the layout \"{spec}\", which lasts until {}. The table's generators \
                     and readers need it too, so change it before any ID is stored",
                    end.date().0
                ),
                _ => {
                    "back-filling needs an epoch before the oldest row, and time bits that reach from it to now".into()
                }
            };
            return Err(error!(InvalidTime, "{time} is outside this layout's years, {first} to {last}: {fix}"));
        }
        let limit = space.tick_at(space.start_of(wanted) + MAX_SHIFT).min(last_tick);
        let resume = self.ticks.get(&wanted).map_or(wanted, |(_, resume)| *resume);
        for tick in (resume.0..=limit.0).map(Tick) {
            let used = self.ticks.entry(tick).or_insert((0, tick)).0;
            if let Some(sequence) = self.sequence(used, &mut claim)? {
                self.ticks.entry(tick).and_modify(|(used, _)| *used += 1);
                self.ticks.entry(wanted).and_modify(|(_, resume)| *resume = tick);
                return Ok(tick.0 << space.time_shift | sequence << space.sequence_shift | self.bits);
            }
        }
        Err(error!(SequenceExhausted, "the second from {time} has no ID left: back-fill the rest under another worker"))
    }
}
