//! What one connection has found out, kept for the next.

use crate::{address::Server, sql::Table};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

/// The schema in which each table was found.
pub type Schemas = BTreeMap<Table, String>;

/// The other nodes of a Redis Cluster, or the other sentinels.
#[derive(Clone, Default)]
pub struct Peers {
    pub servers: Vec<Server>,
    /// How many connections have been begun since the last answer.
    pub attempts: usize,
}

/// A cache that clones share. A forked child may inherit its lock held, so nobody waits for that: a read then gives the
/// default, and a change is skipped.
#[derive(Clone, Default)]
pub struct Found<T>(Arc<Mutex<T>>);

impl<T: Clone + Default> Found<T> {
    pub fn load(&self) -> T {
        self.0.try_lock().map(|found| found.clone()).unwrap_or_default()
    }

    pub fn change(&self, change: impl FnOnce(&mut T)) {
        if let Ok(mut found) = self.0.try_lock() {
            change(&mut found);
        }
    }
}
