//! Host state: this process's hold on the file of one ID space.

use super::{file::StateFile, folder};
use crate::leaked::{Latest, Registry};
use crate::{clock, os, table::Table};
use snowmint_core::Result;
use snowmint_core::issuing::{Space, Tick};
use std::path::PathBuf;

pub struct HostState {
    /// The folder that the user chose, if any.
    folder: Option<PathBuf>,
    space: Space,
    file: Latest<StateFile>,
}

impl HostState {
    /// Does no I/O.
    pub fn find(folder: Option<PathBuf>, space: &Space) -> &'static Self {
        static ALL: Registry<HostState> = Registry::new();
        ALL.find_or_add(
            |state| state.space == *space && state.folder == folder,
            || Self { folder: folder.clone(), space: *space, file: Latest::new() },
        )
    }

    #[inline]
    pub fn table(&self) -> Option<&'static Table> {
        self.file.get().map(StateFile::table)
    }

    /// Opens the file if need be, else raises its ceiling above `tick`.
    pub fn prepare(&self, tick: Option<Tick>) -> Result<()> {
        let held = self.file.get();
        if let Some(file) = held.filter(|file| file.is_at_its_path()) {
            return tick.map_or(Ok(()), |tick| file.raise_ceiling(tick, clock::now()));
        }
        // The folder stays the same even if the process has since become another user.
        let folder = held.and_then(StateFile::folder).map_or_else(|| folder::locate(self.folder.as_deref()), Ok)?;
        let folder = folder::prepare(folder)?;
        let file = StateFile::open(&folder, &self.space, os::boot_id().as_deref(), clock::now())?;
        if let Some(lost) = held {
            file.succeed(lost, clock::now())?;
        }
        self.file.replace(held, file);
        Ok(())
    }
}
