//! The lease protocol, as steps against a store. It reads no clock and never sleeps, so a simulation can drive it.
//!
//! A grant is a worker and a range of ticks. Its ceiling is in the store before any ID is issued under it, and the next
//! grant of that worker starts at the stored ceiling. So clocks and expiry decide only who gets a worker, never whether
//! IDs are unique. The exception is a store that has lost its records: since no ceiling was ever more than a span past
//! the store's clock, it is enough to start everything a span later.

use super::records::{NAMESPACE_KEY, NamespaceRecord, WorkerRecord};
use crate::remote::JobError;
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Micros, Time, error};
use snowmint_stores::{Snapshot, Store};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The shortest span, and the default `ttl_ms`: long enough for clocks that are seconds apart, short enough to wait out.
pub const MIN_SPAN: Micros = Micros::from_ms(10_000);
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
    /// The namespace is waiting out leases that it may have lost, for this much longer.
    Closed(Micros),
}

pub fn namespace_in(snapshot: &Snapshot) -> Result<Option<NamespaceRecord>, JobError> {
    snapshot.records.get(NAMESPACE_KEY).map(|text| NamespaceRecord::parse(text)).transpose()
}

pub fn workers_in(snapshot: &Snapshot) -> Result<BTreeMap<u64, WorkerRecord>, JobError> {
    let numbered = snapshot.records.iter().filter_map(|(key, text)| Some((key.parse().ok()?, text)));
    numbered.map(|(worker, text)| Ok((worker, WorkerRecord::parse(text)?))).collect()
}

/// Writes a record, if it is still as in `snapshot`.
pub fn replace(
    store: &mut dyn Store,
    namespace: &str,
    snapshot: &Snapshot,
    key: &str,
    new: &str,
) -> Result<bool, JobError> {
    let old = snapshot.records.get(key).map(String::as_str);
    Ok(old == Some(new) || store.swap(namespace, key, old, new)?)
}

/// Whether the store may have gone back to older data since the namespace record was written. A client that can't
/// tell, and was told that the store is durable, must not take that for a change. It and those that can tell would keep
/// restarting each other's wait.
fn has_restarted(snapshot: &Snapshot, namespace_record: &NamespaceRecord) -> bool {
    !snapshot.incarnation.is_empty() && snapshot.incarnation != namespace_record.incarnation
}

