//! A background thread that talks to a store, and the desk at which callers wait for it.
//!
//! Callers never touch the connection, so their timeout holds whatever a driver does, and a forked child, which has no
//! such thread, leaves its parent's connection alone.

use crate::deadline::{Deadline, LONGEST_PAUSE, Obstacle, Stamp};
use crate::{fork, warnings::warn_once};
use snowmint_core::{Code, Error, Input, MAX_LENGTH, Result, error};
use snowmint_stores::{Address, Failure, Store};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a thread with nothing due keeps its connection.
const IDLE_TIME: Duration = Duration::from_secs(30);
/// How long `close` waits for a store that doesn't answer.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// The pause after a setback. Each adds up to as much again at random, so that clients don't retry in step.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// Why an errand came to nothing.
#[derive(Clone, Debug)]
pub enum Setback {
    /// The store failed, and the connection is done for.
    Store(Failure),
    /// The store answered, and a later try may do better.
    NotYet(String),
    /// The store answered, and callers should hear so at once.
    Refused(Error),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Store(failure)
    }
}

/// Which store, and how long to wait for it.
#[derive(Clone)]
pub struct Remote {
    pub address: Address,
    pub timeout: Duration,
    /// The code of the errors that callers get.
    pub code: Code,
}

impl Remote {
    pub fn new(url: &Input, code: Code) -> Result<Self> {
        // Whatever stands in the URL's place may hold a password, so it isn't shown.
        let url = url.text().ok_or_else(|| {
            error!(InvalidOption, "the store's URL must be text of at most {MAX_LENGTH} bytes, like redis://host")
        })?;
        Ok(Self { address: Address::parse(url)?, timeout: Duration::from_secs(15), code })
    }

    /// Reads `timeout_ms`.
    pub fn set_timeout(&mut self, ms: &Input) -> Result<()> {
        self.timeout = Duration::from_millis(ms.within("timeout_ms", 1..=86_400_000)?);
        Ok(())
    }

    pub fn error(&self, setback: &Setback) -> Error {
        match setback {
            Setback::Refused(error) => error.clone(),
            Setback::Store(Failure { cause, .. }) | Setback::NotYet(cause) => {
                Error::new(self.code, format_args!("{}: {cause}", self.address))
            }
        }
    }

    /// Runs one errand on a connection of its own, in this thread.
    pub fn once<T>(&self, errand: impl FnMut(&mut dyn Store) -> Result<T, Setback>) -> Result<T> {
        Link { remote: self.clone(), store: None }.run(errand).map_err(|setback| self.error(&setback))
    }
}

/// A connection that is made when needed.
pub struct Link {
    remote: Remote,
    store: Option<Box<dyn Store>>,
}

impl Link {
    /// Runs `errand`; once more if a connection that had been idle failed, as they do.
    pub fn run<T>(&mut self, mut errand: impl FnMut(&mut dyn Store) -> Result<T, Setback>) -> Result<T, Setback> {
        loop {
            let idle = self.store.take();
            let is_new = idle.is_none();
            // A caller's wait should have room for more than one try.
            let connect = || self.remote.address.connect((self.remote.timeout / 3).max(Duration::from_secs(1)));
            let mut store = idle.map_or_else(connect, Ok)?;
            let outcome = errand(store.as_mut());
            if let Some(warning) = store.split_warning() {
                warn_once!("{warning}");
            }
            match outcome {
                Err(Setback::Store(_)) if !is_new => {}
                failed @ Err(Setback::Store(_)) => return failed,
                outcome => {
                    self.store = Some(store);
                    return outcome;
                }
            }
        }
    }
}

/// What the thread is woken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// A caller is waiting now.
    Awaited,
    /// Its own time has come, or it was nudged.
    Unattended,
    /// The desk is closed or gone, and the connection ends after this round.
    Closing,
}

/// Work that the thread does in rounds.
pub trait Errand: Send + 'static {
    /// Does whatever is due.
    fn round(&mut self, link: &mut Link, occasion: Occasion) -> Result<(), Setback>;

    /// When something will be due even if nobody asks.
    fn due(&self) -> Option<Instant>;
}

#[derive(Default)]
struct Board {
    rung: bool,
    awaited_at: Option<Instant>,
    /// Set by `close`, and cleared when that is done.
    closing: bool,
    dropped: bool,
    has_thread: bool,
    setback: Option<(Stamp, Setback)>,
    /// The errand, while no thread has it.
    parked: Option<Box<dyn Errand>>,
}

