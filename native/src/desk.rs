//! A background thread that talks to a store, and the desk at which callers wait for it.
//!
//! Callers never touch the connection, so their timeout holds whatever a driver does, and a forked child, which has no
//! such thread, leaves its parent's connection alone.

use snowmint_core::{Code, Error, Input, Result, error};
use snowmint_stores::{Address, Failure, Store};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// The longest single wait. Between waits a caller notices signals, and a clock that has been set.
pub const WAIT_SLICE: Duration = Duration::from_millis(20);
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
        let url = url.text().ok_or_else(|| error!(InvalidOption, "the store's URL must be text, like redis://host"))?;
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
            match errand(store.as_mut()) {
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
    /// The desk is gone, and this is the last round.
    Closing,
}

/// Work that the thread does in rounds.
pub trait Errand: Send + 'static {
    /// Does whatever is due.
    fn round(&mut self, link: &mut Link, occasion: Occasion) -> Result<(), Setback>;

    /// When something will be due even if nobody asks.
    fn due(&self) -> Option<Instant>;

    /// Whether the thread and its connection can go, until someone asks again.
    fn is_finished(&self) -> bool {
        false
    }
}

#[derive(Default)]
struct Board {
    rung: bool,
    awaited_at: Option<Instant>,
    closing: bool,
    setback: Option<(Instant, Setback)>,
    /// The errand, while no thread has it.
    parked: Option<Box<dyn Errand>>,
}

#[derive(Default)]
struct Shared {
    board: Mutex<Board>,
    bell: Condvar,
    answer: Condvar,
}

impl Shared {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, remote: Remote) {
        let Some(mut errand) = self.board().parked.take() else { return };
        let mut link = Link { remote, store: None };
        loop {
            let sleep =
                errand.due().map_or(Duration::from_secs(86_400), |due| due.saturating_duration_since(Instant::now()));
            let woken = self.bell.wait_timeout_while(self.board(), sleep, |board| !board.rung && !board.closing);
            let (mut board, _) = woken.unwrap_or_else(PoisonError::into_inner);
            board.rung = false;
            let occasion = match board.awaited_at {
                _ if board.closing => Occasion::Closing,
                Some(at) if at.elapsed() < 3 * WAIT_SLICE => Occasion::Awaited,
                _ => Occasion::Unattended,
            };
            drop(board);

            let setback = errand.round(&mut link, occasion).err();
            if occasion == Occasion::Closing {
                return;
            }
            let failed = setback.is_some();
            let mut board = self.board();
            board.setback = setback.map(|setback| (Instant::now(), setback));
            if errand.is_finished() && !board.rung {
                board.parked = Some(errand);
                return;
            }
            drop(board);
            self.answer.notify_all();
            if failed {
                let jitter = crate::clock::now().unix_us().unsigned_abs() % 1_000;
                thread::sleep(RETRY_PAUSE + RETRY_PAUSE * jitter as u32 / 1_000);
            }
        }
    }
}

/// The callers' side. Dropping it ends the thread, which never keeps the process alive.
pub struct Desk {
    shared: Arc<Shared>,
    remote: Remote,
}

impl Desk {
    /// Starts no thread yet.
    pub fn new(remote: &Remote, errand: impl Errand) -> Self {
        let board = Mutex::new(Board { parked: Some(Box::new(errand)), ..Board::default() });
        Self { shared: Arc::new(Shared { board, ..Shared::default() }), remote: remote.clone() }
    }

    /// Asks the thread for a round, without waiting for it. Says whether there is a thread.
    pub fn nudge(&self) -> bool {
        let mut board = self.shared.board();
        board.rung |= board.parked.is_none();
        self.shared.bell.notify_one();
        board.rung
    }

    /// Asks for a round and waits for up to `slice`. Says whether things are `ready`, for a caller waiting `since` then.
    pub fn wait(&self, since: Instant, slice: Duration, ready: impl Fn() -> bool) -> Result<bool> {
        let mut board = self.shared.board();
        if !ready() {
            // With the bell rung already, a thread is on its way to take the errand.
            if board.parked.is_some() && !board.rung {
                let (shared, remote) = (self.shared.clone(), self.remote.clone());
                let started = thread::Builder::new().name("snowmint".into()).spawn(move || shared.work(remote));
                started.map_err(|cause| Error::new(self.remote.code, format_args!("can't start a thread: {cause}")))?;
            }
            (board.rung, board.awaited_at) = (true, Some(Instant::now()));
            self.shared.bell.notify_one();
            let slice = self.remote.timeout.saturating_sub(since.elapsed()).min(slice);
            board = self.shared.answer.wait_timeout(board, slice).unwrap_or_else(PoisonError::into_inner).0;
        }
        match &board.setback {
            _ if ready() => Ok(true),
            Some((at, lasting @ (Setback::Refused(_) | Setback::Store(Failure { lasting: true, .. }))))
                if *at > since =>
            {
                Err(self.remote.error(lasting))
            }
            _ if since.elapsed() < self.remote.timeout => Ok(false),
            setback => {
                let silence = Setback::NotYet("the store did not answer".into());
                let error = self.remote.error(setback.as_ref().map_or(&silence, |(_, setback)| setback));
                let ms = self.remote.timeout.as_millis();
                let hint = "the next call tries again";
                Err(Error::new(error.code(), format_args!("{error}. Gave up after `timeout_ms`, {ms}; {hint}")))
            }
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.shared.board().closing = true;
        self.shared.bell.notify_one();
    }
}
