//! Plain increasing integers, claimed a range at a time from one row of a store.

mod allocator;
mod builder;
pub(super) mod claims;
mod dating;
mod loader;
#[cfg(test)]
mod loom_tests;
mod range_buffer;
#[cfg(test)]
mod range_buffer_tests;
pub(super) mod tag;

/// What `range_buffer` is built on. Its tests build it again on loom's.
mod sync {
    pub use std::sync::{Mutex, MutexGuard, atomic::AtomicU64};
}

pub use allocator::Allocator;
pub use builder::{STRIDES, SegmentsBuilder};
pub use dating::{Dating, Period, time_zone};
pub use tag::Tag;

use crate::{remote::JobError, source::IdSource};
use snowmint_core::{Quoted, Result, error, option::within};
use snowmint_stores::SegmentRow;
use std::{fmt, ops::RangeInclusive, sync::Arc};

/// Plain integers that increase within this value and its clones, claimed a range at a time from a tag's row. The row is
/// made by `snowmint segments create`. Each kind of store needs its cargo feature.
///
/// ```no_run
/// let orders = snowmint::Segments::builder("postgres://db.internal/shop", "order").build()?;
/// assert!(orders.next_id()? < orders.next_id()?);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone)]
pub struct Segments {
    source: IdSource,
    allocator: Arc<Allocator>,
}

/// All that segments were built from, with defaults filled in. It has no `Debug`, since the URL may hold a password.
#[derive(PartialEq)]
pub struct SegmentsSettings<'a> {
    pub url: &'a str,
    pub tag: &'a str,
    pub offset: u64,
    pub stride: u64,
    pub dating: Option<&'a Dating>,
    pub timeout_ms: u64,
}

impl Segments {
    /// What a row's first ID may be.
    #[doc(hidden)]
    pub const STARTS: RangeInclusive<u64> = 0..=i64::MAX as u64;
    /// What a row's step may be.
    #[doc(hidden)]
    pub const STEPS: RangeInclusive<u64> = 1..=i32::MAX as u64;

    /// Starts segments of `tag`, in the store at a `redis://`, `redis+sentinel://`, `postgres://`, `mysql://` or `sqlite:///` URL.
    pub fn builder(url: &str, tag: &str) -> SegmentsBuilder {
        SegmentsBuilder::new(url, tag)
    }

    /// A new integer. It blocks only when no range is in hand.
    #[inline]
    pub fn next_id(&self) -> Result<u64> {
        self.source.next_id()
    }

    /// `count` new IDs, at most 100,000,000, in increasing order.
    pub fn batch(&self, count: usize) -> Result<Vec<u64>> {
        self.source.batch(count)
    }

    /// As [`Self::next_id`], leaving the thread free while it waits. It needs a Tokio runtime with its timer on.
    #[cfg(feature = "async")]
    pub async fn next_id_async(&self) -> Result<u64> {
        self.source.next_id_async().await
    }

    /// As [`Self::batch`], leaving the thread free while it waits. It needs a Tokio runtime with its timer on.
    #[cfg(feature = "async")]
    pub async fn batch_async(&self, count: usize) -> Result<Vec<u64>> {
        self.source.batch_async(count).await
    }

    /// Whether an integer can be had now. It never blocks. If there is none in hand, it starts loading a range.
    pub fn status(&self) -> crate::Status {
        self.allocator.status()
    }

    /// Ends its thread and its connection. The integers in hand are kept, and later use connects again.
    pub fn close(&self) {
        self.source.close();
    }

    /// Adds the tag's row, so that its first ID is `start`. Fails if it has one, which is left as it is.
    #[doc(hidden)]
    pub fn create(&self, start: u64, step: u64) -> Result<()> {
        let Allocator { settings, tag, .. } = &*self.allocator;
        let max_id = within("start", start, Self::STARTS)? as i64;
        let row = SegmentRow { max_id, step: within("step", step, Self::STEPS)? as i64 };
        settings.once(|store| {
            let is_new = store.read_segment(tag)?.is_none();
            if let Some(needed) = store.incarnation()?.unsynced.filter(|_| is_new) {
                return Err(JobError::Retry(format!(
                    "the store does not sync its writes, so a crash could lose claims, and each restart would stop the \
                     tag. Set {needed}, or use another store. If it keeps every write in some other way, add \
                     durable=true to its URL"
                )));
            }
            if !store.create_segment(tag, row)? {
                let tag = Quoted(tag);
                return Err(JobError::Refused(error!(
                    InvalidOption,
                    "the tag {tag} exists already, and was left as it is"
                )));
            }
            // This also replaces any record that an earlier tag of this name has left.
            Tag::read(store, tag, None)?.open(store).map(drop)
        })
    }

    /// Raises the tag's `max_id` to `goal`, and ends a stop. It never lowers it, and gives the new value.
    #[doc(hidden)]
    pub fn advance(&self, goal: impl Fn(&Tag) -> Result<i64>) -> Result<i64> {
        self.allocator.settings.once(|store| tag::advance(store, &self.allocator.tag, &goal))
    }

    /// What another process needs to build their like.
    #[doc(hidden)]
    pub fn settings(&self) -> SegmentsSettings<'_> {
        let Allocator { settings, tag, lane, dating, .. } = &*self.allocator;
        let timeout_ms = settings.timeout.as_millis() as u64;
        let (url, dating) = (&settings.url, dating.as_ref());
        SegmentsSettings { url, tag, offset: lane.offset, stride: lane.stride, dating, timeout_ms }
    }

    /// What a binding takes IDs from, in its own language's way of waiting.
    #[doc(hidden)]
    #[inline]
    pub fn source(&self) -> &IdSource {
        &self.source
    }
}

/// Writes the URL, without its password, and the tag.
impl fmt::Display for Segments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Segments(\"{}\", {})", self.allocator.settings.address, Quoted(&self.allocator.tag))
    }
}

impl fmt::Debug for Segments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