/// The namespace record as it must become, if the store may have gone back to older data since it was written.
pub fn reopened(snapshot: &Snapshot, namespace_record: &NamespaceRecord) -> Option<NamespaceRecord> {
    let (opens, incarnation) = (snapshot.now + namespace_record.span.unwrap_or(MIN_SPAN), snapshot.incarnation.clone());
    has_restarted(snapshot, namespace_record).then(|| NamespaceRecord {
        opens,
        incarnation,
        ..namespace_record.clone()
    })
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

    /// Takes a worker. `random` spreads racing clients over the free ones.
    pub fn acquire(&self, store: &mut dyn Store, now: Time, holder: &str, random: u64) -> Result<Offer, JobError> {
        for attempt in 0..TRIES {
            let snapshot = store.read(&self.namespace, &[])?;
            let found = namespace_in(&snapshot)?;
            let namespace_record = self.namespace_for(&snapshot, found.clone())?;
            if found.as_ref() != Some(&namespace_record) {
                replace(store, &self.namespace, &snapshot, NAMESPACE_KEY, &namespace_record.to_string())?;
                continue;
            }
            if snapshot.now < namespace_record.opens {
                return Ok(Offer::Closed(namespace_record.opens.since(snapshot.now)));
            }
            let choices = self.choices(&snapshot, &namespace_record, now)?;
            let pick = if attempt == 0 { 0 } else { random.rotate_left(4 * attempt as u32) % choices.len() as u64 };
            let (floor, worker) = choices[pick as usize];
            let mut grant = Grant {
                worker,
                floor,
                ceiling: floor,
                holder: holder.into(),
                tokens: Vec::new(),
                until: now,
                opened: namespace_record.opens,
            };
            if self.extend(store, &snapshot, &mut grant, now, floor, random)? {
                return Ok(Offer::Granted(grant));
            }
        }
        Err(contended())
    }

    /// The namespace record as it must be for this client to go on.
    fn namespace_for(&self, snapshot: &Snapshot, found: Option<NamespaceRecord>) -> Result<NamespaceRecord, JobError> {
        let Self { namespace, field: (shift, bits), .. } = self;
        let (span, space) = (self.span(), format!("{}-field{shift}x{bits}", self.space));
        if let Some(pinned) = found.as_ref().and_then(|found| found.space.as_ref()).filter(|pinned| **pinned != space) {
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "the namespace {namespace} is for another layout or leased field ({pinned}, not {space}): use that \
                 one, or another namespace if the IDs never meet"
            )));
        }
        // Whoever finds the store wiped must know how long the lost leases could be, so all must agree on it.
        if let Some(pinned) = found.as_ref().and_then(|found| found.span).filter(|pinned| *pinned != span) {
            let (ms, or_less) = (pinned.as_ms(), if pinned == MIN_SPAN { " or less" } else { "" });
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "the namespace {namespace} is for a `ttl_ms` of {ms}{or_less}: use that, or change it for all clients \
                 with \"snowmint lease init --ttl-ms\""
            )));
        }
        let (opens, incarnation) = match found.filter(|found| !has_restarted(snapshot, found)) {
            Some(found) => (found.opens, found.incarnation),
            None => (snapshot.now + span, snapshot.incarnation.clone()),
        };
        Ok(NamespaceRecord { opens, incarnation, span: Some(span), space: Some(space) })
    }

    /// The best free workers with their floors; at least one. Used ones go first, so that records stay few.
    fn choices(
        &self,
        snapshot: &Snapshot,
        namespace_record: &NamespaceRecord,
        now: Time,
    ) -> Result<Vec<(Tick, u64)>, JobError> {
        let (records, opening) = (workers_in(snapshot)?, self.tick_after(namespace_record.opens));
        let free = records.range(self.range.clone()).filter(|(_, record)| !record.is_held(snapshot.now));
        let (mut choices, ahead): (Vec<_>, Vec<_>) = free
            .map(|(worker, record)| (self.space.tick_at(record.ceiling).max(opening), *worker))
            .partition(|(floor, _)| *floor <= self.space.tick_at(now));
        let unused = self.range.clone().filter(|worker| !records.contains_key(worker));
        choices.extend(unused.take(64usize.saturating_sub(choices.len())).map(|worker| (opening, worker)));
        if choices.is_empty() {
            choices.extend(ahead.into_iter().min());
        }
        if choices.is_empty() {
            return Err(JobError::Retry(format!(
                "the range is full: every worker from {} to {} of the namespace {} is leased. Widen the range, or \
                 close a lease",
                self.range.start(),
                self.range.end(),
                self.namespace
            )));
        }
        Ok(choices)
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
            let Some((snapshot, namespace_record)) = self.read_own(store, grant)? else { return Ok(false) };
            // Holders start the wait after a restart, so that it doesn't fall on whoever next needs a worker.
            if let Some(reopened) = reopened(&snapshot, &namespace_record) {
                replace(store, &self.namespace, &snapshot, NAMESPACE_KEY, &reopened.to_string())?;
                continue;
            }
            // A store that went back to older data may have forgotten a later holder, but there can't have been one yet.
            let may_be_lost = namespace_record.opens != grant.opened && snapshot.now >= grant.until;
            if may_be_lost || namespace_record.span < Some(self.span()) {
                return Ok(false);
            }
            if self.extend(store, &snapshot, grant, now, wanted, token)? {
                grant.opened = namespace_record.opens;
                return Ok(true);
            }
        }
        Err(contended())
    }

    /// Frees the worker. The holder must have stopped issuing, with every tick from `unused` on untouched.
    pub fn release(&self, store: &mut dyn Store, grant: &Grant, unused: Tick) -> Result<(), JobError> {
        let ceiling = self.space.start_of(unused.max(grant.floor));
        let record = WorkerRecord { ceiling, until: None, holder: grant.holder.clone() }.to_string();
        for _ in 0..TRIES {
            let Some((snapshot, _)) = self.read_own(store, grant)? else { return Ok(()) };
            if replace(store, &self.namespace, &snapshot, &grant.worker.to_string(), &record)? {
                return Ok(());
            }
        }
        Err(contended())
    }

    /// The namespace record and the grant's record, if that still has this holder's signature.
    fn read_own(&self, store: &mut dyn Store, grant: &Grant) -> Result<Option<(Snapshot, NamespaceRecord)>, JobError> {
        let snapshot = store.read(&self.namespace, &[NAMESPACE_KEY, &grant.worker.to_string()])?;
        let Some((namespace_record, record)) =
            namespace_in(&snapshot)?.zip(workers_in(&snapshot)?.remove(&grant.worker))
        else {
            return Ok(None);
        };
        // A store that went back to older data shows an older token.
        let went_back = has_restarted(&snapshot, &namespace_record) || namespace_record.opens != grant.opened;
        let is_own = grant.tokens.iter().any(|token| record.holder == grant.signature(*token))
            || went_back && record.holder.rsplit_once('.').is_some_and(|(holder, _)| holder == grant.holder);
        Ok(is_own.then_some((snapshot, namespace_record)))
    }

    /// Stores a higher ceiling, and gives it to `grant`. False means that the store has changed since `snapshot`.
    fn extend(
        &self,
        store: &mut dyn Store,
        snapshot: &Snapshot,
        grant: &mut Grant,
        now: Time,
        wanted: Tick,
        token: u64,
    ) -> Result<bool, JobError> {
        let limit = self.tick_after(snapshot.now + self.span());
        if self.space.tick_at(now) >= limit {
            return Err(JobError::Refused(error!(
                LeaseUnavailable,
                "this host's clock is {} ms ahead of the store's, and a lease reaches {} ms ahead at most: correct \
                 whichever clock is wrong",
                now.since(snapshot.now).as_ms(),
                self.span().as_ms()
            )));
        }
        let from = now.max(snapshot.now).max(self.space.start_of(wanted));
        let (ceiling, until) =
            (self.tick_after(from + self.ttl).min(limit).max(grant.ceiling), snapshot.now + self.ttl);
        let record =
            WorkerRecord { ceiling: self.space.start_of(ceiling), until: Some(until), holder: grant.signature(token) };
        // If the answer is lost, the write may have landed all the same.
        grant.tokens.truncate(TRIES as usize);
        grant.tokens.push(token);
        if !replace(store, &self.namespace, snapshot, &grant.worker.to_string(), &record.to_string())? {
            grant.tokens.pop();
            return Ok(false);
        }
        grant.tokens = vec![token];
        // The swap also succeeds if the record was changed and the change then lost. The namespace record shows that.
        let after = store.read(&self.namespace, &[NAMESPACE_KEY])?;
        let same = after.incarnation == snapshot.incarnation
            && after.records.get(NAMESPACE_KEY) == snapshot.records.get(NAMESPACE_KEY);
        if same {
            (grant.ceiling, grant.until) = (ceiling, until);
        }
        Ok(same)
    }
}

#[cfg(test)]
#[path = "protocol_tests.rs"]
mod tests;
