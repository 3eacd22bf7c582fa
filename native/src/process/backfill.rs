//! Back-filling by the system clock, in one process.

use crate::{clock, process::fork};
use snowmint_core::snowflake::{self, named_values};
use snowmint_core::{Error, FieldValue, Layout, Result, Time, error};
use std::fmt;
use std::sync::{Mutex, PoisonError};

/// Gives IDs for rows from the past, in any order. They differ from each other, but one `Backfill` knows nothing of
/// another's, and the same times in the same order give the same IDs. Threads can share it; a forked child can't use it.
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
    inner: Mutex<snowflake::Backfill>,
    made_in: u64,
}

impl Backfill {
    /// The field values must be ones that no generator has used at those times.
    pub fn new(
        layout: impl TryInto<Layout, Error: Into<Error>>,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<FieldValue>)>,
    ) -> Result<Self> {
        let inner = snowflake::Backfill::new(&layout.try_into().map_err(Into::into)?, &named_values(fields))?.into();
        Ok(Self { inner, made_in: fork::generation() })
    }

    /// An ID with this time or, if its tick is full, one less than a second later.
    pub fn next_id(&self, time: Time) -> Result<u64> {
        if self.made_in != fork::generation() {
            return Err(error!(
                StateUnavailable,
                "this Backfill was made before a fork or a snapshot, and its copies would give the same IDs: make \
                 one in each process, each with a worker of its own"
            ));
        }
        self.inner.lock().unwrap_or_else(PoisonError::into_inner).next(time, clock::now())
    }
}

impl fmt::Debug for Backfill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backfill").finish_non_exhaustive()
    }
}
