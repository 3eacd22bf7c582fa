//! The stores that hold leases and segments. A store only reads and compares-and-sets; the protocols are built on that.
//!
//! Every call blocks, and gives up within the timeout that the connection was made with. Every change is one atomic
//! statement, so a client that is paused holds no lock on a server.

// What the drivers share is partly unused in a build that leaves some of them out.
#![cfg_attr(
    not(all(feature = "mysql", feature = "postgres", feature = "redis", feature = "sqlite", feature = "zookeeper")),
    allow(unused)
)]

mod address;
#[cfg(any(feature = "mysql", feature = "redis", feature = "zookeeper"))]
mod dial;
mod found;
#[cfg(feature = "mysql")]
mod mysql;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "redis")]
mod redis;
#[cfg(any(feature = "postgres", feature = "zookeeper"))]
mod runtime;
mod sql;
#[cfg(feature = "sqlite")]
mod sqlite;
#[cfg(any(feature = "mysql", feature = "postgres", feature = "redis", feature = "zookeeper"))]
mod tls;
#[cfg(feature = "zookeeper")]
mod zookeeper;

pub use address::Address;

use snowmint_core::Time;
use std::collections::BTreeMap;

/// Why a store did not answer. The connection is not used again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// For a message. It never holds a password.
    pub cause: String,
    /// Whether trying again is pointless until someone changes something, as with a wrong password or certificate.
    pub lasting: bool,
}

impl Failure {
    fn passing(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), lasting: false }
    }

    fn lasting(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), lasting: true }
    }

    fn timed_out() -> Self {
        Self::passing("timed out waiting for an answer")
    }

    fn advise(self, advice: &str) -> Self {
        Self { cause: format!("{}; {advice}", self.cause.trim_end_matches('.')), ..self }
    }
}

/// The result of a call to a store.
pub type Result<T> = std::result::Result<T, Failure>;

/// A span of a store's life in which it has lost no write that it acknowledged. Its words hold no space.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Incarnation {
    /// Changes whenever such writes may be gone. It is empty if the URL has `durable=true`, or there is no table yet.
    pub name: String,
    /// What is known of how this one began, such as that it was by a restart.
    pub origins: Vec<String>,
    /// The origin of a next incarnation that is sure to have all of this one's writes, or empty if there is none.
    pub safe_successor: String,
    /// Whether it began with a promotion, after which the former primary may take clients' writes for a while.
    pub may_overlap: bool,
    /// Whether this client would know if it wrote to a former primary.
    pub is_fenced: bool,
    /// The settings to change, if they are known to let a crash lose writes.
    pub unsynced: Option<&'static str>,
}

/// Lease records, as they were at some moment during the call that read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// The store's own clock, read during that call.
    pub now: Time,
    /// Values by key.
    pub records: BTreeMap<String, String>,
}

/// A tag's row, with the meanings that Leaf gives its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentRow {
    /// The lowest integer that nobody has claimed.
    pub max_id: i64,
    /// The least that a claim takes.
    pub step: i64,
}

/// What became of an attempt to raise a tag's `max_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// The range is the caller's.
    Won,
    /// Another client changed the row first.
    Lost,
    /// The column can't hold the new value, and the range is not the caller's.
    TooLarge,
}

/// A connection. Namespaces are 1 to 64 of `a-z 0-9 _ - .`, starting with a letter or digit; keys are up to 32 of the
/// same; values are up to 255 printable ASCII characters, and differ for every write; tags are up to 128 characters.
pub trait Store {
    /// The incarnation that answered the last `read`, `read_segment` or winning `advance_segment`. A proxy can keep a
    /// connection open across a failover, so it is found anew for each, in the same trip where that can be done. It may be a
    /// later one than gave the records, but never than gave the clock.
    fn incarnation(&mut self) -> Result<Incarnation>;

    /// The records with these keys, or all of them if `keys` is empty. A namespace that isn't there has none.
    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot>;

    /// Sets a record to `new` if it is exactly `old`, or absent for `None`, and says whether it did. `true` means that
    /// the store has acknowledged the write. Records never expire.
    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool>;

    /// A tag's row, if there is one, and the record that is kept beside it.
    fn read_segment(&mut self, tag: &str) -> Result<Option<(SegmentRow, Option<String>)>>;

    /// As `swap`, for the record beside a tag's row.
    fn swap_segment_record(&mut self, tag: &str, old: Option<&str>, new: &str) -> Result<bool>;

    /// Raises a tag's `max_id` to `new` if it is `old`.
    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance>;

    /// Adds a tag's row unless it has one, and says whether it did.
    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool>;
}
