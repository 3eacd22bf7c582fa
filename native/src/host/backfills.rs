//! The record of which blocks of sequence numbers back-fills have claimed: an empty file for each, in the state folder.
//!
//! Only one process can create a file, so runs need no lock, and one that dies leaves nothing half done.

use super::{failed, file::StateFile, folder, header::file_name, slot::Word};
use crate::os;
use snowmint_core::snowflake::issuing::Space;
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
    /// The time from which a generator of this host may have issued IDs with these field values.
    pub generating_since: Option<Time>,
}

impl Record {
    pub fn open(chosen: Option<&Path>, space: &Space, bits: u64) -> Result<Self> {
        let folder = folder::for_recording(chosen, IN_A_CONTAINER)?;
        folder::prepare(&folder)?;
        let state = Some(folder.join(file_name(space))).filter(|path| path.exists());
        // A reboot and a reset leave every slot at the end of a tick, so one that is part way through has issued since.
        let has_issued = |file: &StateFile| {
            file.table().contents().slots[space.slot_index(bits)].word.get().trailing_zeros() < space.sequence_bits
        };
        let file = state.map(StateFile::open_existing).transpose()?.filter(has_issued);
        let generating_since = file.map(|file| file.table().created);
        Ok(Self { folder, prefix: format!("{space}-fields{bits}.backfill-"), generating_since })
    }

    /// Takes a block, unless another run has. A yes is on the disk.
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
