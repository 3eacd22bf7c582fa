//! One state file: made atomically, checked when opened, and safe against power loss.
//!
//! Slots are never synced. Instead a ceiling a few seconds ahead reaches the disk before any ID is issued under it,
//! and after a reboot the slots are raised to that ceiling. Every change is a fetch-max, so any number of processes
//! may do the same step at once, and die at any point in it.

use super::header::{HEADER_SIZE, Header, file_name, fingerprint};
use super::{creation, failed};
use crate::host::slot::Word;
use crate::{host::table::Table, os};
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Error, Micros, Result, Time, error};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering::*};
use std::time::{Duration, Instant};

/// How far ahead a ceiling is set, and so the longest wait after a reboot. It is longer only on a slow disk.
const USUAL_LEAD: Micros = Micros::from_ms(3_000);
const LONGEST_LEAD: Micros = Micros::from_ms(60_000);
/// A process may go on this long after it last saw its file in place, and a new file issues nothing for as long. So the
/// users of a deleted file have stopped before those of its successor start.
pub(super) const CONFIRMATION_LIFE: Micros = Micros::from_ms(10);

pub struct StateFile {
    table: Table,
    space: Space,
    path: PathBuf,
    identity: os::FileIdentity,
    /// A clock reading from before the file was last seen at its path, in Unix microseconds.
    confirmed: AtomicI64,
    /// How far ahead the next ceiling is set, in microseconds.
    lead: AtomicI64,
}

impl StateFile {
    /// Opens the file for `space`, creating it if there is none. `boot` is the system's boot ID, if it could be read.
    pub fn open(folder: &Path, space: &Space, boot: Option<&str>, clock: impl Fn() -> Time) -> Result<Self> {
        let path = folder.join(file_name(space));
        let fail = |cause| failed(&path, cause);
        if !path.try_exists().map_err(fail)? {
            creation::create(folder, &path, || Header { space: *space, created: clock() }).map_err(fail)?;
        }
        // Every opener syncs the folder, since the file's maker may not have yet. If a power loss took the file's name
        // away, its ceiling would be lost too.
        let start = Instant::now();
        os::sync_folder(folder).map_err(|cause| failed(folder, cause))?;
        let file = Self { lead: lead_for(start.elapsed()).into(), ..Self::open_existing(path)? };
        file.recover(boot);
        Ok(file)
    }

    /// Maps and checks a file, changing nothing.
    pub fn open_existing(path: PathBuf) -> Result<Self> {
        let fail = |cause| failed(&path, cause);
        let mut file = File::options().read(true).write(true).open(&path).map_err(fail)?;
        let length = file.metadata().map_err(fail)?.len();
        let wrong_length = || damaged(&path, &format!("it has {length} bytes instead of {}", Table::SIZE));
        let mut bytes = [0; HEADER_SIZE];
        file.read_exact(&mut bytes).map_err(|_| wrong_length())?;
        let Header { space, created } = Header::from_bytes(&bytes).map_err(|cause| damaged(&path, &cause))?;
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
        Ok(Self { table, space, path, identity, confirmed: i64::MIN.into(), lead: USUAL_LEAD.0.into() })
    }

