//! One state file: made atomically, checked when opened, and safe against power loss.
//!
//! Slots are never synced. Instead a ceiling a few seconds ahead reaches the disk before any ID is issued under it,
//! and after a reboot the slots are raised to that ceiling. Every change is a fetch-max, so any number of processes
//! may do the same step at once, and die at any point in it.

use super::label::{LABEL_SIZE, Label, file_name, fingerprint};
use super::unavailable;
use crate::slot::Word;
use crate::{os, table::Table};
use snowmint_core::issuing::{Space, Tick};
use snowmint_core::{Error, Micros, Result, Time, error};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Release;

/// How far ahead a ceiling is set: the time between syncs, and the longest wait after a reboot.
const CEILING_LEAD: Micros = Micros::from_ms(3_000);

pub struct StateFile {
    table: Table,
    space: Space,
    path: PathBuf,
    identity: os::FileIdentity,
}

impl StateFile {
    /// Opens the file for `space`, creating it if there is none. `boot` is the system's boot ID, if it could be read.
    pub fn open(folder: &Path, space: &Space, boot: Option<&str>, now: Time) -> Result<Self> {
        let path = folder.join(file_name(space));
        if !path.try_exists().map_err(|cause| unavailable(&path, cause))? {
            create(folder, &path, Label { space: *space, created: now }).map_err(|cause| unavailable(&path, cause))?;
        }
        // Whoever made the file may not have got this far yet, and a file that vanishes takes its ceiling with it.
        os::sync_folder(folder).map_err(|cause| unavailable(folder, cause))?;
        let file = Self::open_existing(path)?;
        file.recover(boot);
        Ok(file)
    }

    /// Maps and checks a file, changing nothing.
    pub fn open_existing(path: PathBuf) -> Result<Self> {
        let fail = |cause| unavailable(&path, cause);
        let mut file = File::options().read(true).write(true).open(&path).map_err(fail)?;
        let length = file.metadata().map_err(fail)?.len();
        let wrong_length = || damaged(&path, &format!("it has {length} bytes instead of {}", Table::SIZE));
        let mut bytes = [0; LABEL_SIZE];
        file.read_exact(&mut bytes).map_err(|_| wrong_length())?;
        let Label { space, created } = Label::from_bytes(&bytes).map_err(|cause| damaged(&path, &cause))?;
        if length != Table::SIZE as u64 {
            return Err(wrong_length());
        }
        if !path.ends_with(file_name(&space)) {
            return Err(damaged(&path, "it belongs to another layout"));
        }
        let table = Table::shared(&file, created).map_err(fail)?;
        // The stored ceiling is read last, since others may be raising all of these.
        let reached = table.first_unused_tick(&space).0.max(table.contents().ceiling.get());
        if reached > table.contents().stored_ceiling.get() {
            return Err(damaged(&path, "it records IDs above its own ceiling"));
        }
        let identity = os::FileIdentity::of(file).map_err(fail)?;
        Ok(Self { table, space, path, identity })
    }

    /// Raises the slots to the ceiling if the host may have lost power since they were written.
    fn recover(&self, boot: Option<&str>) {
        let contents = self.table.contents();
        // Read before the boot, these can't include what a process that has just recovered went on to add.
        let (ceiling, seen) = (contents.stored_ceiling.get(), contents.stored_seen.get());
        let boot = boot.map(|boot| fingerprint(boot.as_bytes()));
        if boot == Some(contents.boot.get()) {
            return;
        }
        if ceiling > 0 {
            self.table.raise_slots(&self.space, Tick(ceiling), seen);
        }
        if let Some(boot) = boot {
            contents.boot.store(boot, Release);
        }
    }

    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// False once the file has been deleted or replaced.
    pub fn is_at_its_path(&self) -> bool {
        self.identity.is_at(&self.path)
    }

