//! The record of which blocks of sequence numbers back-fills have claimed: an empty file for each, in the state folder.
//!
//! Only one process can create a file, so runs need no lock, and one that dies leaves nothing half done.

use super::{failed, file::StateFile, folder, header::file_name, slot::Word};
use crate::{clock, os};
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Error, Result, Time, error};
use std::path::{Path, PathBuf};
use std::{fs::File, io::ErrorKind};

const IN_A_CONTAINER: &str = "Set SNOWMINT_STATE_DIR to a volume that outlasts it. If no later run will have this \
                              worker, not even after a restart";

/// The record for one set of field values.
pub struct Record {
    folder: PathBuf,
    /// What each file's name starts with. The block's number follows.
    prefix: String,
    space: Space,
    bits: u64,
    /// The generators' state file, or a time at which there was none.
    state: Result<StateFile, Time>,
}

impl Record {
    pub fn open(chosen: Option<&Path>, space: Space, bits: u64) -> Result<Self> {
        let folder = folder::for_recording(chosen, IN_A_CONTAINER)?;
        folder::prepare(&folder)?;
        Ok(Self {
            folder,
            prefix: format!("{space}-fields{bits}.backfill-"),
            space,
            bits,
            state: Err(Time::UNIX_EPOCH),
        })
    }

    /// Looks for a generator of this host that has these field values and may have used `tick`. If there is one, this gives
    /// the earliest time at which it may have run.
    pub fn generator_in(&mut self, tick: Tick) -> Result<Option<Time>> {
        if self.state.as_ref().is_err_and(|none_at| tick >= self.space.tick_at(*none_at)) {
            let (now, path) = (clock::now(), self.folder.join(file_name(&self.space)));
            self.state = if path.exists() { Ok(StateFile::open_existing(path)?) } else { Err(now) };
        }
        let Ok(table) = self.state.as_ref().map(StateFile::table) else { return Ok(None) };
        // A reboot and a reset leave every slot at the end of a tick, so one that is part way through has issued since.
        let word = table.contents().slots[self.space.slot_index(self.bits)].word.get();
        let has_issued = word.trailing_zeros() < self.space.sequence_bits;
        Ok((has_issued && tick >= self.space.tick_at(table.created)).then_some(table.created))
    }

    /// Takes a block, unless another run has. It gives true only once the claim is on the disk.
    pub fn claim(&self, block: u64) -> Result<bool> {
        match File::create_new(self.folder.join(format!("{}{block}", self.prefix))) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
            created => {
                let synced = created.and_then(|file| file.sync_all()).and_then(|()| os::sync_folder(&self.folder));
                synced.map(|()| true).map_err(|cause| failed(&self.folder, cause))
            }
        }
    }

    /// The error for a run that could claim no block.
    pub fn used_up(&self) -> Error {
        error!(
            StateUnavailable,
            "other runs of Backfill have taken every sequence number of these field values, so this one would repeat \
             their IDs. Give it a worker that nothing else has had. If none of their IDs was kept, you can instead \
             delete their record, the files {}*",
            self.folder.join(&self.prefix).display()
        )
    }
}
