//! The schemas in which tables were found, kept from one connection to the next.

use crate::sql::Table;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

pub type Schemas = BTreeMap<Table, String>;

/// Clones share their contents. Nobody waits for the lock, which a forked child may inherit taken; whoever can't have
/// it looks for the tables again.
#[derive(Clone, Default)]
pub struct FoundSchemas(Arc<Mutex<Schemas>>);

impl FoundSchemas {
    pub fn load(&self) -> Schemas {
        self.0.try_lock().map(|schemas| schemas.clone()).unwrap_or_default()
    }

    pub fn store(&self, schemas: &Schemas) {
        if let Ok(mut shared) = self.0.try_lock() {
            shared.clone_from(schemas);
        }
    }
}