    /// Allows IDs in `tick` and for a few seconds more.
    pub fn raise_ceiling(&self, tick: Tick, now: Time) -> Result<()> {
        self.raise_ceiling_with(tick, now, Table::sync_header)
    }

    fn raise_ceiling_with(&self, tick: Tick, now: Time, sync: impl FnOnce(&Table) -> io::Result<()>) -> Result<()> {
        let contents = self.table.contents();
        if tick.0 < contents.ceiling.get() {
            return Ok(());
        }
        let ceiling = self.ceiling_above(tick);
        contents.stored_seen.raise(self.space.reading(now));
        contents.stored_ceiling.raise(ceiling);
        sync(&self.table).map_err(|cause| unavailable(&self.path, cause))?;
        contents.ceiling.raise(ceiling);
        Ok(())
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.path.parent().map(Path::to_owned)
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Sets every slot to "this tick, used up", forgetting whatever was issued ahead of the clock.
    pub fn reset(&self, clock: impl Fn() -> Time) -> Result<()> {
        let (Self { space, .. }, contents) = (self, self.table.contents());
        let margin = space.tick_at(clock() + CEILING_LEAD);
        self.raise_ceiling(margin, clock())?;
        for slot in &contents.slots {
            // As when issuing, the clock is read after the slot, so that IDs from running processes stay covered.
            loop {
                let (word, now) = (slot.word.get(), clock());
                if slot.word.swap_from(word, space.word_before(Tick(space.tick_at(now).0 + 1))) {
                    slot.seen.store(space.reading(now), Release);
                    slot.pace.store(0, Release);
                    break;
                }
            }
        }
        // The slots reach the disk first, and no process is raising a ceiling that is this far ahead.
        self.table.sync().map_err(|cause| unavailable(&self.path, cause))?;
        contents.stored_seen.store(space.reading(clock()), Release);
        let ceiling = self.ceiling_above(margin).max(self.table.first_unused_tick(space).0);
        if contents.stored_ceiling.get() > ceiling {
            contents.ceiling.store(ceiling, Release);
            contents.stored_ceiling.store(ceiling, Release);
        }
        self.table.sync_header().map_err(|cause| unavailable(&self.path, cause))
    }

    fn ceiling_above(&self, tick: Tick) -> u64 {
        tick.0 + 1 + (CEILING_LEAD.0 / self.space.tick.0) as u64
    }

    /// Takes over from a file that was deleted in use. Processes that still map that one stop at its ceiling.
    pub fn succeed(&self, lost: &Self, now: Time) -> Result<()> {
        let lost = lost.table.contents();
        let used = Tick(lost.ceiling.get().saturating_sub(1)).max(self.space.tick_at(now));
        self.raise_ceiling(used, now)?;
        self.table.raise_slots(&self.space, Tick(used.0 + 1), lost.stored_seen.get());
        Ok(())
    }
}

/// Writes a whole file under another name and links it into place, so that nobody sees half of one.
fn create(folder: &Path, path: &Path, label: Label) -> io::Result<()> {
    let mut draft = tempfile::Builder::new().suffix(".draft").tempfile_in(folder)?;
    // Real zeros rather than a hole: on a full disk, the first store to a hole would kill the process.
    let mut bytes = label.to_bytes();
    bytes.resize(Table::SIZE, 0);
    draft.write_all(&bytes)?;
    // A folder that was opened up to a group shares its files with that group.
    #[cfg(unix)]
    {
        use std::{fs, os::unix::fs::PermissionsExt};
        let mode = fs::metadata(folder)?.permissions().mode() & 0o660;
        draft.as_file().set_permissions(fs::Permissions::from_mode(mode))?;
    }
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

fn damaged(path: &Path, cause: &str) -> Error {
    error!(
        StateUnavailable,
        "the state file {} is damaged or unreadable: {cause}. To start afresh, stop every process that uses it, check \
         that the clock is right, and delete it",
        path.display()
    )
}

#[cfg(test)]
#[path = "file_tests.rs"]
mod tests;
