//! What the Python and Node packages share on an operating system: the clock, host state, fork handling, leases and
//! segments.
//!
//! Processes share no lock, so one that forks, stops or dies can't hold up another.

mod backfill;
pub mod clock;
mod deadline;
mod desk;
pub mod fork;
mod issuer;
mod leaked;
mod lease;
mod minting;
mod ordinal;
mod os;
mod segments;
mod slot;
mod state;
mod table;
pub mod warnings;

pub use backfill::Backfill;
pub use deadline::{Deadline, Obstacle};
pub use issuer::{Issuer, Poll};
pub use lease::{Lease, Listing, WorkerRecord};
pub use minting::{legacy_origin, minter};
pub use ordinal::host_ordinal;
pub use segments::Segments;
pub use state::{StateRecord, StateSummary, finish_syncs};
