//! The slots of one ID space and their ceiling, in a file or in private memory.

use crate::host::slot::{Claim, SharedSlot, Word};
use memmap2::{MmapOptions, MmapRaw};
use snowmint_core::snowflake::issuing::{Rule, SLOTS, Slot, Space, Tick};
use snowmint_core::{Error, Result, Time, error};
use std::sync::atomic::AtomicU64;
use std::{fs::File, io};

/// How many words of a table never change; a state file keeps its header there.
pub const HEADER_WORDS: usize = 16;

/// A table's memory, and so the format of a state file. `docs/architecture.md` describes it.
#[repr(C)]
pub struct Contents {
    header: [AtomicU64; HEADER_WORDS],
    /// No ID is issued in this tick or later.
    pub ceiling: AtomicU64,
    /// The ceiling on its way to the disk. It is never below `ceiling`.
    pub stored_ceiling: AtomicU64,
    /// The clock reading when that was last raised.
    pub stored_seen: AtomicU64,
    /// Identifies the boot in which the slots are known to be whole.
    pub boot: AtomicU64,
    reserved: [AtomicU64; 492],
    pub slots: [SharedSlot; SLOTS],
}

pub struct Table {
    map: MmapRaw,
    /// No ID of this table is from before this time.
    pub created: Time,
}

impl Table {
    pub const SIZE: usize = size_of::<Contents>();
    const HEADER_SIZE: usize = std::mem::offset_of!(Contents, slots);

    /// A table that only this process sees. Its pages take up memory only once they are used.
    pub fn private(created: Time) -> Result<Self> {
        let map = MmapOptions::new().len(Self::SIZE).map_anon();
        Ok(Self { map: map.map_err(|cause| error!(StateUnavailable, "no memory for slots: {cause}"))?.into(), created })
    }

    /// Maps a file whose length the caller has checked.
    pub fn shared(file: &File, created: Time) -> io::Result<Self> {
        Ok(Self { map: MmapOptions::new().len(Self::SIZE).map_raw(file)?, created })
    }

    #[inline]
    pub fn contents(&self) -> &Contents {
        // SAFETY: the mapping is page-aligned, as large as `Contents`, and lives as long as `self`. Every field is an
        // atomic integer, so any bytes are valid and other processes may write them.
        unsafe { &*self.map.as_ptr().cast() }
    }

    #[inline(always)]
    pub fn claim(&self, rule: &Rule, clock: impl Fn() -> Time, bits: u64, want: usize) -> Result<Claim> {
        let Contents { slots, ceiling, .. } = self.contents();
        let or_fresh = |slot| self.or_fresh(rule, slot);
        slots[rule.space().slot_index(bits)].claim(rule, (or_fresh, ceiling), clock, bits, want)
    }

    #[inline(always)]
    fn or_fresh(&self, rule: &Rule, slot: Slot) -> Slot {
        if slot.word == 0 { rule.fresh_slot(self.created) } else { slot }
    }

    /// Why a claim would fail now, if it would. This takes nothing.
    pub fn fault(&self, rule: &Rule, bits: u64) -> Option<Error> {
        let SharedSlot { word, seen, .. } = &self.contents().slots[rule.space().slot_index(bits)];
        let slot = Slot { word: word.get(), seen: seen.get(), pace: 0 };
        rule.step(slot, crate::clock::now(), || 0, bits, 1).err()
    }

    /// The highest clock reading that counts for these field values.
    pub fn highest_reading(&self, rule: &Rule, bits: u64) -> Time {
        let SharedSlot { word, seen, .. } = &self.contents().slots[rule.space().slot_index(bits)];
        rule.space().time_of_reading(self.or_fresh(rule, Slot { word: word.get(), seen: seen.get(), pace: 0 }).seen)
    }

    /// Marks every tick before `tick` as used in every slot, and the clock as having read `seen`.
    pub fn raise_slots(&self, space: &Space, tick: Tick, seen: u64) {
        for slot in &self.contents().slots {
            slot.seen.raise(seen);
            slot.word.raise(space.word_before(tick));
        }
    }

    /// The first tick that no slot has touched.
    pub fn first_unused_tick(&self, space: &Space) -> Tick {
        space.tick_after(self.contents().slots.iter().map(|slot| slot.word.get()).max().unwrap_or(0))
    }

    /// Returns once all of it is on the disk.
    pub fn sync(&self) -> io::Result<()> {
        self.map.flush()
    }

    /// Returns once everything but the slots is on the disk.
    pub fn sync_header(&self) -> io::Result<()> {
        self.map.flush_range(0, Self::HEADER_SIZE)
    }
}
