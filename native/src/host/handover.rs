//! Carrying state from one file to another: after a deletion, and from a folder that is no longer the default.

use super::{file::StateFile, header::file_name};
use crate::host::slot::Word;
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Result, Time};
use std::sync::atomic::Ordering::SeqCst;
use std::{fs, path::Path};

impl StateFile {
    /// Takes over from a file that was deleted in use.
    pub fn succeed(&self, lost: &Self, clock: impl Fn() -> Time) -> Result<()> {
        self.absorb(lost, clock())?;
        // A process of an earlier release looks at the path only when it reaches the ceiling, so this sends it here.
        // What it issued in the meantime is in the second pass.
        lost.table().contents().ceiling.store(0, SeqCst);
        let now = clock();
        self.absorb(lost, now)?;
        self.table().raise_slots(self.space(), Tick(self.space().tick_at(now).0 + 1), 0);
        Ok(())
    }

    /// Opens the file in `folder`, where earlier releases keep theirs in `former`. One file gets both names, so that
    /// releases can run side by side. Where that can't be done, the former file's state is copied.
    pub fn open_moved(
        former: &Path,
        folder: &Path,
        space: &Space,
        boot: Option<&str>,
        clock: impl Fn() -> Time,
    ) -> Result<Self> {
        let (former_path, path) = (former.join(file_name(space)), folder.join(file_name(space)));
        let old = former_path.exists().then(|| Self::open(former, space, boot, &clock)).transpose()?;
        // This fails if there is no former file, or already a new one.
        _ = fs::hard_link(&former_path, &path);
        let file = Self::open(folder, space, boot, &clock)?;
        match old {
            Some(old) => file.absorb(&old, clock())?,
            None => _ = fs::create_dir_all(former).and_then(|()| fs::hard_link(&path, &former_path)),
        }
        Ok(file)
    }

    /// Counts as used whatever `other` does, slot by slot, so that one worker that is far ahead holds up no other.
    fn absorb(&self, other: &Self, now: Time) -> Result<()> {
        let (space, ours, theirs) = (self.space(), self.table().contents(), other.table().contents());
        let ceiling = Tick(theirs.stored_ceiling.get().max(space.tick_at(now).0 + 1));
        self.store_ceiling(ceiling, theirs.stored_seen.get())?;
        for (ours, theirs) in ours.slots.iter().zip(&theirs.slots).filter(|(_, theirs)| theirs.word.get() != 0) {
            ours.seen.raise(theirs.seen.get());
            // A slot above the ceiling would make the file look damaged.
            ours.word.raise(theirs.word.get().min(space.word_before(ceiling)));
        }
        Ok(())
    }
}
