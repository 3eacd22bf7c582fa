//! Making a state file.

use super::{file::CONFIRMATION_LIFE, header::Header};
use crate::{host::table::Table, os};
use std::io::{self, ErrorKind, Seek, Write};
use std::{path::Path, thread, time::Duration};

/// Writes a whole file under another name and links it into place, so that nobody sees half of one. `header` gives
/// one that is dated now.
pub fn create(folder: &Path, path: &Path, header: impl Fn() -> Header) -> io::Result<()> {
    let mut draft = tempfile::Builder::new().suffix(".draft").tempfile_in(folder)?;
    // On a full disk, a store to a page that needs a new block kills the process. So the file is written with real
    // zeros rather than left as a hole, and its blocks are to be rewritten in place.
    os::disable_copy_on_write(draft.as_file());
    let mut bytes = header().to_bytes();
    bytes.resize(Table::SIZE, 0);
    draft.write_all(&bytes)?;
    #[cfg(unix)]
    os::share_with_folder(draft.as_file(), folder)?;
    draft.as_file().sync_all()?;
    // The sync may have been long enough for another file to come and go, so this one is dated afterwards.
    if path.try_exists()? {
        return Ok(());
    }
    thread::sleep(Duration::from_micros(CONFIRMATION_LIFE.0 as u64));
    draft.rewind()?;
    draft.write_all(&header().to_bytes())?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
