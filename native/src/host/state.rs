//! Host state: this process's hold on the file of one ID space.
//!
//! Callers never wait for the disk themselves. A short-lived thread opens the file and syncs each new ceiling, and under
//! steady use it starts early enough that no caller reaches the old one.

use super::{file::StateFile, folder, unavailable};
use crate::deadline::{Deadline, Obstacle, Stamp};
use crate::host::slot::Claim;
use crate::process::fork::PerProcess;
use crate::process::lock_free::{Latest, Registry};
use crate::{clock, os};
use snowmint_core::snowflake::issuing::{Rule, Run, Space, Tick};
use snowmint_core::{Code, Error, Micros, Result, Time, error};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{thread, time::Duration};

/// How long a call waits for the disk without getting an ID.
const TIMEOUT: Duration = Duration::from_secs(15);
const OPEN_TRIES: usize = 5;
/// No ordinary correction of a clock is this large, so either it or the state is plainly wrong.
const LARGE_GAP: Micros = Micros::from_ms(60_000);
const IN_A_CONTAINER: &str = "Lease the worker, by giving a store's URL such as postgres://HOST/DATABASE in place of \
                              its number, or set SNOWMINT_STATE_DIR to a volume that the containers share. If no other \
                              container has this worker";

static ALL: Registry<HostState> = Registry::new();

/// Waits briefly for any sync that is under way, so that a program with no threads of its own has none when it forks.
/// A fork is safe without this, but Python would warn of it.
pub fn finish_syncs() {
    let is_syncing = || ALL.iter().any(|state| state.syncer.lock().is_running);
    Deadline::wait_while(Obstacle::Disk, Duration::from_millis(250), is_syncing);
}

/// A claim, with the clock reading that it was made at.
#[inline(always)]
fn timed_claim(file: &StateFile, rule: &Rule, bits: u64, want: usize) -> (Result<Claim>, Time) {
    let reading = Cell::new(Time::UNIX_EPOCH);
    let clock = || {
        reading.set(clock::now());
        reading.get()
    };
    (file.table().claim(rule, clock, bits, want), reading.get())
}

pub struct HostState {
    /// The folder that the user chose, if any.
    folder: Option<PathBuf>,
    space: Space,
    file: Latest<StateFile>,
    syncer: PerProcess<Mutex<Syncer>>,
}

/// What callers know of the thread.
#[derive(Default)]
struct Syncer {
    is_running: bool,
    /// How its last run failed, if it did.
    failure: Option<(Stamp, Error)>,
}

