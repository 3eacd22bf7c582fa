//! Making a namespace and looking at one, for `snowmint lease`.

use super::Lease;
use super::protocol::{MIN_SPAN, contended, namespace_in, reopened, replace, workers_in};
use super::records::{NAMESPACE_KEY, NamespaceRecord, WorkerRecord};
use crate::remote::JobError;
use snowmint_core::{Result, Time};
use std::collections::BTreeMap;

/// A namespace at one moment.
pub struct Listing {
    /// The store's clock.
    pub now: Time,
    /// When it starts to grant, or `None` if it doesn't exist.
    pub opens: Option<Time>,
    /// Every worker that was ever granted.
    pub workers: BTreeMap<u64, WorkerRecord>,
}

impl Lease {
    /// Makes the namespace, open at once, and says whether it was missing. That is the caller's word that no lease
    /// from before a wipe is still in use. If this lease was given a `ttl_ms`, the namespace is set to it either way.
    ///
    /// One that opens more than a span from now was closed by a clock that has since gone back, and is set to open in
    /// one span. Every worker keeps its ceiling.
    #[doc(hidden)]
    pub fn init(&self) -> Result<bool> {
        self.0.settings.once(|store| {
            for _ in 0..4 {
                let snapshot = store.read(&self.0.namespace, &[])?;
                let found = namespace_in(&snapshot)?;
                let new = NamespaceRecord {
                    opens: snapshot.now,
                    incarnation: snapshot.incarnation.clone(),
                    span: None,
                    space: None,
                };
                let mut namespace_record = found.clone().unwrap_or(new);
                namespace_record = reopened(&snapshot, &namespace_record).unwrap_or(namespace_record);
                namespace_record.opens =
                    namespace_record.opens.min(snapshot.now + namespace_record.span.unwrap_or(MIN_SPAN));
                let span = self.0.ttl.map(|ttl| ttl.max(MIN_SPAN)).or(namespace_record.span);
                // After a wipe, the shorter wait would not cover the longer leases.
                let reach =
                    workers_in(&snapshot)?.into_values().map(|record| record.ceiling).max().unwrap_or(snapshot.now);
                if span < namespace_record.span && Some(reach.since(snapshot.now)) > span {
                    return Err(JobError::Retry(format!(
                        "a lease reaches to {reach}: stop the clients with the longer `ttl_ms` first"
                    )));
                }
                namespace_record.span = span;
                if replace(store, &self.0.namespace, &snapshot, NAMESPACE_KEY, &namespace_record.to_string())? {
                    return Ok(found.is_none());
                }
            }
            Err(contended())
        })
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
            let snapshot = store.read(&self.0.namespace, &[])?;
            let opens = namespace_in(&snapshot)?
                .map(|namespace_record| reopened(&snapshot, &namespace_record).unwrap_or(namespace_record).opens);
            Ok(Listing { now: snapshot.now, opens, workers: workers_in(&snapshot)? })
        })
    }
}
