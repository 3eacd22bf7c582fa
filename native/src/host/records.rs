//! Looking at state files and resetting them, for `snowmint state`.

use super::{failed, file::StateFile, folder, header};
use crate::{clock, host::slot::Word};
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Result, Time};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A state file on this host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateRecord {
    /// Where it is.
    pub path: PathBuf,
}

/// What a state file says.
#[derive(Clone, Copy, Debug)]
pub struct StateSummary {
    /// The ID space that it is for.
    pub space: Space,
    /// The start of the last tick that counts as used, if any does.
    pub last_tick: Option<Time>,
    /// The highest clock reading in it, if it has one.
    pub highest_clock: Option<Time>,
}

impl StateRecord {
    /// The folder that generators with this `state_dir` use, and the files in it. It creates nothing.
    pub fn list(state_dir: Option<&Path>) -> Result<(PathBuf, Vec<Self>)> {
        let folder = folder::locate(folder::chosen(state_dir.map(folder::from_option).transpose()?, None)?.as_deref())?;
        let paths = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
        };
        let paths = paths.map_err(|cause| failed(&folder, cause))?.into_iter();
        let mut records: Vec<_> =
            paths.filter(|path| path.extension() == Some("state".as_ref())).map(|path| Self { path }).collect();
        records.sort();
        Ok((folder, records))
    }

    /// Whether this is the file of `space`.
    pub fn is_for(&self, space: &Space) -> bool {
        self.path.ends_with(header::file_name(space))
    }

    /// Reads the file, changing nothing.
    pub fn summary(&self) -> Result<StateSummary> {
        let file = StateFile::open_existing(self.path.clone())?;
        let (space, contents) = (*file.space(), file.table().contents());
        let seen = contents.slots.iter().map(|slot| slot.seen.get()).fold(contents.stored_seen.get(), u64::max);
        Ok(StateSummary {
            space,
            last_tick: file.table().first_unused_tick(&space).0.checked_sub(1).map(|tick| space.start_of(Tick(tick))),
            highest_clock: (seen > 0).then(|| space.time_of_reading(seen)),
        })
    }

    /// Rewrites the file in place to "this tick, used up". IDs issued ahead of the clock may then be issued again.
    pub fn reset(&self) -> Result<()> {
        StateFile::open_existing(self.path.clone())?.reset(clock::now)
    }
}
