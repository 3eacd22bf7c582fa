//! RFC 3339 text. chrono would add kilobytes to each wasm module, so `tests/times.rs` checks this against it instead.
//!
//! Dates are converted by Howard Hinnant's `days_from_civil` and `civil_from_days`. These start each year in March,
//! which puts the leap day last, and count in eras of 400 years, after which the calendar repeats.

use super::{Time, Unit};
use crate::text::digits;
use std::{fmt, ops::RangeInclusive};

const DAY_S: i64 = 86_400;
const ERA_DAYS: i64 = 146_097;
/// From 1 March of the year 0 to the start of 1970.
const EPOCH_DAYS: i64 = 719_468;
/// Outside these, a time is written as Unix milliseconds.
const WRITTEN_YEARS: RangeInclusive<i64> = -262_143..=262_142;

/// Also takes the five and six digit years that JavaScript writes. A leap second is the next minute's first.
pub fn parse(text: &str) -> Option<Time> {
    let rest = &mut text.strip_prefix('+').unwrap_or(text);
    let year = number(rest, 4..=6)?;
    let date = (year, part(rest, "-", 12)?, part(rest, "-", 31)?);
    let days = days_from_civil(date);
    let clock_s = part(rest, "Tt ", 23)? * 3_600 + part(rest, ":", 59)? * 60 + part(rest, ":", 60)?;
    let us = if skip(rest, ".") { fraction_us(rest)? } else { 0 };
    let seconds = days * DAY_S + clock_s - offset_s(rest)?;
    // A day that its month lacks comes back as another date.
    if !rest.is_empty() || civil_from_days(days) != date {
        return None;
    }
    Time::from_unix(seconds.checked_mul(1_000_000)?.checked_add(us)?, Unit::Microseconds)
}

/// Takes one character, if it is among `marks`.
fn skip(rest: &mut &str, marks: &str) -> bool {
    rest.strip_prefix(|next| marks.chars().any(|mark| mark == next)).map(|after| *rest = after).is_some()
}

fn take_digits<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let taken;
    (taken, *rest) = rest.split_at_checked(rest.bytes().take_while(u8::is_ascii_digit).count())?;
    Some(taken).filter(|taken| !taken.is_empty())
}

fn number(rest: &mut &str, widths: RangeInclusive<usize>) -> Option<i64> {
    digits(take_digits(rest).filter(|taken| widths.contains(&taken.len()))?).map(|value| value as i64)
}

/// Takes one of `marks` and two digits.
fn part(rest: &mut &str, marks: &str, most: i64) -> Option<i64> {
    skip(rest, marks).then(|| number(rest, 2..=2))?.filter(|value| *value <= most)
}

/// Places after the sixth are dropped.
fn fraction_us(rest: &mut &str) -> Option<i64> {
    let mut places = take_digits(rest)?.bytes();
    Some((0..6).fold(0, |us, _| us * 10 + places.next().map_or(0, |digit| i64::from(digit - b'0'))))
}

fn offset_s(rest: &mut &str) -> Option<i64> {
    if skip(rest, "Zz") {
        return Some(0);
    }
    let sign = if rest.starts_with('+') { 1 } else { -1 };
    Some(sign * (part(rest, "+-−", 23)? * 3_600 + part(rest, ":", 59)? * 60))
}

/// Writes the time in UTC, with 0, 3 or 6 decimal places.
pub fn write(time: Time, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (year, month, day) = date_of(time);
    if !WRITTEN_YEARS.contains(&year) {
        return write!(f, "{}ms", time.unix_ms());
    }
    let sign = match year {
        ..0 => "-",
        0..10_000 => "",
        _ => "+",
    };
    let (year, clock_s) = (year.abs(), time.unix_s().rem_euclid(DAY_S));
    let (hour, minute, second) = (clock_s / 3_600, clock_s / 60 % 60, clock_s % 60);
    write!(f, "{sign}{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")?;
    match time.unix_us().rem_euclid(1_000_000) {
        0 => f.write_str("Z"),
        us if us % 1_000 == 0 => write!(f, ".{:03}Z", us / 1_000),
        us => write!(f, ".{us:06}Z"),
    }
}

pub fn date_of(time: Time) -> (i64, i64, i64) {
    civil_from_days(time.unix_s().div_euclid(DAY_S))
}

fn days_from_civil((year, month, day): (i64, i64, i64)) -> i64 {
    let year = year - i64::from(month <= 2);
    let day_of_year = days_before_month((month + 9) % 12) + day - 1;
    year.div_euclid(400) * ERA_DAYS + days_before_year(year.rem_euclid(400)) + day_of_year - EPOCH_DAYS
}

fn civil_from_days(days: i64) -> (i64, i64, i64) {
    let (era, day_of_era) = ((days + EPOCH_DAYS).div_euclid(ERA_DAYS), (days + EPOCH_DAYS).rem_euclid(ERA_DAYS));
    let year_of_era = (day_of_era - day_of_era / 1_460 + day_of_era / 36_524 - day_of_era / (ERA_DAYS - 1)) / 365;
    let day_of_year = day_of_era - days_before_year(year_of_era);
    let since_march = (5 * day_of_year + 2) / 153;
    let month = (since_march + 2) % 12 + 1;
    (era * 400 + year_of_era + i64::from(month <= 2), month, day_of_year - days_before_month(since_march) + 1)
}

fn days_before_year(year_of_era: i64) -> i64 {
    year_of_era * 365 + year_of_era / 4 - year_of_era / 100
}

/// From March on, every five months have 153 days.
fn days_before_month(since_march: i64) -> i64 {
    (153 * since_march + 2) / 5
}
