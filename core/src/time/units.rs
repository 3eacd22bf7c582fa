//! Lengths of time, and the units that they are counted in.

use crate::text::{digits, trim};
use crate::{Error, MAX_SAFE_INTEGER, Result, option};
use std::{fmt, str::FromStr, time::Duration};

/// A unit that a count of time may come in.
///
/// ```
/// use snowmint::{Time, Unit};
///
/// assert_eq!(Time::from_unix(1_700_000_000, Unit::Seconds), Time::from_unix(1_700_000_000_000, "ms".parse()?));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
    #[doc(hidden)]
    pub const ALL: [(&str, Self); 4] =
        [("s", Self::Seconds), ("ms", Self::Milliseconds), ("us", Self::Microseconds), ("ns", Self::Nanoseconds)];

    /// Its symbol, such as `ms`.
    pub fn as_str(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// The microseconds in `count` of this unit, rounded down, if an `i64` holds them.
    #[doc(hidden)]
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
        let (_, unit) = Self::ALL.iter().find(|(symbol, _)| Some(*symbol) == text.get(number.len()..))?;
        let magnitude = i64::try_from(digits(trim(number.strip_prefix('-').unwrap_or(number)))?).ok()?;
        Some((if number.starts_with('-') { -magnitude } else { magnitude }, *unit))
    }
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(symbol: &str) -> Result<Self> {
        option::choose("unit", symbol, &Self::ALL)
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

    /// Saturates in the same way.
    pub fn from_duration(length: Duration) -> Self {
        Self(length.as_micros().try_into().unwrap_or(i64::MAX)).min(Self::from_ms(MAX_SAFE_INTEGER))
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
