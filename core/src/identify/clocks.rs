//! Times that are counted from before 1970.

use super::Confidence::{Likely, Possible};
use super::numbers::{about, is_future, is_recent, is_usual};
use super::{Kind, Reading};
use crate::Time;

const SECONDS_FROM_1601: u64 = 11_644_473_600;
const SECONDS_FROM_YEAR_1: u64 = 62_135_596_800;

/// Each with its steps in a microsecond, and the seconds from its start to 1970. No number fits two of them.
const CLOCKS: [(Kind, u64, u64, &str); 3] = [
    (Kind::FileTime, 10, SECONDS_FROM_1601, "A Windows FILETIME, as in Active Directory: steps of 100 ns since 1601."),
    (Kind::WebKit, 1, SECONDS_FROM_1601, "A WebKit time, as in Chrome's history: microseconds since 1601."),
    (Kind::DotNet, 10, SECONDS_FROM_YEAR_1, ".NET ticks: steps of 100 ns since the year 1, taken to be in UTC."),
];

pub fn read(count: u64, now: Time) -> Option<Reading> {
    CLOCKS.into_iter().find_map(|(kind, steps, start_s, note)| {
        let unix_us = (count / steps).checked_sub(start_s * 1_000_000)?;
        let time = Time::from_unix_us(i64::try_from(unix_us).ok().filter(|us| *us < about(2100) * 1_000_000)?);
        // Hardly any ID falls on a whole second, even after a spreadsheet has rounded it.
        let confidence = match count.is_multiple_of(steps * 1_000_000) || is_recent(time, now) {
            true => Likely,
            false if is_usual(time) && !is_future(time, now) => Possible,
            false => return None,
        };
        Some(Reading::new(kind, count, Some(time), confidence, note))
    })
}
