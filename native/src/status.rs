//! What a source of IDs can tell a probe without waiting.

use snowmint_core::Error;
use std::time::Duration;

/// Whether a generator or [`Segments`](crate::Segments) can give an ID now.
///
/// ```
/// let status = snowmint::IdGenerator::builder("standard").field("worker", 1).build()?.status();
/// assert!(status.ready);
/// assert_eq!(status.fields, [("worker".into(), Some(1))]);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// Whether the next call would get an ID without waiting for a store, as far as is known.
    pub ready: bool,
    /// The value of each of the user's fields. A leased one has `None` while no worker is held.
    pub fields: Vec<(String, Option<u64>)>,
    /// How long IDs would last without the store: the rest of the lease, or the integers in hand at the average rate so
    /// far. It is `None` without a lease or segments.
    pub valid_for: Option<Duration>,
    /// Why the last try at the store, the disk or the clock failed. A success clears it.
    pub last_error: Option<Error>,
}

impl Status {
    /// For a source with no store.
    pub(crate) fn local(last_error: Option<Error>) -> Self {
        Self { ready: last_error.is_none(), fields: Vec::new(), valid_for: None, last_error }
    }

    /// For a source whose store has given it enough for `left`.
    pub(crate) fn remote(left: Duration, last_error: Option<Error>) -> Self {
        Self { ready: !left.is_zero(), fields: Vec::new(), valid_for: Some(left), last_error }
    }
}
