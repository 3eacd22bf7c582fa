//! The options of segments, and their checks.

use super::{Allocator, Dating, Period, Segments, claims::Lane};
use crate::{issuer::Issuer, remote::StoreSettings, source::IdSource};
use snowmint_core::{Code, Quoted, Result, error, option::within, text::trim};
use std::{fmt, ops::RangeInclusive, sync::Arc, time::Duration};

/// How many databases may serve one tag.
pub const STRIDES: RangeInclusive<u64> = 1..=65_535;

/// The options of [`Segments`]. Nothing is checked until [`Self::build`].
///
/// ```
/// // One of two databases, which gives the odd integers.
/// let odd = snowmint::Segments::builder("mysql://east.internal/ids", "order").offset(1).stride(2).build()?;
/// # Ok::<(), snowmint::Error>(())
/// ```
#[must_use]
pub struct SegmentsBuilder {
    url: String,
    tag: String,
    offset: Option<u64>,
    stride: Option<u64>,
    period: Option<Period>,
    digits: Option<u64>,
    zone: Option<String>,
    timeout: Option<Duration>,
}

impl SegmentsBuilder {
    pub(super) fn new(url: &str, tag: &str) -> Self {
        let (url, tag) = (url.into(), tag.into());
        Self { url, tag, offset: None, stride: None, period: None, digits: None, zone: None, timeout: None }
    }

    /// With a stride: take only integers that leave this remainder, as MySQL's `auto_increment_offset` does.
    pub fn offset(self, offset: u64) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// How many databases may serve this tag, as MySQL's `auto_increment_increment`.
    pub fn stride(self, stride: u64) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Gives dated numbers, such as 20261230000001, whose count starts again in each period.
    pub fn period(self, period: Period) -> Self {
        Self { period: Some(period), ..self }
    }

    /// With a period: how many digits follow the date. The default is 6.
    pub fn digits(self, digits: u64) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// With a period: the zone whose date it is, as an IANA name or an offset such as `+08:00`. The default is UTC.
    pub fn zone(self, zone: &str) -> Self {
        Self { zone: Some(zone.into()), ..self }
    }

    /// How long a call waits for a range before it fails with `StoreUnavailable`. The default is 15 seconds.
    #[doc(alias = "timeout_ms")]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Checks the URL, the tag and the options. It does not connect.
    pub fn build(self) -> Result<Segments> {
        let settings = StoreSettings::new(&self.url, self.timeout, Code::StoreUnavailable)?;
        if !settings.address.holds_segments() {
            let stores = "SQLite, PostgreSQL, MySQL or Redis";
            return Err(error!(InvalidOption, "{} can't hold segments: use {stores}", settings.address));
        }
        let is_given = |name: &&str| settings.address.parameter(name).is_some();
        if let Some(name) = ["namespace", "range", "ttl_ms"].into_iter().find(is_given) {
            return Err(error!(InvalidOption, "{name} in the store's URL is for a lease, not for segments: drop it"));
        }
        let tag = trim(&self.tag);
        if !(1..=128).contains(&tag.chars().take(129).count()) {
            return Err(error!(InvalidOption, "the tag is {}, but must be 1 to 128 characters", Quoted(&self.tag)));
        }
        if tag.contains(char::is_control) {
            let cause = "has a line break, a tab or another control character";
            return Err(error!(InvalidOption, "the tag {} {cause}: remove it", Quoted(tag)));
        }
        let allocator = Arc::new(Allocator::new(settings, tag.into(), self.lane()?, self.dating()?));
        Ok(Segments { source: IdSource::new(Issuer::Segments(allocator.clone()), 0, 0), allocator })
    }

    fn dating(&self) -> Result<Option<Dating>> {
        match (self.period, self.digits, self.zone.as_deref()) {
            (Some(period), digits, zone) => Dating::new(period, digits.unwrap_or(6), zone.unwrap_or("UTC")).map(Some),
            (None, None, None) => Ok(None),
            _ => Err(error!(InvalidOption, "`digits` and `zone` are for dated numbers: give a `period`, such as day")),
        }
    }

    fn lane(&self) -> Result<Lane> {
        match (self.offset, self.stride.map(|stride| within("stride", stride, STRIDES)).transpose()?) {
            (Some(offset), Some(stride)) => Ok(Lane { offset: within("offset", offset, 0..=stride)?, stride }),
            (None, None | Some(1)) => Ok(Lane { offset: 0, stride: 1 }),
            _ => Err(error!(InvalidOption, "`offset` and `stride` go together: give each database its own offset")),
        }
    }
}

/// Leaves out the URL, which may hold a password.
impl fmt::Debug for SegmentsBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SegmentsBuilder").field("tag", &self.tag).finish_non_exhaustive()
    }
}