struct Shared {
    board: Mutex<Board>,
    bell: Condvar,
    remote: Remote,
    generation: u64,
}

impl Shared {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let Some(mut errand) = self.board().parked.take() else { return };
        let mut link = Link { remote: self.remote.clone(), store: None };
        let mut board = loop {
            let due = errand.due();
            let sleep = due.map_or(IDLE_TIME, |due| due.saturating_duration_since(Instant::now()));
            let woken = self.bell.wait_timeout_while(self.board(), sleep, |board| !board.rung && !board.dropped);
            let (mut board, _) = woken.unwrap_or_else(PoisonError::into_inner);
            // A restored snapshot has this thread too, but what it holds may still be in use by another copy.
            if fork::generation() != self.generation {
                return;
            }
            let occasion = match board.awaited_at {
                _ if board.closing || board.dropped => Occasion::Closing,
                _ if !board.rung && due.is_none() => break board,
                Some(at) if at.elapsed() < 3 * LONGEST_PAUSE => Occasion::Awaited,
                _ => Occasion::Unattended,
            };
            board.rung = false;
            drop(board);

            let setback = errand.round(&mut link, occasion).err();
            if occasion == Occasion::Closing {
                link.store = None;
                let mut board = self.board();
                (board.closing, board.setback) = (false, None);
                if board.dropped || !board.rung {
                    break board;
                }
                continue;
            }
            let failed = setback.is_some();
            self.board().setback = setback.map(|setback| (Stamp::next(), setback));
            if failed {
                let jitter = crate::clock::now().unix_us().unsigned_abs() % 1_000;
                thread::sleep(RETRY_PAUSE + RETRY_PAUSE * jitter as u32 / 1_000);
            }
        };
        (board.parked, board.has_thread) = (Some(errand), false);
    }
}

/// The callers' side. Dropping it ends the thread, which never keeps the process alive.
pub struct Desk(Arc<Shared>);

impl Desk {
    /// Starts no thread yet.
    pub fn new(remote: &Remote, errand: impl Errand) -> Self {
        let board = Mutex::new(Board { parked: Some(Box::new(errand)), ..Board::default() });
        Self(Arc::new(Shared { board, bell: Condvar::new(), remote: remote.clone(), generation: fork::generation() }))
    }

    /// Wakes the thread, or starts one.
    fn ring(&self, board: &mut Board) -> Result<()> {
        if !board.has_thread {
            let shared = self.0.clone();
            let started = thread::Builder::new().name("snowmint".into()).spawn(move || shared.work());
            started.map_err(|cause| Error::new(self.0.remote.code, format_args!("can't start a thread: {cause}")))?;
        }
        (board.has_thread, board.rung) = (true, true);
        self.0.bell.notify_one();
        Ok(())
    }

    /// Asks for a round that nobody is waiting for yet. If there can be none, whoever comes to wait is told why.
    pub fn nudge(&self) {
        _ = self.ring(&mut self.0.board());
    }

    /// Asks for a round on behalf of a caller, and gives the time to pause.
    pub fn request(&self, deadline: &mut Deadline) -> Result<Duration> {
        let (remote, mut board, first_request) = (&self.0.remote, self.0.board(), deadline.first_request());
        if let Some((at, lasting @ (Setback::Refused(_) | Setback::Store(Failure { lasting: true, .. })))) =
            &board.setback
            && *at > first_request
        {
            return Err(remote.error(lasting));
        }
        board.awaited_at = Some(Instant::now());
        self.ring(&mut board)?;
        deadline.pause_for(Obstacle::Store, remote.timeout).ok_or_else(|| {
            let silence = Setback::NotYet("the store did not answer in time".into());
            let error = remote.error(board.setback.as_ref().map_or(&silence, |(_, setback)| setback));
            let (ms, hint) = (remote.timeout.as_millis(), "the next call tries again");
            Error::new(error.code(), format_args!("{error}. Gave up after `timeout_ms`, {ms}; {hint}"))
        })
    }

    /// Waits a little for a last round, and for the connection to end. A later request starts afresh.
    pub fn close(&self) {
        let mut board = self.0.board();
        board.closing = self.ring(&mut board).is_ok();
        drop(board);
        let mut deadline = Deadline::default();
        while self.0.board().closing
            && let Some(pause) = deadline.pause_for(Obstacle::Store, CLOSE_TIMEOUT)
        {
            thread::sleep(pause);
            deadline.resume();
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.0.board().dropped = true;
        self.0.bell.notify_one();
    }
}
