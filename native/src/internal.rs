//! What the bindings and the command need beyond the public API. Any of it may change in any release, as may every item
//! that is marked `#[doc(hidden)]`.

pub use crate::clock::now;
pub use crate::deadline::{Deadline, Obstacle};
pub use crate::events::{Event, queue_for as queue_events_for, take as take_events};
pub use crate::host::{StateRecord, StateSummary, finish_syncs};
pub use crate::issuer::Poll;
pub use crate::process::following::mint_followed;
pub use crate::process::fork;
pub use crate::process::minting::{legacy_origin, mint};
pub use crate::remote::TIMEOUT_MS;
pub use crate::remote::halts::{Cause, Halt, current as halts};
pub use crate::remote::lease::{Listing, Pause, TTL_MS, WorkerRecord};
pub use crate::remote::release_leases;
pub use crate::remote::segments::{STRIDES, Tag, time_zone};
pub use crate::source::IdSource;