    /// Raises the slots to the ceiling if the host may have lost power since they were written.
    fn recover(&self, boot: Option<&str>) {
        let contents = self.table.contents();
        // These are read before the boot ID. Read after it, they could include the new ceiling of a process that has
        // recovered meanwhile, and the slots would be raised further than they need be.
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

    /// Whether an ID with this clock reading is sure not to be issued from a successor of this file too.
    #[inline]
    pub fn was_confirmed_for(&self, reading: Time) -> bool {
        // As an unsigned number, the age of a reading from before the confirmation is vast, so that fails too.
        (reading.unix_us().wrapping_sub(self.confirmed.load(Relaxed)) as u64) < CONFIRMATION_LIFE.0 as u64
    }

    /// As [`StateFile::is_at_its_path`], and remembers a yes. `reading` is from before this call.
    pub fn confirm(&self, reading: Time) -> bool {
        let is_in_place = self.is_at_its_path();
        if is_in_place {
            self.confirmed.store(reading.unix_us(), Relaxed);
        }
        is_in_place
    }

    /// Whether a third of the lead is used up, for a generator that has reached `tick`.
    pub fn is_near_ceiling(&self, tick: Tick, now: Time) -> bool {
        self.ceiling_ahead(tick, now, Micros(self.lead.load(Relaxed) / 3 * 2)).0 > self.table.contents().ceiling.get()
    }

    /// The lowest ceiling that allows `tick`, and `lead` more.
    fn ceiling_ahead(&self, tick: Tick, now: Time, lead: Micros) -> Tick {
        Tick(self.space.tick_at(self.space.start_of(tick).max(now) + lead).max(tick).0 + 1)
    }

    /// Allows IDs in `tick` and for a few seconds more.
    pub fn raise_ceiling(&self, tick: Tick, now: Time) -> Result<()> {
        self.raise_ceiling_with(tick, now, || self.sync_header())
    }

    fn raise_ceiling_with(&self, tick: Tick, now: Time, sync: impl FnOnce() -> io::Result<()>) -> Result<()> {
        if !self.is_near_ceiling(tick, now) {
            return Ok(());
        }
        let ceiling = self.ceiling_ahead(tick, now, Micros(self.lead.load(Relaxed)));
        self.store_ceiling_with(ceiling, self.space.reading(now), sync)
    }

    /// Syncs this ceiling, and then publishes it. `seen` is the highest clock reading below it.
    pub(super) fn store_ceiling(&self, ceiling: Tick, seen: u64) -> Result<()> {
        match ceiling.0 <= self.table.contents().ceiling.get() {
            true => Ok(()),
            false => self.store_ceiling_with(ceiling, seen, || self.sync_header()),
        }
    }

    fn store_ceiling_with(&self, ceiling: Tick, seen: u64, sync: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let contents = self.table.contents();
        contents.stored_seen.raise(seen);
        contents.stored_ceiling.raise(ceiling.0);
        let start = Instant::now();
        sync().map_err(|cause| failed(&self.path, cause))?;
        self.lead.store(lead_for(start.elapsed()), Relaxed);
        // A reset may have lowered the stored ceiling during the sync.
        contents.ceiling.raise(ceiling.0.min(contents.stored_ceiling.get()));
        Ok(())
    }

    fn sync_header(&self) -> io::Result<()> {
        self.table.sync_header()?;
        os::flush_drive_cache(&self.identity, &self.path)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Sets every slot to "this tick, used up", forgetting whatever was issued ahead of the clock.
    pub fn reset(&self, clock: impl Fn() -> Time) -> Result<()> {
        let (Self { space, .. }, contents) = (self, self.table.contents());
        let margin = space.tick_at(clock() + USUAL_LEAD);
        self.raise_ceiling(margin, clock())?;
        for slot in &contents.slots {
            // As when issuing, the clock is read after the slot, so that IDs from running processes stay covered.
            loop {
                let (word, now) = (slot.word.get(), clock());
                if slot.word.compare_and_set(word, space.word_before(Tick(space.tick_at(now).0 + 1))) {
                    slot.seen.store(space.reading(now), Release);
                    slot.pace.store(0, Release);
                    break;
                }
            }
        }
        // The slots reach the disk first, and no process is raising a ceiling that is this far ahead.
        let fail = |cause| failed(&self.path, cause);
        self.table.sync().and_then(|()| os::flush_drive_cache(&self.identity, &self.path)).map_err(fail)?;
        contents.stored_seen.store(space.reading(clock()), Release);
        let ceiling = self.ceiling_ahead(margin, clock(), USUAL_LEAD).max(self.table.first_unused_tick(space)).0;
        if contents.stored_ceiling.get() > ceiling {
            contents.ceiling.store(ceiling, Release);
            contents.stored_ceiling.store(ceiling, Release);
        }
        self.sync_header().map_err(fail)
    }
}

/// How far ahead to set a ceiling, in microseconds. It must outlast its own sync and the next, on a disk that may slow down.
fn lead_for(sync_time: Duration) -> i64 {
    (sync_time.as_micros() as i64).saturating_mul(4).clamp(USUAL_LEAD.0, LONGEST_LEAD.0)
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
