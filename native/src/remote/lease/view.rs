//! A namespace as it was just read, and the rule for when it may grant workers.
//!
//! A store that is new, was wiped or has a new incarnation may have forgotten leases that are still in use. No ceiling was
//! ever more than a span past the store's clock, so it is enough to pause for a span and to start every grant after that.

use super::records::{NAMESPACE_KEY, NamespaceRecord, WorkerRecord};
use crate::remote::{JobError, halts::Cause};
use snowmint_core::{Micros, Time};
use snowmint_stores::{Incarnation, Snapshot, Store};
use std::collections::BTreeMap;

/// The shortest span, and the default `ttl_ms`: long enough for clocks that are seconds apart, short enough to wait out.
pub const MIN_SPAN: Micros = Micros::from_ms(10_000);
/// How long a former primary may go on renewing leases. After a planned failover, Sentinel leaves it about 12 seconds.
pub const OVERLAP: Micros = Micros::from_ms(20_000);

/// The incarnation of a namespace that is half made. Its maker may have been frozen since it read the clock, while others
/// made the namespace and the store lost it again. So its pause is counted from a second reading.
const HALF_MADE: &str = "new";

/// A time in which a namespace grants nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pause {
    /// How much longer it lasts.
    pub rest: Micros,
    /// Why it began.
    pub cause: Cause,
}

pub struct View<'a> {
    namespace: &'a str,
    /// The store's clock.
    pub now: Time,
    pub incarnation: Incarnation,
    records: BTreeMap<String, String>,
    /// The namespace's own record, as it was found.
    pub found: Option<NamespaceRecord>,
}

impl<'a> View<'a> {
    /// Reads the records with these keys, or all of them if there are none.
    pub fn read(store: &mut dyn Store, namespace: &'a str, keys: &[&str]) -> Result<Self, JobError> {
        let Snapshot { now, records } = store.read(namespace, keys)?;
        let found = records.get(NAMESPACE_KEY).map(|text| NamespaceRecord::parse(text)).transpose()?;
        Ok(Self { namespace, now, incarnation: store.incarnation()?, records, found })
    }

    pub fn workers(&self) -> Result<BTreeMap<u64, WorkerRecord>, JobError> {
        let numbered = self.records.iter().filter_map(|(key, text)| Some((key.parse().ok()?, text)));
        numbered.map(|(worker, text)| Ok((worker, WorkerRecord::parse(text)?))).collect()
    }

    /// Writes a record, if it is still as it was read.
    pub fn replace(&self, store: &mut dyn Store, key: &str, new: &impl ToString) -> Result<bool, JobError> {
        let (old, new) = (self.records.get(key).map(String::as_str), new.to_string());
        Ok(old == Some(&new) || store.swap(self.namespace, key, old, &new)?)
    }

    /// Writes the namespace's record unless it is so already, and says whether the caller must read again.
    pub fn update(&self, store: &mut dyn Store, new: &NamespaceRecord) -> Result<bool, JobError> {
        let differs = self.found.as_ref() != Some(new);
        if differs {
            self.replace(store, NAMESPACE_KEY, new)?;
        }
        Ok(differs)
    }

    /// The namespace's record as it must be, with a pause if leases may have been lost. If it has no span yet, it takes
    /// `span`, for which the pause must be long enough too.
    pub fn settled(&self, span: Option<Micros>) -> NamespaceRecord {
        let mut record = self.found.clone().unwrap_or(NamespaceRecord {
            opens: self.now + MIN_SPAN,
            cause: Some(Cause::Missing),
            incarnation: HALF_MADE.into(),
            is_fenced: true,
            span: None,
            space: None,
        });
        record.is_fenced &= self.incarnation.is_fenced;
        let (present, opens) = (&self.incarnation.name, self.now + record.span.unwrap_or(MIN_SPAN));
        match record.incarnation.as_str() {
            _ if self.found.is_none() => {}
            HALF_MADE => (record.opens, record.incarnation) = (record.opens.max(opens), present.clone()),
            // A client that sees no incarnation leaves the recorded one alone. Otherwise it and the clients that see one
            // would keep changing the record, and each change would pause the namespace.
            recorded if recorded == present || present.is_empty() => {}
            "" => record.incarnation.clone_from(present),
            _ => {
                let overlap = if self.incarnation.may_overlap && !record.is_fenced { OVERLAP } else { Micros(0) };
                (record.opens, record.incarnation) = (record.opens.max(opens + overlap), present.clone());
                record.cause = Some(Cause::NewIncarnation);
            }
        }
        if let (None, Some(span)) = (record.span, span) {
            record.set_span(span);
        }
        record
    }

    pub fn pause(&self, record: &NamespaceRecord) -> Option<Pause> {
        let is_too_long = record.opens > self.now + record.span.unwrap_or(MIN_SPAN) + OVERLAP;
        let cause = if is_too_long { Cause::ClockWentBack } else { record.cause.unwrap_or(Cause::Missing) };
        (self.now < record.opens).then(|| Pause { rest: record.opens.since(self.now), cause })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::simulation::memory::Memory;

    /// The pause that a client with this span finds, in seconds.
    fn pause(store: &mut Memory, span_seconds: u64) -> Option<(i64, Cause)> {
        let view = View::read(store, "shop", &[]).unwrap();
        let record = view.settled(Some(Micros::from_ms(span_seconds * 1_000)));
        if view.update(store, &record).unwrap() {
            return pause(store, span_seconds);
        }
        view.pause(&record).map(|pause| (pause.rest.as_ms() / 1_000, pause.cause))
    }

    #[test]
    fn a_missing_namespace_pauses_for_the_span_of_its_first_client() {
        let mut store = Memory::named("first");
        assert_eq!(pause(&mut store, 60), Some((60, Cause::Missing)));
        store.now_ms = 59_000;
        assert_eq!(pause(&mut store, 60), Some((1, Cause::Missing)));
        store.now_ms = 60_000;
        assert_eq!(pause(&mut store, 60), None);
    }

    #[test]
    fn a_new_incarnation_pauses_for_a_span_and_longer_if_any_client_may_be_at_a_former_primary() {
        let cases = [
            (false, [false, false], 60),
            (true, [true, true], 60),
            (true, [false, true], 80),
            (true, [true, false], 80),
        ];
        for (may_overlap, [earlier_is_fenced, is_fenced], seconds) in cases {
            let mut store = Memory::named("first");
            store.incarnation.is_fenced = earlier_is_fenced;
            pause(&mut store, 60);
            store.now_ms = 100_000;
            store.incarnation = Incarnation { name: "second".into(), may_overlap, is_fenced, ..Incarnation::default() };
            assert_eq!(pause(&mut store, 60), Some((seconds, Cause::NewIncarnation)));
        }
    }

    #[test]
    fn a_namespace_with_no_incarnation_on_record_takes_the_present_one_and_pauses_only_at_the_next() {
        let mut store = Memory::default();
        pause(&mut store, 10);
        (store.now_ms, store.incarnation.name) = (100_000, "first".into());
        assert_eq!(pause(&mut store, 10), None);
        store.incarnation.name = "second".into();
        assert_eq!(pause(&mut store, 10), Some((10, Cause::NewIncarnation)));
    }

    #[test]
    fn a_pause_that_is_longer_than_any_failover_causes_is_put_down_to_the_clock() {
        let mut store = Memory { now_ms: 100_000, ..Memory::default() };
        pause(&mut store, 10);
        store.now_ms -= 25_000;
        assert_eq!(pause(&mut store, 10), Some((35, Cause::ClockWentBack)));
    }
}
