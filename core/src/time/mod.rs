//! Instants, durations and units. Each is a type of its own, so that seconds can't be passed as milliseconds.

mod rfc3339;
pub mod timestamps;
mod units;
pub mod written;

pub use units::{Micros, Unit};

use crate::text::{digits, trim};
use crate::{Error, MAX_SAFE_INTEGER, Quoted, Result, error};
use std::time::{Duration, SystemTime};
use std::{fmt, ops, str::FromStr};

/// An instant, to the microsecond. Its Unix milliseconds always fit a JavaScript number. It is parsed from text,
/// displays as RFC 3339 in UTC, and converts to and from `SystemTime`.
///
/// ```
/// use snowmint::Time;
/// use std::time::SystemTime;
///
/// let time: Time = "2026-01-01T08:00:00+08:00".parse()?;
/// assert_eq!((time.unix_ms(), time.to_string().as_str()), (1_767_225_600_000, "2026-01-01T00:00:00Z"));
/// assert_eq!(Time::from(SystemTime::try_from(time)?), time);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The start of 1970.
    pub const UNIX_EPOCH: Self = Self(0);
    /// The latest instant, in the year 287396.
    #[doc(hidden)]
    pub const MAX: Self = Self(MAX_SAFE_INTEGER as i64 * 1_000);
    /// The first instant that RFC 3339 text and Python's datetime both hold.
    #[doc(hidden)]
    pub const YEAR_1: Self = Self(-62_135_596_800_000_000);
    /// The first instant that they don't.
    #[doc(hidden)]
    pub const YEAR_10000: Self = Self(253_402_300_800_000_000);

    /// Clamps to the range of the type.
    #[doc(hidden)]
    #[inline]
    pub fn from_unix_us(us: i64) -> Self {
        Self(us.clamp(-Self::MAX.0, Self::MAX.0))
    }

    /// `count` units after 1970, if that is in the range of the type.
    pub fn from_unix(count: i64, unit: Unit) -> Option<Self> {
        unit.micros(count).filter(|us| us.unsigned_abs() <= Self::MAX.0 as u64).map(Self)
    }

    /// Reads RFC 3339 with an offset, a bare date (UTC), or a number with its unit.
    pub fn parse(text: &str) -> Result<Self> {
        let text = trim(text);
        let shown = Quoted(text);
        if text.len() > 64 {
            return Err(error!(InvalidTime, "{shown} is too long for a time: the limit is 64 bytes"));
        }
        if let Some((count, unit)) = Unit::split(text) {
            return Self::from_unix(count, unit)
                .ok_or_else(|| error!(InvalidTime, "{shown} is over 285,000 years from 1970: check its unit"));
        }
        let with = |suffix: &str| rfc3339::parse(&format!("{text}{suffix}"));
        if let Some(time) = with("").or_else(|| with("T00:00:00Z")) {
            return Ok(time);
        }
        Err(if digits(text).is_some() {
            Self::needs_unit(&text)
        } else if with("Z").is_some() {
            error!(InvalidTime, "{shown} has no UTC offset, so it could be in any time zone: add Z or one like +08:00")
        } else {
            error!(
                InvalidTime,
                "{shown} is not a time: write 2026-01-01T00:00:00Z (RFC 3339, with an offset), 2026-01-01 (UTC), or a \
                 whole number with its unit (s, ms, us or ns)"
            )
        })
    }

    /// Checks that a range of times does not run backwards.
    pub(crate) fn check_range(start: Self, end: Self) -> Result<()> {
        if start > end {
            return Err(error!(InvalidTime, "the start, {start}, is after the end, {end}: swap them"));
        }
        Ok(())
    }

    /// How many steps after `origin` it takes to reach this time, rounded up; 0 if it is earlier.
    pub(crate) fn steps_since(self, origin: Self, step: Micros) -> u64 {
        (self.since(origin).0.max(0) as u64).div_ceil(step.0 as u64)
    }

    /// Seconds since 1970, rounded down.
    pub fn unix_s(self) -> i64 {
        self.0.div_euclid(1_000_000)
    }

    /// Its year, month and day in UTC.
    #[doc(hidden)]
    pub fn date(self) -> (i64, i64, i64) {
        rfc3339::date_of(self)
    }

    /// The error for a bare number where a time is wanted.
    #[doc(hidden)]
    pub fn needs_unit(number: &dyn fmt::Display) -> Error {
        error!(
            InvalidTime,
            "{number} has no unit, so it could be seconds or milliseconds: write \"{number}s\" or \"{number}ms\""
        )
    }

    /// How long after `earlier` this is. It is no operator, since that would make [`Micros`] public.
    #[doc(hidden)]
    #[inline]
    pub fn since(self, earlier: Self) -> Micros {
        Micros(self.0.saturating_sub(earlier.0))
    }

    /// Microseconds since 1970.
    #[inline]
    pub fn unix_us(self) -> i64 {
        self.0
    }

    /// Milliseconds since 1970, rounded down.
    #[inline]
    pub fn unix_ms(self) -> i64 {
        self.0.div_euclid(1_000)
    }

    /// This time, if it is in the years 1 to 9999.
    #[doc(hidden)]
    pub fn in_calendar(self) -> Result<Self> {
        match (Self::YEAR_1..Self::YEAR_10000).contains(&self) {
            true => Ok(self),
            false => Err(self.beyond("the years 1 to 9999")),
        }
    }

    /// The error for a time that a language's date type, whose `range` is named, can't hold.
    #[doc(hidden)]
    pub fn beyond(self, range: &str) -> Error {
        error!(
            InvalidTime,
            "{self} is outside {range}: check the unit or layout that it came from, or use `unix_ms` as a number"
        )
    }
}

#[doc(hidden)]
impl ops::Add<Micros> for Time {
    type Output = Self;

    #[inline]
    fn add(self, span: Micros) -> Self {
        Self::from_unix_us(self.0.saturating_add(span.0))
    }
}

/// Writes RFC 3339 in UTC.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        rfc3339::write(*self, f)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

/// Rounds down to the microsecond, and clamps to 285,000 years on either side of 1970.
impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        let clamped = |us: u128| i64::try_from(us).unwrap_or(i64::MAX);
        Self::from_unix_us(match time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => clamped(after.as_micros()),
            Err(before) => -clamped(before.duration().as_nanos().div_ceil(1_000)),
        })
    }
}

/// Fails for a time that the system can't hold, as Windows can't before 1601.
impl TryFrom<Time> for SystemTime {
    type Error = Error;

    fn try_from(time: Time) -> Result<Self> {
        let (epoch, distance) = (Self::UNIX_EPOCH, Duration::from_micros(time.0.unsigned_abs()));
        let converted = if time.0 < 0 { epoch.checked_sub(distance) } else { epoch.checked_add(distance) };
        converted.ok_or_else(|| time.beyond("the range of a SystemTime"))
    }
}
