//! Back-filling by the system clock, with the host's record of other runs.

use crate::host::{backfills::Record, folder};
use crate::{clock, process::fork};
use snowmint_core::snowflake::{self, named_values};
use snowmint_core::{Code, Error, FieldValue, Layout, Result, Time, error};
use std::sync::{Mutex, PoisonError};
use std::{ffi::OsString, fmt};

/// Gives IDs for rows from the past, in any order. They differ from each other, and from those of every run that shares
/// the state folder. Threads can share it; a forked child makes its own.
///
/// ```
/// use snowmint::{Backfill, Layout};
///
/// let layout: Layout = "twitter".parse()?;
/// let backfill = Backfill::new(&layout, [("datacenter", 31), ("worker", 31)])?;
/// let created = "2019-02-20T14:40:26Z".parse()?;
/// assert_eq!(layout.time_of(backfill.next_id(created)?)?, created);
/// # Ok::<(), snowmint::Error>(())
/// ```
pub struct Backfill {
    /// The run, and its record once that has been opened.
    inner: Mutex<(snowflake::Backfill, Option<Record>)>,
    state_variable: Option<OsString>,
    made_in: u64,
}

impl Backfill {
    /// The field values must be ones that no generator has used at those times.
    pub fn new(
        layout: impl TryInto<Layout, Error: Into<Error>>,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<FieldValue>)>,
    ) -> Result<Self> {
        let run = snowflake::Backfill::new(&layout.try_into().map_err(Into::into)?, &named_values(fields))?;
        Ok(Self { inner: Mutex::new((run, None)), state_variable: None, made_in: fork::generation() })
    }

    /// Takes SNOWMINT_STATE_DIR to be `value`. In a Node worker thread, the variables are not those of the process.
    #[doc(hidden)]
    pub fn state_variable(self, value: OsString) -> Self {
        Self { state_variable: Some(value), ..self }
    }

    /// An ID with this time or, if its tick is full, one less than a second later.
    pub fn next_id(&self, time: Time) -> Result<u64> {
        if self.made_in != fork::generation() {
            return Err(error!(
                StateUnavailable,
                "this Backfill was made before a fork or a snapshot, and its copies would give the same IDs: make \
                 one in each process"
            ));
        }
        let (run, record) = &mut *self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        let chosen = || folder::chosen(None, self.state_variable.clone());
        let record = match record {
            Some(record) => record,
            None => record.insert(Record::open(chosen()?.as_deref(), run.space, run.bits)?),
        };
        let id = match run.next(time, clock::now(), |block| record.claim(block)) {
            Err(error) if error.code() == Code::SequenceExhausted && !run.has_blocks() => Err(record.used_up()),
            id => id,
        }?;
        match record.generator_in(run.tick_of(id))? {
            None => Ok(id),
            Some(since) => Err(error!(
                InvalidField,
                "a generator of this host may have had these field values since {since}, so the ID for {time} could \
                 repeat: give this Backfill a worker that no generator has had"
            )),
        }
    }
}

impl fmt::Debug for Backfill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backfill").finish_non_exhaustive()
    }
}
