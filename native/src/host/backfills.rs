//! The record of which blocks of sequence numbers back-fills have claimed: an empty file for each, named by its number.
//!
//! Only one process can create a file, so runs need no lock, and one that dies leaves nothing half done.

use super::{failed, folder};
use crate::os;
use snowmint_core::{Result, snowflake::issuing::Space};
use std::path::{Path, PathBuf};
use std::{fs::File, io::ErrorKind};

/// The folder of the record for these field values, which is made if need be.
pub fn open(chosen: Option<&Path>, space: &Space, bits: u64) -> Result<PathBuf> {
    let state = folder::for_recording(chosen)?;
    let record = state.join(format!("{space}-fields{bits}.backfill"));
    folder::prepare(&state)?;
    folder::prepare(&record)?;
    Ok(record)
}

/// Takes a block, unless another run has. A yes is on the disk.
pub fn claim(record: &Path, block: u64) -> Result<bool> {
    match File::create_new(record.join(block.to_string())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        created => {
            let synced = created.and_then(|file| file.sync_all()).and_then(|()| os::sync_folder(record));
            synced.map(|()| true).map_err(|cause| failed(record, cause))
        }
    }
}
