//! Carrying state from a file that was deleted in use to its successor.

use super::file::StateFile;
use crate::host::slot::Word;
use snowmint_core::snowflake::issuing::Tick;
use snowmint_core::{Result, Time};

impl StateFile {
    /// Counts as used whatever `lost` does, slot by slot, so that one worker that is far ahead holds up no other.
    pub fn succeed(&self, lost: &Self, now: Time) -> Result<()> {
        let (space, ours, theirs) = (self.space(), self.table().contents(), lost.table().contents());
        let next_tick = Tick(space.tick_at(now).0 + 1);
        let ceiling = Tick(theirs.stored_ceiling.get()).max(next_tick);
        self.store_ceiling(ceiling, theirs.stored_seen.get())?;
        // A claim that read the clock before the deletion may still be about to change the lost file.
        self.table().raise_slots(space, next_tick, 0);
        for (ours, theirs) in ours.slots.iter().zip(&theirs.slots).filter(|(_, theirs)| theirs.word.get() != 0) {
            ours.seen.raise(theirs.seen.get());
            // A slot above the ceiling would make the file look damaged.
            ours.word.raise(theirs.word.get().min(space.word_before(ceiling)));
        }
        Ok(())
    }
}
