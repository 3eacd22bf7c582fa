//! The lease protocol, as steps against a store. It reads no clock and never sleeps, so a simulation can drive it.
//!
//! A grant is a worker and a range of ticks. Its ceiling is in the store before any ID is issued under it, and the next
//! grant of that worker starts at the stored ceiling. So clocks and expiry decide only who gets a worker, never whether
//! IDs are unique. The exception is a store that has lost writes, which `view` deals with.

use super::draw::draw;
use super::records::{NAMESPACE_KEY, NamespaceRecord, WorkerRecord};
use super::view::{MIN_SPAN, Pause, View};
use crate::remote::JobError;
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Micros, Time, error};
use snowmint_stores::Store;
use std::ops::RangeInclusive;

/// How often one step starts over because others changed the same record.
const TRIES: u64 = 16;

/// What a client asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub namespace: String,
    pub range: RangeInclusive<u64>,
    pub ttl: Micros,
    pub space: Space,
    /// The shift and width of the leased field.
    pub field: (u32, u32),
}

/// The right to issue as `worker` in the ticks `floor..ceiling`.
#[derive(Clone, Debug)]
pub struct Grant {
    pub worker: u64,
    pub floor: Tick,
    pub ceiling: Tick,
    /// The pause that the last renewal found. It stops only new grants.
    pub pause: Option<Pause>,
    /// Who holds it. The record adds a token that changes at each renewal.
    holder: String,
    /// The token that the store last acknowledged, and then those of writes whose answer was lost. A copy of this
    /// process knows them too, but not the next one, so only the first copy to renew goes on doing so.
    tokens: Vec<u64>,
    until: Time,
    /// The namespace record's `opens`, which changes whenever records may have been lost.
    opened: Time,
}

impl Grant {
    fn signature(&self, token: u64) -> String {
        format!("{}.{token:016x}", self.holder)
    }
}

/// The answer to [`Terms::acquire`].
pub enum Offer {
    Granted(Grant),
    Paused(Pause),
}

pub fn contended() -> JobError {
    JobError::Retry("other clients kept changing the same lease record".into())
}

impl Terms {
    pub fn span(&self) -> Micros {
        self.ttl.max(MIN_SPAN)
    }

    fn tick_after(&self, time: Time) -> Tick {
        Tick(self.space.tick_at(time).0 + 1)
    }

    /// Takes a worker, which `random` picks.
    pub fn acquire(&self, store: &mut dyn Store, now: Time, holder: &str, random: u64) -> Result<Offer, JobError> {
        let mut is_contended = false;
        for attempt in 0..TRIES {
            let view = View::read(store, &self.namespace, &[])?;
            let namespace_record = self.namespace_for(&view)?;
            if view.update(store, &namespace_record)? {
                continue;
            }
            if let Some(pause) = view.pause(&namespace_record) {
                return Ok(Offer::Paused(pause));
            }
            let (records, random) = (view.workers()?, random.rotate_left(4 * attempt as u32));
            let worker = draw(&records, &self.range, view.now, is_contended, random).ok_or_else(|| self.full())?;
            let last_ceiling = records.get(&worker).map(|record| self.space.tick_at(record.ceiling));
            let floor = self.tick_after(namespace_record.opens).max(last_ceiling.unwrap_or_default());
            let mut grant = Grant {
                worker,
                floor,
                ceiling: floor,
                pause: None,
                holder: holder.into(),
                tokens: Vec::new(),
                until: now,
                opened: namespace_record.opens,
            };
            if self.extend(store, &view, &mut grant, now, floor, random)? {
                return Ok(Offer::Granted(grant));
            }
            is_contended = true;
        }
        Err(contended())
    }

