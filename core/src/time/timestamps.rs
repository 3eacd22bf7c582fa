//! Unix timestamps: converting them, repairing those read in the wrong unit, and the columns that they fit.

use crate::text::{digits, trim};
use crate::{Result, Time, Unit, error};

const BILLION: i128 = 1_000_000_000;

/// A number of some unit of time, which may be negative and have a fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    /// An exact one, times 10^9.
    Billionths(i128),
    /// A floating-point one.
    Float(f64),
}

impl Count {
    /// A whole number.
    pub fn whole(count: i128) -> Self {
        Self::Billionths(count.saturating_mul(BILLION))
    }

    /// Reads a decimal number with up to nine places.
    pub fn parse(text: &str) -> Option<Self> {
        let magnitude = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, "0"));
        let scale = 10u64.pow(9u32.checked_sub(fraction.len().try_into().ok()?)?);
        let value = i128::from(digits(whole)?) * BILLION + i128::from(digits(fraction)? * scale);
        Some(Self::Billionths(if text.starts_with('-') { -value } else { value }))
    }

    /// The time that is this many of `unit` after 1970, if a [`Time`] holds it.
    pub fn since_1970(self, unit: Unit) -> Option<Time> {
        let nanoseconds_each = unit.micros(1_000).unwrap_or(1);
        let us = match self {
            Self::Billionths(count) => {
                count.checked_mul(nanoseconds_each.into())?.div_euclid(1_000 * BILLION).try_into().ok()?
            }
            // The nearest float to 0.3 is just under it, so rounding down would lose a microsecond.
            Self::Float(count) if count.is_finite() => (count * (nanoseconds_each as f64 / 1e3)).round() as i64,
            Self::Float(_) => return None,
        };
        Time::from_unix(us, Unit::Microseconds)
    }
}

/// Where the truth lies, for a date that was stored after a timestamp was read in the wrong unit. The digits that the
/// stored date dropped are what make it a range.
///
/// ```
/// let repair = snowmint::Repair::parse("1970-01-18T08:24:34.940Z")?;
/// assert_eq!(repair.cause, "seconds_read_as_milliseconds");
/// assert_eq!(repair.earliest.to_string(), "2017-07-03T09:42:20Z");
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// `seconds_read_as_milliseconds` or `milliseconds_read_as_seconds`.
    pub cause: &'static str,
    /// The lowest timestamp that would have been stored as this date.
    pub earliest: Time,
    /// The highest.
    pub latest: Time,
}

impl Repair {
    /// Works it out from the stored time.
    pub fn of(stored: Time) -> Result<Self> {
        Self::with_precision(stored, precision_ms(stored, None))
    }

    /// Works it out from the stored time as text, whose digits show how coarsely it was stored.
    pub fn parse(stored: &str) -> Result<Self> {
        let (time, text) = (Time::parse(stored)?, trim(stored));
        let is_bare_date = !text.contains(':') && text.contains('-');
        let places = text.split_once('.').map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
        Self::with_precision(time, if is_bare_date { 86_400_000 } else { precision_ms(time, places) })
    }

    fn with_precision(time: Time, precision_ms: i64) -> Result<Self> {
        // Either mistake is recognised when the true time is between 1973 and 2286.
        let scaled = |count, unit| Time::from_unix(count, unit).unwrap_or(Time::MAX);
        if (100_000_000..10_000_000_000).contains(&time.unix_ms()) {
            let (first, last) = (time.unix_ms(), time.unix_ms() + precision_ms - 1);
            let (earliest, latest) = (scaled(first, Unit::Seconds), scaled(last, Unit::Seconds));
            Ok(Self { cause: "seconds_read_as_milliseconds", earliest, latest })
        } else if (100_000_000_000..10_000_000_000_000).contains(&time.unix_s()) && time >= Time::YEAR_10000 {
            let (first, last) = (time.unix_s(), time.unix_s() + (precision_ms - 1) / 1_000);
            let (earliest, latest) = (scaled(first, Unit::Milliseconds), scaled(last, Unit::Milliseconds));
            Ok(Self { cause: "milliseconds_read_as_seconds", earliest, latest })
        } else {
            Err(error!(
                InvalidTime,
                "{time} shows no sign of a wrong unit: seconds read as milliseconds land between 2 January and 26 \
                 April 1970, and milliseconds read as seconds after the year 9999"
            ))
        }
    }
}

/// How coarsely a time with this many decimal `places` may have been stored. A fraction of zero proves nothing: a driver
/// may have added it.
fn precision_ms(time: Time, places: Option<usize>) -> i64 {
    match places {
        _ if time.unix_ms() % 1_000 == 0 => 1_000,
        Some(1) => 100,
        Some(2) => 10,
        _ => 1,
    }
}

/// Whether each kind of database column holds a time. The integers hold it as Unix seconds.
///
/// ```
/// let fits = snowmint::TimeFits::of("2040-01-01".parse()?);
/// assert!(!fits.signed_int && fits.unsigned_int);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeFits {
    /// From 1901 to 2038-01-19T03:14:07Z.
    pub signed_int: bool,
    /// From 1970 to 2106.
    pub unsigned_int: bool,
    /// From 1970-01-01T00:00:01Z to 2038-01-19T03:14:07Z. Zero is kept for "0000-00-00 00:00:00".
    pub mysql_timestamp: bool,
    /// From 1000 to 9999.
    pub mysql_datetime: bool,
}

impl TimeFits {
    /// The answers for `time`.
    pub fn of(time: Time) -> Self {
        const YEAR_1000_S: i64 = -30_610_224_000;
        let seconds = time.unix_s();
        Self {
            signed_int: i32::try_from(seconds).is_ok(),
            unsigned_int: u32::try_from(seconds).is_ok(),
            mysql_timestamp: (1..=i32::MAX.into()).contains(&seconds),
            mysql_datetime: (YEAR_1000_S..Time::YEAR_10000.unix_s()).contains(&seconds),
        }
    }
}
