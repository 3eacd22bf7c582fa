//! Instants, durations and units. Each is a type of its own, so that seconds can't be passed as milliseconds.

use crate::input::{digits, trim};
use crate::{Error, Input, MAX_SAFE_INTEGER, Quoted, Result, error};
use chrono::{DateTime, SecondsFormat};
use std::{fmt, ops};

/// A unit that a count of time may come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// `s`
    Seconds,
    /// `ms`
    Milliseconds,
    /// `us`
    Microseconds,
    /// `ns`
    Nanoseconds,
}

impl Unit {
    /// Each unit with its symbol, largest first.
    pub const ALL: [(&str, Self); 4] =
        [("s", Self::Seconds), ("ms", Self::Milliseconds), ("us", Self::Microseconds), ("ns", Self::Nanoseconds)];

    /// The microseconds in `count` of this unit, rounded down, if an `i64` holds them.
    pub fn micros(self, count: i64) -> Option<i64> {
        match self {
            Self::Seconds => count.checked_mul(1_000_000),
            Self::Milliseconds => count.checked_mul(1_000),
            Self::Microseconds => Some(count),
            Self::Nanoseconds => Some(count.div_euclid(1_000)),
        }
    }

    /// Splits text such as `250ms` or `-3s`.
    pub(crate) fn split(text: &str) -> Option<(i64, Self)> {
        let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let (_, unit) = Self::ALL.iter().find(|(symbol, _)| *symbol == &text[number.len()..])?;
        let magnitude = i64::try_from(digits(trim(number.strip_prefix('-').unwrap_or(number)))?).ok()?;
        Some((if number.starts_with('-') { -magnitude } else { magnitude }, *unit))
    }
}

/// A length of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Micros(pub i64);

impl Micros {
    /// Saturates, since a limit that large means "no limit".
    pub const fn from_ms(ms: u64) -> Self {
        Self(if ms > MAX_SAFE_INTEGER { MAX_SAFE_INTEGER } else { ms } as i64 * 1_000)
    }

    /// Rounded down.
    pub fn as_ms(self) -> i64 {
        self.0.div_euclid(1_000)
    }
}

/// Writes the duration in its largest whole unit.
impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            us if us % 1_000_000 == 0 => write!(f, "{}s", us / 1_000_000),
            us if us % 1_000 == 0 => write!(f, "{}ms", us / 1_000),
            us => write!(f, "{us}us"),
        }
    }
}

/// An instant, to the microsecond. Its Unix milliseconds always fit a JavaScript number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The start of 1970.
    pub const UNIX_EPOCH: Self = Self(0);
    /// The latest instant, in the year 287396.
    pub const MAX: Self = Self(MAX_SAFE_INTEGER as i64 * 1_000);
    /// The first instant that RFC 3339 text and Python's datetime both hold.
    pub const YEAR_1: Self = Self(-62_135_596_800_000_000);
    /// The first instant that they don't.
    pub const YEAR_10000: Self = Self(253_402_300_800_000_000);

    /// Clamps to the range of the type.
    #[inline]
    pub fn from_unix_us(us: i64) -> Self {
        Self(us.clamp(-Self::MAX.0, Self::MAX.0))
    }

    /// `count` units after 1970, if that is in the range of the type.
    pub fn from_unix(count: i64, unit: Unit) -> Option<Self> {
        unit.micros(count).filter(|us| us.unsigned_abs() <= Self::MAX.0 as u64).map(Self)
    }

    /// Reads what a user's `clock` function returned.
    pub fn from_clock(reading: &Input) -> Result<Self> {
        let time = match *reading {
            Input::Integer(ms) => i64::try_from(ms).ok().and_then(|ms| Self::from_unix(ms, Unit::Milliseconds)),
            Input::Float(ms, _) if ms.is_finite() => Some(Self::from_unix_us((ms * 1_000.0) as i64)),
            _ => None,
        };
        time.ok_or_else(|| error!(InvalidOption, "`clock` returned {reading}, but must return Unix milliseconds"))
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
        let with = |suffix| Self::from_rfc3339(&[text, suffix].concat());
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

    /// Also takes the five and six digit years that JavaScript writes, by way of the calendar's 400-year cycle.
    fn from_rfc3339(text: &str) -> Option<Self> {
        const CYCLE_US: i64 = 146_097 * 86_400_000_000;
        let (year, rest) = text.strip_prefix('+').unwrap_or(text).split_once('-')?;
        let year = digits(year).filter(|_| (4..=6).contains(&year.len()))? as i64;
        let time = DateTime::parse_from_rfc3339(&format!("{}-{rest}", 2000 + year % 400)).ok()?;
        let us = (year / 400 - 5).checked_mul(CYCLE_US)?.checked_add(time.timestamp_micros())?;
        Self::from_unix(us, Unit::Microseconds)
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
        ((self - origin).0.max(0) as u64).div_ceil(step.0 as u64)
    }

    /// Seconds since 1970, rounded down.
    pub fn unix_s(self) -> i64 {
        self.0.div_euclid(1_000_000)
    }

    pub(crate) fn needs_unit(number: &dyn fmt::Display) -> Error {
        error!(
            InvalidTime,
            "{number} has no unit, so it could be seconds or milliseconds: write \"{number}s\" or \"{number}ms\""
        )
    }

    /// Microseconds since 1970.
    pub fn unix_us(self) -> i64 {
        self.0
    }

    /// Milliseconds since 1970, rounded down.
    #[inline]
    pub fn unix_ms(self) -> i64 {
        self.0.div_euclid(1_000)
    }

    /// This time, if it is in the years 1 to 9999.
    pub fn in_calendar(self) -> Result<Self> {
        match (Self::YEAR_1..Self::YEAR_10000).contains(&self) {
            true => Ok(self),
            false => Err(self.beyond("the years 1 to 9999")),
        }
    }

    /// The error for a time that a language's date type, whose `range` is named, can't hold.
    pub fn beyond(self, range: &str) -> Error {
        error!(
            InvalidTime,
            "{self} is outside {range}: check the unit or layout that it came from, or use `unix_ms` as a number"
        )
    }
}

impl ops::Add<Micros> for Time {
    type Output = Self;

    #[inline]
    fn add(self, span: Micros) -> Self {
        Self::from_unix_us(self.0.saturating_add(span.0))
    }
}

impl ops::Sub for Time {
    type Output = Micros;

    #[inline]
    fn sub(self, earlier: Self) -> Micros {
        Micros(self.0.saturating_sub(earlier.0))
    }
}

/// Writes RFC 3339 in UTC.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match DateTime::from_timestamp_micros(self.0) {
            Some(time) => f.write_str(&time.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            None => write!(f, "{}ms", self.unix_ms()),
        }
    }
}
