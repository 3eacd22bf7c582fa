//! IDs that depend on a store: leases and segments, and the thread that talks to the store for each.

mod connection;
pub mod halts;
pub mod lease;
mod record;
pub mod segments;
#[cfg(test)]
mod simulation;
mod store_worker;

pub use connection::TIMEOUT_MS;
pub use store_worker::release_leases;

use connection::{Connection, JobError, StoreSettings};
use store_worker::{Job, StoreWorker, Trigger};
