//! Which store to use, a connection to it, and the ways in which work on it can fail.

use snowmint_core::{Code, Error, Result, option::within_ms, text::trim};
use snowmint_stores::{Address, Failure, Store};
use std::{ops::RangeInclusive, time::Duration};

/// The milliseconds that a call may be given to wait for a store.
pub const TIMEOUT_MS: RangeInclusive<u64> = 1..=86_400_000;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// Why a job failed.
#[derive(Clone, Debug)]
pub enum JobError {
    /// The store failed, and the connection must not be used again.
    Store(Failure),
    /// The store answered, and a later try may do better.
    Retry(String),
    /// The store answered, and callers should hear so at once.
    Refused(Error),
}

impl From<Failure> for JobError {
    fn from(failure: Failure) -> Self {
        Self::Store(failure)
    }
}

/// Which store, and how long to wait for it.
#[derive(Clone)]
pub struct StoreSettings {
    /// As it was given, password and all. Messages show `address`.
    pub url: String,
    pub address: Address,
    pub timeout: Duration,
    /// The code of the errors that callers get.
    pub code: Code,
}

impl StoreSettings {
    pub fn new(url: &str, timeout: Option<Duration>, code: Code) -> Result<Self> {
        let (address, timeout) = (Address::parse(trim(url))?, timeout.unwrap_or(DEFAULT_TIMEOUT));
        let timeout = Duration::from_millis(within_ms("timeout_ms", timeout, TIMEOUT_MS)?);
        Ok(Self { url: trim(url).into(), address, timeout, code })
    }

    pub fn error(&self, failure: &JobError) -> Error {
        match failure {
            JobError::Refused(error) => error.clone(),
            JobError::Store(Failure { cause, .. }) | JobError::Retry(cause) => {
                Error::new(self.code, format_args!("{}: {cause}", self.address))
            }
        }
    }

    /// Runs one job on a connection of its own, in this thread.
    pub fn once<T>(&self, job: impl FnMut(&mut dyn Store) -> Result<T, JobError>) -> Result<T> {
        Connection::new(self).run(job).map_err(|failure| self.error(&failure))
    }
}

/// A connection that is made when needed.
pub struct Connection {
    settings: StoreSettings,
    store: Option<Box<dyn Store>>,
}

impl Connection {
    /// Does not connect yet.
    pub fn new(settings: &StoreSettings) -> Self {
        Self { settings: settings.clone(), store: None }
    }

    pub fn disconnect(&mut self) {
        self.store = None;
    }

    /// Runs `job`. Servers drop idle connections, so if one that was kept fails, the job runs once more on a new one.
    pub fn run<T>(&mut self, mut job: impl FnMut(&mut dyn Store) -> Result<T, JobError>) -> Result<T, JobError> {
        loop {
            let idle = self.store.take();
            let is_new = idle.is_none();
            // A caller's wait should have room for more than one try.
            let connect = || self.settings.address.connect((self.settings.timeout / 3).max(Duration::from_secs(1)));
            let mut store = idle.map_or_else(connect, Ok)?;
            match job(store.as_mut()) {
                Err(JobError::Store(_)) if !is_new => {}
                failed @ Err(JobError::Store(_)) => return failed,
                outcome => {
                    self.store = Some(store);
                    return outcome;
                }
            }
        }
    }
}
