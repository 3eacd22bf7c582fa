//! Unix timestamps: converting them, repairing those read in the wrong unit, and the columns that they fit.

use crate::input::digits;
use crate::{Input, Result, Time, Unit, Value, error};

/// The time that is `count` of `unit` after 1970. The count may be negative, have a fraction, or be text.
pub fn from_count(count: &Input, unit: &Input) -> Result<Time> {
    let unit = unit.choice("unit", &Unit::ALL)?;
    let nanoseconds_each = unit.micros(1_000).unwrap_or(1);
    let us = match *count {
        Input::Integer(count) => count.checked_mul(nanoseconds_each.into()).map(|ns| ns.div_euclid(1_000)),
        // The nearest float to 0.3 is just under it, so rounding down would lose a microsecond.
        Input::Float(count, _) if count.is_finite() => {
            Some((count * (nanoseconds_each as f64 / 1e3)).round() as i64 as i128)
        }
        _ => match count.text().and_then(billionths) {
            Some(count) => count.checked_mul(nanoseconds_each.into()).map(|n| n.div_euclid(1_000_000_000_000)),
            None => {
                return Err(error!(InvalidTime, "{count} is not a timestamp: pass a number, or its digits as text"));
            }
        },
    };
    us.and_then(|us| Time::from_unix(us.try_into().ok()?, Unit::Microseconds))
        .ok_or_else(|| error!(InvalidTime, "{count} is over 285,000 years from 1970 in that unit: check the unit"))
}

/// A decimal number, times 10^9.
fn billionths(text: &str) -> Option<i128> {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, "0"));
    let scale = 10u64.pow(9u32.checked_sub(fraction.len().try_into().ok()?)?);
    let value = i128::from(digits(whole)?) * 1_000_000_000 + i128::from(digits(fraction)? * scale);
    Some(if text.starts_with('-') { -value } else { value })
}

/// Where the truth lies, for a date that was stored after a timestamp was read in the wrong unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repair {
    /// `seconds_read_as_milliseconds` or `milliseconds_read_as_seconds`.
    pub cause: &'static str,
    /// The lowest timestamp that would have been stored as this date.
    pub earliest: Time,
    /// The highest.
    pub latest: Time,
}

impl Repair {
    /// Works it out. The digits that the stored date dropped are what make it a range.
    pub fn of(stored: &Input) -> Result<Self> {
        let time = stored.time()?;
        // Either mistake is recognised when the true time is between 1973 and 2286.
        let scaled = |count, unit| Time::from_unix(count, unit).unwrap_or(Time::MAX);
        if (100_000_000..10_000_000_000).contains(&time.unix_ms()) {
            let (first, last) = (time.unix_ms(), time.unix_ms() + precision_ms(stored, time) - 1);
            let (earliest, latest) = (scaled(first, Unit::Seconds), scaled(last, Unit::Seconds));
            Ok(Self { cause: "seconds_read_as_milliseconds", earliest, latest })
        } else if (100_000_000_000..10_000_000_000_000).contains(&time.unix_s()) && time >= Time::YEAR_10000 {
            let (first, last) = (time.unix_s(), time.unix_s() + (precision_ms(stored, time) - 1) / 1_000);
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

    /// What `repair_timestamp` returns.
    pub fn describe(self) -> Value {
        Value::map([
            ("cause", self.cause.into()),
            ("earliest", Value::Time(self.earliest)),
            ("latest", Value::Time(self.latest)),
        ])
    }
}

/// How coarsely a date may have been stored. A fraction of zero proves nothing: a driver may have added it.
fn precision_ms(stored: &Input, time: Time) -> i64 {
    let text = stored.text().unwrap_or(":");
    let places = text.split_once('.').map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    match places {
        _ if !text.contains(':') && text.contains('-') => 86_400_000,
        _ if time.unix_ms() % 1_000 == 0 => 1_000,
        Some(1) => 100,
        Some(2) => 10,
        _ => 1,
    }
}

/// Whether each kind of column holds `time`, by the names that `time_fits` gives them.
pub fn fits(time: Time) -> [(&'static str, bool); 4] {
    let seconds = time.unix_s();
    [
        ("signed_int", i32::try_from(seconds).is_ok()),
        ("unsigned_int", u32::try_from(seconds).is_ok()),
        // Zero is kept for "0000-00-00 00:00:00".
        ("mysql_timestamp", (1..=i32::MAX.into()).contains(&seconds)),
        // From the year 1000.
        ("mysql_datetime", (-30_610_224_000..Time::YEAR_10000.unix_s()).contains(&seconds)),
    ]
}

/// What `time_fits` returns.
pub fn describe_fits(time: Time) -> Value {
    Value::map(fits(time).map(|(column, fits)| (column, Value::Flag(fits))))
}
