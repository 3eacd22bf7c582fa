//! What the Python and Node packages share on an operating system: the clock, host state, fork handling, leases and
//! segments.
//!
//! Processes share no lock, so one that forks, stops or dies can't hold up another.

pub mod clock;
mod deadline;
mod host;
mod issuer;
mod os;
mod process;
mod remote;

pub use deadline::{Deadline, Obstacle};
pub use host::{StateRecord, StateSummary, finish_syncs, host_ordinal};
pub use issuer::{Issuer, Poll};
pub use process::minting::{legacy_origin, minter};
pub use process::{backfill::Backfill, fork, warnings};
pub use remote::lease::{Lease, Listing, WorkerRecord};
pub use remote::segments::Segments;