    /// The namespace record as it must be for this client to go on.
    fn namespace_for(&self, view: &View) -> Result<NamespaceRecord, JobError> {
        let Self { namespace, field: (shift, bits), .. } = self;
        let (span, space) = (self.span(), format!("{}-field{shift}x{bits}", self.space));
        let record = view.settled(Some(span));
        if let Some(pinned) = record.space.as_ref().filter(|pinned| **pinned != space) {
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "the namespace {namespace} is for another layout or leased field ({pinned}, not {space}): use that \
                 one, or another namespace if the IDs never meet"
            )));
        }
        // Whoever finds the store wiped must know how long the lost leases could be, so all must agree on it.
        if let Some(pinned) = record.span.filter(|pinned| *pinned != span) {
            let (ms, or_less) = (pinned.as_ms(), if pinned == MIN_SPAN { " or less" } else { "" });
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "the namespace {namespace} is for a `ttl_ms` of {ms}{or_less}: use that, or change it for all clients \
                 with \"snowmint lease init --ttl-ms\""
            )));
        }
        Ok(NamespaceRecord { space: Some(space), ..record })
    }

    fn full(&self) -> JobError {
        let (namespace, low, high) = (&self.namespace, self.range.start(), self.range.end());
        JobError::Retry(format!(
            "the range is full: every worker from {low} to {high} of the namespace {namespace} is leased. Widen the \
             range, or close a lease"
        ))
    }

    /// Raises the ceiling, past `wanted` if the store allows, and signs the record with the random `token`. False means
    /// that the worker is no longer this holder's, which may still use the ticks below the old ceiling.
    pub fn renew(
        &self,
        store: &mut dyn Store,
        grant: &mut Grant,
        now: Time,
        wanted: Tick,
        token: u64,
    ) -> Result<bool, JobError> {
        for _ in 0..TRIES {
            let Some((view, namespace_record)) = self.read_own(store, grant)? else { return Ok(false) };
            // Holders start the pause after a failover, so that it doesn't fall on whoever next needs a worker.
            if view.update(store, &namespace_record)? {
                continue;
            }
            if namespace_record.span < Some(self.span()) {
                return Ok(false);
            }
            if self.extend(store, &view, grant, now, wanted, token)? {
                (grant.opened, grant.pause) = (namespace_record.opens, view.pause(&namespace_record));
                return Ok(true);
            }
        }
        Err(contended())
    }

    /// Frees the worker. The holder must have stopped issuing, with every tick from `unused` on untouched.
    pub fn release(&self, store: &mut dyn Store, grant: &Grant, unused: Tick) -> Result<(), JobError> {
        let ceiling = self.space.start_of(unused.max(grant.floor));
        let record = WorkerRecord { ceiling, until: None, holder: grant.holder.clone() };
        for _ in 0..TRIES {
            let Some((view, _)) = self.read_own(store, grant)? else { return Ok(()) };
            if view.replace(store, &grant.worker.to_string(), &record)? {
                return Ok(());
            }
        }
        Err(contended())
    }

    /// The view and the namespace record as it must be, if the grant's record still has this holder's signature.
    fn read_own(&self, store: &mut dyn Store, grant: &Grant) -> Result<Option<(View<'_>, NamespaceRecord)>, JobError> {
        let view = View::read(store, &self.namespace, &[NAMESPACE_KEY, &grant.worker.to_string()])?;
        let Some(record) = view.workers()?.remove(&grant.worker).filter(|_| view.found.is_some()) else {
            return Ok(None);
        };
        let namespace_record = view.settled(None);
        // A store that went back to older data shows an older token.
        let went_back = namespace_record.opens != grant.opened;
        let is_own = grant.tokens.iter().any(|token| record.holder == grant.signature(*token))
            || went_back && record.holder.rsplit_once('.').is_some_and(|(holder, _)| holder == grant.holder);
        // Such a store may also have forgotten a later holder, but there can have been one only if this lease has expired.
        let may_be_lost = went_back && view.now >= grant.until;
        Ok((is_own && !may_be_lost).then_some((view, namespace_record)))
    }

    /// Stores a higher ceiling, and gives it to `grant`. False means that the store has changed since `view`.
    fn extend(
        &self,
        store: &mut dyn Store,
        view: &View,
        grant: &mut Grant,
        now: Time,
        wanted: Tick,
        token: u64,
    ) -> Result<bool, JobError> {
        let limit = self.tick_after(view.now + self.span());
        if self.space.tick_at(now) >= limit {
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "this host's clock is {} ms ahead of the store's, and a lease reaches {} ms ahead at most: correct \
                 whichever clock is wrong",
                now.since(view.now).as_ms(),
                self.span().as_ms()
            )));
        }
        let from = now.max(view.now).max(self.space.start_of(wanted));
        let (ceiling, until) = (self.tick_after(from + self.ttl).min(limit).max(grant.ceiling), view.now + self.ttl);
        let record =
            WorkerRecord { ceiling: self.space.start_of(ceiling), until: Some(until), holder: grant.signature(token) };
        // If the answer is lost, the write may have landed all the same.
        grant.tokens.truncate(TRIES as usize);
        grant.tokens.push(token);
        if !view.replace(store, &grant.worker.to_string(), &record)? {
            grant.tokens.pop();
            return Ok(false);
        }
        grant.tokens = vec![token];
        // The swap also succeeds if the record was changed and the change then lost. The namespace record shows that.
        let after = View::read(store, &self.namespace, &[NAMESPACE_KEY])?;
        let same = after.incarnation.name == view.incarnation.name && after.found == view.found;
        if same {
            (grant.ceiling, grant.until) = (ceiling, until);
        }
        Ok(same)
    }
}

#[cfg(test)]
#[path = "protocol_tests.rs"]
mod tests;
