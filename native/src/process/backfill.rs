//! Back-filling by the system clock, in one process.

use crate::{clock, process::fork};
use snowmint_core::{Layout, Named, Result, Time, error};
use std::sync::{Mutex, PoisonError};

/// A [`snowmint_core::Backfill`] that threads can share, and that a forked child can't use.
pub struct Backfill {
    inner: Mutex<snowmint_core::Backfill>,
    made_in: u64,
}

impl Backfill {
    /// Checks the field values.
    pub fn new(layout: &Layout, values: &[Named]) -> Result<Self> {
        Ok(Self { inner: snowmint_core::Backfill::new(layout, values)?.into(), made_in: fork::generation() })
    }

    /// An ID for this time.
    pub fn next(&self, time: Time) -> Result<u64> {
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
