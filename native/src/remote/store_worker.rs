//! A background thread that does one job on a store, and through which callers ask for it to be done.
//!
//! Callers never touch the connection, so their timeout holds whatever a driver does, and a forked child, which has no
//! such thread, leaves its parent's connection alone.

use super::{Connection, JobError, StoreSettings};
use crate::deadline::{Deadline, LONGEST_PAUSE, Obstacle, Stamp};
use crate::process::fork::{self, PerProcess};
use snowmint_core::{Error, Result};
use snowmint_stores::Failure;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// How long a thread with nothing due keeps its connection.
const IDLE_TIME: Duration = Duration::from_secs(30);
/// How long `close`, or the end of the process, waits for stores that don't answer.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// The pause after a failure. Each adds up to as much again at random, so that clients don't retry in step.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// This process's workers that may hold a lease. One that was dropped stays alive here until its thread has ended.
static LEASING: PerProcess<Mutex<Vec<Weak<Shared>>>> = PerProcess::new();

/// What the thread is woken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// A caller is waiting now.
    Caller,
    /// The job is due, or was asked for ahead of need.
    Background,
    /// The `StoreWorker` is closed or gone, and the connection ends after this run.
    Closing,
}

/// Work that the thread runs again and again: renewing a lease, or loading segments.
pub trait Job: Send + 'static {
    /// Does whatever is due.
    fn run(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError>;

    /// When something will be due even if nobody asks.
    fn due(&self) -> Option<Instant>;
}

/// What callers and the thread tell each other.
#[derive(Default)]
struct Exchange {
    is_requested: bool,
    awaited_at: Option<Instant>,
    /// Set when a last run is asked for, and cleared when that is done.
    closing: bool,
    /// Set by `close`, and cleared by the next request.
    is_closed: bool,
    dropped: bool,
    has_thread: bool,
    failure: Option<(Stamp, JobError)>,
    /// The job, while no thread has it.
    idle_job: Option<Box<dyn Job>>,
}

struct Shared {
    exchange: Mutex<Exchange>,
    wakeup: Condvar,
    settings: StoreSettings,
    generation: u64,
    holds_lease: OnceLock<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Shared {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for a last run, if there is a lease to give back.
    fn start_release(&self, exchange: &mut Exchange) {
        if exchange.has_thread && self.holds_lease.get().is_some_and(|holds_lease| holds_lease()) {
            (exchange.closing, exchange.is_requested) = (true, true);
            self.wakeup.notify_one();
        }
    }

    fn work(&self) {
        let Some(mut job) = self.exchange().idle_job.take() else { return };
        let mut connection = Connection::new(&self.settings);
        let mut exchange = loop {
            let due = job.due();
            let sleep = due.map_or(IDLE_TIME, |due| due.saturating_duration_since(Instant::now()));
            let woken = self
                .wakeup
                .wait_timeout_while(self.exchange(), sleep, |exchange| !exchange.is_requested && !exchange.dropped);
            let (mut exchange, _) = woken.unwrap_or_else(PoisonError::into_inner);
            // A restored snapshot has this thread too, but what it holds may still be in use by another copy.
            if fork::generation() != self.generation {
                return;
            }
            let trigger = match exchange.awaited_at {
                _ if exchange.closing || exchange.dropped => Trigger::Closing,
                _ if !exchange.is_requested && due.is_none() => break exchange,
                Some(at) if at.elapsed() < 3 * LONGEST_PAUSE => Trigger::Caller,
                _ => Trigger::Background,
            };
            exchange.is_requested = false;
            drop(exchange);

            let failure = job.run(&mut connection, trigger).err();
            if trigger == Trigger::Closing {
                connection.disconnect();
                let mut exchange = self.exchange();
                (exchange.closing, exchange.failure) = (false, None);
                if exchange.dropped || !exchange.is_requested {
                    break exchange;
                }
                continue;
            }
            let failed = failure.is_some();
            self.exchange().failure = failure.map(|failure| (Stamp::next(), failure));
            if failed {
                let jitter = crate::clock::now().unix_us().unsigned_abs() % 1_000;
                thread::sleep(RETRY_PAUSE + RETRY_PAUSE * jitter as u32 / 1_000);
            }
        };
        (exchange.idle_job, exchange.has_thread) = (Some(job), false);
    }
}

/// The callers' side. Dropping it ends the thread, which never keeps the process alive.
pub struct StoreWorker(Arc<Shared>);

impl StoreWorker {
    /// Starts no thread yet.
    pub fn new(settings: &StoreSettings, job: impl Job) -> Self {
        let exchange = Mutex::new(Exchange { idle_job: Some(Box::new(job)), ..Exchange::default() });
        Self(Arc::new(Shared {
            exchange,
            wakeup: Condvar::new(),
            settings: settings.clone(),
            generation: fork::generation(),
            holds_lease: OnceLock::new(),
        }))
    }