impl HostState {
    /// Does no I/O.
    pub fn find(folder: Option<PathBuf>, space: &Space) -> &'static Self {
        ALL.find_or_add(
            |state| state.space == *space && state.folder == folder,
            || Self { folder: folder.clone(), space: *space, file: Latest::new(), syncer: PerProcess::new() },
        )
    }

    /// IDs, if they can be had at once.
    #[inline(always)]
    pub fn try_claim(&'static self, rule: &Rule, bits: u64, want: usize) -> Option<Run> {
        let file = self.file.get()?;
        let (Ok(Claim::Issued(run)), reading) = timed_claim(file, rule, bits, want) else { return None };
        (file.was_confirmed_for(reading) || self.confirm(file, reading, Some(run.tick))).then_some(run)
    }

    /// Takes up to `want` IDs. If the file is not open or is gone, the answer is `AtCeiling`, so the caller requests one.
    pub fn claim(&'static self, rule: &Rule, bits: u64, want: usize) -> Result<Claim> {
        let Some(file) = self.file.get() else {
            return rule.check_years(clock::now()).map(|()| Claim::AtCeiling(Tick(0)));
        };
        let (claim, reading) = timed_claim(file, rule, bits, want);
        let issued = if let Ok(Claim::Issued(run)) = claim { Some(run.tick) } else { None };
        let stands = file.was_confirmed_for(reading) || self.confirm(file, reading, issued);
        if stands { claim } else { Ok(Claim::AtCeiling(Tick(0))) }
    }

    /// Says whether the file was still in place after a claim, which stands only if so. It also keeps the ceiling well
    /// ahead of a tick that the claim `issued` in.
    #[cold]
    #[inline(never)]
    fn confirm(&'static self, file: &StateFile, reading: Time, issued: Option<Tick>) -> bool {
        let is_in_place = file.confirm(reading);
        if let Some(tick) = issued.filter(|tick| is_in_place && file.is_near_ceiling(*tick, reading)) {
            self.start_syncer(tick);
        }
        is_in_place
    }

    /// Asks for a file with a ceiling above `tick`, and gives the time to pause.
    pub fn request(&'static self, tick: Tick, deadline: &mut Deadline) -> Result<Duration> {
        let first_request = deadline.first_request();
        if let Some((_, error)) = self.syncer.lock().failure.as_ref().filter(|(at, _)| *at > first_request) {
            return Err(error.clone());
        }
        self.start_syncer(tick);
        deadline.pause_for(Obstacle::Disk, TIMEOUT).ok_or_else(|| {
            let place = self.file.get().map(StateFile::folder).or(self.folder.as_deref());
            let cause = format!("the disk has not answered in {} s; the next call tries again", TIMEOUT.as_secs());
            unavailable(place.unwrap_or(Path::new("the account's state folder")), cause)
        })
    }

    /// What is known to stand in the way of an ID. A file that is not open, or has failed, is tried in the background.
    pub fn fault(&'static self, rule: &Rule, bits: u64) -> Option<Error> {
        let (file, failure) = (self.file.get(), self.syncer.lock().failure.as_ref().map(|(_, error)| error.clone()));
        if file.is_none() || failure.is_some() {
            self.start_syncer(self.space.tick_at(clock::now()));
        }
        failure.or_else(|| Some(self.explain(file?.table().fault(rule, bits)?, rule, bits)))
    }

    fn start_syncer(&'static self, tick: Tick) {
        let syncer = self.syncer.get_or_make(Mutex::default);
        let lock = || syncer.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut lock().is_running, true) {
            return;
        }
        let sync = move || {
            let outcome = self.current_file().and_then(|file| file.raise_ceiling(tick, clock::now()));
            *lock() = Syncer { is_running: false, failure: outcome.err().map(|error| (Stamp::next(), error)) };
        };
        // A process that may not start threads still gets its IDs.
        if thread::Builder::new().name("snowmint".into()).spawn(sync).is_err() {
            sync();
        }
    }

    /// The file that is at the path now, which is opened or made if need be.
    fn current_file(&self) -> Result<&StateFile> {
        let held = self.file.get();
        if let Some(file) = held.filter(|file| file.is_at_its_path()) {
            return Ok(file);
        }
        // The folder stays the same even if the process has since become another user.
        let folder = held.map_or_else(
            || folder::for_recording(self.folder.as_deref(), IN_A_CONTAINER),
            |file| Ok(file.folder().into()),
        )?;
        // It takes several tries, since a deletion of the folder that is still under way may remove the new file too.
        let file = (1..OPEN_TRIES).fold(self.open(&folder), |opened, _| opened.or_else(|_| self.open(&folder)))?;
        if let Some(lost) = held {
            file.succeed(lost, clock::now())?;
        }
        Ok(self.file.replace(held, file))
    }

    fn open(&self, folder: &Path) -> Result<StateFile> {
        folder::prepare(folder)?;
        StateFile::open(folder, &self.space, os::boot_id().as_deref(), clock::now)
    }

    /// Adds the way out to a claim's error. For a large gap, a higher `max_rollback_ms` would only date IDs wrongly.
    #[cold]
    pub fn explain(&self, error: Error, rule: &Rule, bits: u64) -> Error {
        let Some(file) = self.file.get().filter(|_| error.code() == Code::ClockMovedBackwards) else { return error };
        let (seen, now) = (file.table().highest_reading(rule, bits), clock::now());
        if seen.since(now) < LARGE_GAP {
            let advice = "If the clock is right now and was once ahead, see \"snowmint state reset\"";
            return error!(ClockMovedBackwards, "{error}. {advice}");
        }
        error!(
            ClockMovedBackwards,
            "see \"snowmint state reset\" if the clock is right: it reads {now}, and the state in {} has seen {seen}, \
             which is {} ms later. If the clock is wrong, correct it",
            file.folder().display(),
            Micros(seen.since(now).0.saturating_add(999)).as_ms()
        )
    }
}
