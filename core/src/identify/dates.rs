//! Dates, in RFC 3339 and as databases, logs and spreadsheets write them.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::{about, columns_note};
use super::{Confidence, Kind, Reading};
use crate::time::{timestamps::Repair, written::Written};
use crate::{Time, Unit};

/// Reads text that is a date and nothing else.
pub fn read(text: &str) -> Option<Reading> {
    // A small count with its unit, such as 35ms, is a duration.
    let is_date =
        |reading: &Reading| Unit::split(text).is_none() || reading.time.is_some_and(|time| time.unix_s() > about(1973));
    let as_written = reading(text, Certain, "", true).filter(is_date);
    as_written.or_else(|| read_start(text).filter(|reading| reading.id == text))
}

/// Reads the date that `text` starts with, and its time of day and offset if they follow.
pub fn read_start(text: &str) -> Option<Reading> {
    let Written { has_clock, has_seconds, has_offset, respelt, length, .. } =
        Written::unambiguous(Written::read_start(text))?;
    let (confidence, caveat) = match (has_clock, has_offset) {
        (false, _) => (Possible, "Only the date is read, as midnight in UTC. "),
        (true, false) => (Possible, "No UTC offset could be read, so it is taken to be in UTC. "),
        _ if has_seconds && length == text.len() => (Certain, ""),
        // What looks like an offset could be the end of "10:00-11:00", or part of the words after it.
        _ => (Likely, ""),
    };
    let reading = reading(&respelt, confidence, caveat, has_seconds && has_offset)?;
    Some(Reading { id: text[..length].into(), ..reading })
}

/// `is_whole` says that the seconds and the offset were given. If they were assumed, the note offers no repaired time,
/// since a repair multiplies any error by a thousand.
fn reading(text: &str, confidence: Confidence, caveat: &str, is_whole: bool) -> Option<Reading> {
    let time = Time::parse(text).ok()?;
    let note = match Repair::parse(text) {
        Ok(Repair { cause, earliest, latest }) => match (cause.replace('_', " "), is_whole) {
            (cause, true) => format!("It looks like {cause}: the true time is from {earliest} to {latest}."),
            (cause, false) => format!("It looks like {cause}: give its seconds and UTC offset to see the true time."),
        },
        Err(_) => format!("Unix time {} seconds. {}", time.unix_s(), columns_note(time)),
    };
    Some(Reading::new(Kind::Timestamp(None), text, Some(time), confidence, &[caveat, &note].concat()))
}