    /// Has it closed when this process ends, if `holds_lease` is true then.
    pub fn release_at_exit(&self, holds_lease: impl Fn() -> bool + Send + Sync + 'static) {
        _ = self.0.holds_lease.set(Box::new(holds_lease));
        let mut leasing = LEASING.lock();
        leasing.retain(|worker| worker.strong_count() > 0);
        leasing.push(Arc::downgrade(&self.0));
        #[cfg(unix)]
        register_exit_handler();
    }

    /// Wakes the thread, or starts one.
    fn wake(&self, exchange: &mut Exchange) -> Result<()> {
        if !exchange.has_thread {
            let shared = self.0.clone();
            let started = thread::Builder::new().name("snowmint".into()).spawn(move || shared.work());
            started.map_err(|cause| Error::new(self.0.settings.code, format_args!("can't start a thread: {cause}")))?;
        }
        (exchange.has_thread, exchange.is_requested) = (true, true);
        self.0.wakeup.notify_one();
        Ok(())
    }

    /// Asks for a run that nobody is waiting for yet. If there can be none, whoever comes to wait is told why.
    pub fn request_in_background(&self) {
        _ = self.wake(&mut self.0.exchange());
    }

    /// Asks for a run on behalf of a caller, and gives the time to pause.
    pub fn request(&self, deadline: &mut Deadline) -> Result<Duration> {
        let (settings, mut exchange, first_request) = (&self.0.settings, self.0.exchange(), deadline.first_request());
        if let Some((at, lasting @ (JobError::Refused(_) | JobError::Store(Failure { lasting: true, .. })))) =
            &exchange.failure
            && *at > first_request
        {
            return Err(settings.error(lasting));
        }
        (exchange.awaited_at, exchange.is_closed) = (Some(Instant::now()), false);
        self.wake(&mut exchange)?;
        deadline.pause_for(Obstacle::Store, settings.timeout).ok_or_else(|| {
            let silence = JobError::Retry("the store did not answer in time".into());
            let error = settings.error(exchange.failure.as_ref().map_or(&silence, |(_, failure)| failure));
            let (ms, hint) = (settings.timeout.as_millis(), "the next call tries again");
            Error::new(error.code(), format_args!("{error}. Gave up after `timeout_ms`, {ms}; {hint}"))
        })
    }

    /// Why the job's last run failed, if it did.
    pub fn last_error(&self) -> Option<Error> {
        self.0.exchange().failure.as_ref().map(|(_, failure)| self.0.settings.error(failure))
    }

    /// Whether it was closed, and no caller has come since.
    pub fn is_closed(&self) -> bool {
        self.0.exchange().is_closed
    }

    /// Waits a little for a last run, and for the connection to end. A later request starts afresh.
    pub fn close(&self) {
        let mut exchange = self.0.exchange();
        (exchange.closing, exchange.is_closed) = (self.wake(&mut exchange).is_ok(), true);
        drop(exchange);
        wait_until_closed(std::slice::from_ref(&self.0));
    }
}

impl Drop for StoreWorker {
    fn drop(&mut self) {
        let mut exchange = self.0.exchange();
        exchange.dropped = true;
        // A program often drops its lease just before it ends, and the end must then wait for this release.
        self.0.start_release(&mut exchange);
        self.0.wakeup.notify_one();
    }
}

fn wait_until_closed(workers: &[Arc<Shared>]) {
    Deadline::wait_while(Obstacle::Store, CLOSE_TIMEOUT, || workers.iter().any(|worker| worker.exchange().closing));
}

/// Gives back every lease that this very process holds, side by side, since it is about to end. As after `close`, a
/// thread that still asks for an ID takes a worker again.
///
/// It starts no thread and uses no thread-local value, so the C library may call it from `exit`.
pub extern "C" fn release_leases() {
    let Some(leasing) = LEASING.get() else { return };
    let mut workers: Vec<_> =
        leasing.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(Weak::upgrade).collect();
    // `close` has waited for its worker already, so those are left out.
    workers.retain(|worker| !worker.exchange().is_closed);
    for worker in &workers {
        let mut exchange = worker.exchange();
        worker.start_release(&mut exchange);
        exchange.is_closed = true;
    }
    wait_until_closed(&workers);
}

/// Not for Windows, which ends every other thread before it runs a library's exit handlers.
#[cfg(unix)]
fn register_exit_handler() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    // A forked child inherits both this flag and the handler.
    static IS_REGISTERED: AtomicBool = AtomicBool::new(false);
    if !IS_REGISTERED.swap(true, Relaxed) {
        // SAFETY: the handler may run on any thread, and the C library calls it before it unloads this code.
        unsafe { libc::atexit(release_leases) };
    }
}
