//! The ways to take IDs, which generators and segments share: at once, by polling, by blocking and by awaiting.

use crate::deadline::Deadline;
use crate::issuer::{Issuer, Poll};
use snowmint_core::option::within;
use snowmint_core::snowflake::issuing::{MAX_PACKED, Run};
use snowmint_core::{Result, Time, error};
use std::{sync::Arc, thread};

/// An issuer, and field values that have been checked for it.
#[derive(Clone)]
pub struct IdSource {
    issuer: Arc<Issuer>,
    bits: u64,
    /// The bits that belong to the user's fields. Any other would overlap the time, the sequence or a leased worker.
    settable: u64,
}

impl IdSource {
    /// `bits` must lie within `settable`.
    pub(crate) fn new(issuer: Issuer, bits: u64, settable: u64) -> Self {
        Self { issuer: Arc::new(issuer), bits, settable }
    }

    /// Its field values, in their places in an ID.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The same state with other field values.
    pub fn with_bits(&self, bits: u64) -> Result<Self> {
        match bits & !self.settable {
            0 => Ok(Self { bits, ..self.clone() }),
            _ => Err(error!(InvalidField, "{bits} has bits outside this generator's own fields")),
        }
    }

    /// Whether its state is in this process's memory, and shared by this process's generators.
    pub fn has_process_state(&self) -> bool {
        matches!(*self.issuer, Issuer::Process(..))
    }

    /// The lease that it takes a worker from, if it has one.
    pub fn lease(&self) -> Option<&crate::Lease> {
        if let Issuer::Leased(_, lease) = &*self.issuer { Some(lease) } else { None }
    }

    /// Takes up to `want` IDs, if they can be had at once. This is the fast path, and gives up on anything unusual.
    #[inline(always)]
    pub fn try_claim(&self, want: usize) -> Option<Run> {
        self.issuer.try_claim(self.bits, want)
    }

    /// As `with_bits` and then `try_claim`, without the cost of a copy.
    #[inline(always)]
    pub fn try_claim_with(&self, bits: u64, want: usize) -> Option<Run> {
        if bits & !self.settable == 0 { self.issuer.try_claim(bits, want) } else { None }
    }

    /// Takes up to `want` IDs, or sets in motion whatever they need. It never blocks, and fails once the call has waited
    /// too long.
    pub fn poll(&self, want: usize, deadline: &mut Deadline) -> Result<Poll> {
        self.issuer.poll(self.bits, want, deadline)
    }

    /// Takes up to `want` IDs from a generator whose test clock the caller has just read.
    pub fn claim_at(&self, now: Time, want: usize) -> Result<Run> {
        self.issuer.claim_at(now, self.bits, want)
    }

    /// Takes up to `want` IDs for `follow_clock`, unless it is a source that doesn't follow.
    pub fn claim_followed(&self, now: Time, want: usize) -> Option<Result<Run>> {
        self.issuer.claim_followed(now, self.bits, want)
    }

    /// Its status but for the fields, and the bits of a leased worker that it holds. It never blocks.
    pub fn status(&self, follows_clock: bool) -> (crate::Status, Option<u64>) {
        self.issuer.status(self.bits, follows_clock)
    }

    /// Takes up to `want` IDs, sleeping between polls.
    #[cold]
    pub fn claim(&self, want: usize, deadline: &mut Deadline) -> Result<Run> {
        loop {
            match self.poll(want, deadline)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(_, pause) => thread::sleep(pause),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next_id(&self) -> Result<u64> {
        match self.try_claim(1) {
            Some(run) => Ok(run.first),
            None => Ok(self.claim(1, &mut Deadline::default())?.first),
        }
    }

    pub(crate) fn batch(&self, count: usize) -> Result<Vec<u64>> {
        let (mut ids, mut deadline) = (vec![0; checked_size(count)?], Deadline::default());
        let mut places = ids.as_mut_slice();
        while !places.is_empty() {
            places = self.claim(places.len(), &mut deadline)?.write(places);
        }
        Ok(ids)
    }

    /// Releases its lease and its connection to a store, if it has them. This blocks.
    pub fn close(&self) {
        self.issuer.close();
    }
}

fn checked_size(count: usize) -> Result<usize> {
    within("count", count as u64, 0..=MAX_PACKED as u64).map(|_| count)
}

#[cfg(feature = "async")]
impl IdSource {
    /// Takes up to `want` IDs, giving each pause to Tokio's timer.
    pub async fn claim_async(&self, want: usize, deadline: &mut Deadline) -> Result<Run> {
        if let Some(run) = self.try_claim(want) {
            return Ok(run);
        }
        loop {
            match self.poll(want, deadline)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(_, pause) => tokio::time::sleep(pause).await,
            }
        }
    }

    /// Takes `count` IDs, in increasing order.
    pub async fn batch_async(&self, count: usize) -> Result<Vec<u64>> {
        let (mut ids, mut deadline) = (Vec::with_capacity(checked_size(count)?), Deadline::default());
        while ids.len() < count {
            ids.extend(self.claim_async(count - ids.len(), &mut deadline).await?.ids());
        }
        Ok(ids)
    }

    pub(crate) async fn next_id_async(&self) -> Result<u64> {
        Ok(self.claim_async(1, &mut Deadline::default()).await?.first)
    }
}
