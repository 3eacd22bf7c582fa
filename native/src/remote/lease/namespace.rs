//! Making a namespace and looking at one, for `snowmint lease`.

use super::protocol::contended;
use super::records::{NamespaceRecord, WorkerRecord};
use super::view::{MIN_SPAN, Pause, View};
use super::{Lease, TTL_MS};
use crate::remote::segments::Tag;
use crate::remote::{JobError, halts::Cause};
use snowmint_core::{Micros, Result, Time};
use snowmint_stores::Store;
use std::collections::BTreeMap;

/// A namespace at one moment.
pub struct Listing {
    /// The store's clock.
    pub now: Time,
    /// Whether it has been made.
    pub exists: bool,
    /// The pause that is on, or that its next client would start.
    pub pause: Option<Pause>,
    /// When the pause ends, if it has begun.
    pub until: Option<Time>,
    /// Every worker that was ever granted.
    pub workers: BTreeMap<u64, WorkerRecord>,
}

impl Lease {
    /// Makes the namespace as its first client would, and says whether it was missing. With `assume_new`, a missing one is
    /// open at once. If this lease was given a `ttl_ms`, the namespace is set to it either way.
    ///
    /// One that was paused by a clock that has since gone back is set to open in one span. Every worker keeps its ceiling.
    #[doc(hidden)]
    pub fn init(&self, assume_new: bool) -> Result<bool> {
        self.0.settings.once(|store| init(store, &self.0.namespace, self.0.ttl, assume_new))
    }

    /// Whether it was given a `ttl_ms`, as an option or in its URL.
    #[doc(hidden)]
    pub fn has_ttl(&self) -> bool {
        self.0.ttl.is_some()
    }

    /// Reads the namespace.
    #[doc(hidden)]
    pub fn list(&self) -> Result<Listing> {
        self.0.settings.once(|store| {
            let view = View::read(store, &self.0.namespace, &[])?;
            let pause = view.found.as_ref().and_then(|_| view.pause(&view.settled(None)));
            let until = pause
                .map(|pause| view.now + pause.rest)
                .filter(|end| view.found.iter().any(|found| found.opens == *end));
            Ok(Listing { now: view.now, exists: view.found.is_some(), pause, until, workers: view.workers()? })
        })
    }

    /// Reads a tag of the same store.
    #[doc(hidden)]
    pub fn read_tag(&self, tag: &str) -> Result<Tag> {
        self.0.settings.once(|store| Tag::read(store, tag, None))
    }
}

pub(in crate::remote) fn init(
    store: &mut dyn Store,
    namespace: &str,
    ttl: Option<Micros>,
    assume_new: bool,
) -> Result<bool, JobError> {
    let mut was_missing = false;
    for _ in 0..8 {
        let view = View::read(store, namespace, &[])?;
        was_missing |= view.found.is_none();
        let mut record = initialised(&view, ttl.map(|ttl| ttl.max(MIN_SPAN)))?;
        if assume_new && view.found.is_none() {
            // A first client with a long span moves `opens` later, so it is set far enough back for the longest.
            record.opens = view.now + Micros(-Micros::from_ms(*TTL_MS.end()).0);
            record.incarnation.clone_from(&view.incarnation.name);
        }
        if !view.update(store, &record)? {
            return Ok(was_missing);
        }
    }
    Err(contended())
}

fn initialised(view: &View, span: Option<Micros>) -> Result<NamespaceRecord, JobError> {
    let mut record = view.settled(span);
    if view.pause(&record).is_some_and(|pause| pause.cause == Cause::ClockWentBack) {
        record.opens = view.now + record.span.unwrap_or(MIN_SPAN);
    }
    let Some(span) = span else { return Ok(record) };
    // Until a client has come, a span that was mistyped can be taken back, with the pause that it caused.
    if let (None, Some(mistyped)) = (&record.space, record.span) {
        (record.opens, record.span) = (record.opens + Micros(MIN_SPAN.0 - mistyped.0), None);
    }
    // The span can't be shortened while a lease reaches beyond the new one, or the pause after a wipe would end too soon.
    let reach = view.workers()?.into_values().map(|record| record.ceiling).fold(record.opens, Time::max);
    if Some(span) < record.span && reach.since(view.now) > span {
        let message = format!(
            "a lease may reach to {reach}: stop the clients with the longer `ttl_ms` first, and wait until then"
        );
        return Err(JobError::Retry(message));
    }
    record.set_span(span);
    Ok(record)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::simulation::memory::Memory;

    fn seconds(count: u64) -> Option<Micros> {
        Some(Micros::from_ms(count * 1_000))
    }

    /// How long a client with this span would wait.
    fn wait(store: &mut Memory, span: Option<Micros>) -> Option<Micros> {
        let view = View::read(store, "shop", &[]).unwrap();
        view.pause(&view.settled(span)).map(|pause| pause.rest)
    }

    #[test]
    fn init_says_whether_the_namespace_was_missing_and_never_cuts_a_pause_short() {
        let mut store = Memory::named("first");
        assert!(init(&mut store, "shop", None, false).unwrap());
        store.now_ms += 3_000;
        assert!(!init(&mut store, "shop", None, true).unwrap());
        assert_eq!(wait(&mut store, None), seconds(7));
    }

    #[test]
    fn a_namespace_that_is_assumed_new_is_open_at_once_for_any_ttl() {
        let mut store = Memory::named("first");
        init(&mut store, "shop", None, true).unwrap();
        assert_eq!(wait(&mut store, Some(Micros::from_ms(*TTL_MS.end()))), None);
    }

    #[test]
    fn init_leaves_one_span_of_a_pause_that_the_clock_made_long() {
        let mut store = Memory { now_ms: 900_000, ..Memory::default() };
        init(&mut store, "shop", seconds(60), false).unwrap();
        store.now_ms = 100_000;
        init(&mut store, "shop", None, false).unwrap();
        assert_eq!(wait(&mut store, None), seconds(60));
    }

    #[test]
    fn the_span_is_made_shorter_only_once_it_covers_every_lease() {
        let mut store = Memory::default();
        init(&mut store, "shop", seconds(60), true).unwrap();
        let view = View::read(&mut store, "shop", &[]).unwrap();
        view.update(&mut store, &NamespaceRecord { space: Some("in-use".into()), ..view.settled(None) }).unwrap();
        let lease = WorkerRecord { ceiling: Time::from_unix_us(60_001_000), until: None, holder: "web".into() };
        store.records.insert("0".into(), lease.to_string());
        // A ceiling may be a tick more than a span ahead, which must not fail a script that sets the same span again.
        init(&mut store, "shop", seconds(60), false).unwrap();
        store.now_ms = 40_000;
        assert!(matches!(init(&mut store, "shop", seconds(20), false), Err(JobError::Retry(_))));
        store.now_ms = 40_001;
        init(&mut store, "shop", seconds(20), false).unwrap();
        assert_eq!(View::read(&mut store, "shop", &[]).unwrap().found.unwrap().span, seconds(20));
    }
}
