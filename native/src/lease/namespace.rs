//! Making a namespace and looking at one, for `snowmint lease`.

use super::Lease;
use super::protocol::{MIN_SPAN, charter_in, contended, replace, workers_in};
use super::records::{CHARTER, Charter, WorkerRecord};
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
    pub fn init(&self) -> Result<bool> {
        self.remote.once(|store| {
            for _ in 0..4 {
                let snapshot = store.read(&self.namespace, &[CHARTER])?;
                let found = charter_in(&snapshot)?;
                let new =
                    Charter { opens: snapshot.now, incarnation: snapshot.incarnation.clone(), span: None, space: None };
                let mut charter = found.clone().unwrap_or(new);
                charter.span = self.ttl.map(|ttl| ttl.max(MIN_SPAN)).or(charter.span);
                if replace(store, &self.namespace, &snapshot, CHARTER, &charter.to_string())? {
                    return Ok(found.is_none());
                }
            }
            Err(contended())
        })
    }

    /// Reads the namespace.
    pub fn list(&self) -> Result<Listing> {
        self.remote.once(|store| {
            let snapshot = store.read(&self.namespace, &[])?;
            let opens = charter_in(&snapshot)?.map(|charter| charter.opens);
            Ok(Listing { now: snapshot.now, opens, workers: workers_in(&snapshot)? })
        })
    }
}
