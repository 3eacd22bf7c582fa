//! Dates, in RFC 3339 and as databases and logs print them.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::{about, columns_note};
use super::{Confidence, Kind, Reading};
use crate::time::timestamps::Repair;
use crate::{Time, Unit};

/// Years past 9999 are what milliseconds become when read as seconds.
const DAYS: &[&str] = &["9999-99-99", "99999-99-99", "999999-99-99", "±99999-99-99", "±999999-99-99"];
const CLOCKS: &[&str] = &["T99:99:99", " 99:99:99", " 9:99:99", "T99:99", " 99:99", " 9:99"];
const HALVES: &[&str] = &[" AM", " PM", "AM", "PM", " A.M.", " P.M.", " A.M", " P.M"];
const OFFSETS: &[&str] = &["±99:99", "±9999", "±99", " ±99:99", " ±9999"];
/// These pass for offsets only after UTC or GMT.
const LOOSE_OFFSETS: &[&str] = &["±9:99", "±9", " ±9:99", " ±99", " ±9"];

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
    let mut rest = text;
    let day = take(&mut rest, DAYS)?;
    let with_clock = take_clock(&mut rest).and_then(|(clock, has_seconds)| {
        let offset = take_offset(&mut rest);
        let (confidence, caveat) = match offset {
            None => (Possible, "No UTC offset could be read, so it is taken to be in UTC. "),
            Some(_) if has_seconds && rest.is_empty() => (Certain, ""),
            // What looks like an offset could be the end of "10:00-11:00", or part of the words after it.
            Some(_) => (Likely, ""),
        };
        let respelt = [day, "T", &clock, offset.as_deref().unwrap_or("Z")].concat();
        let reading = reading(&respelt, confidence, caveat, has_seconds && offset.is_some())?;
        Some(Reading { id: text[..text.len() - rest.len()].into(), ..reading })
    });
    with_clock.or_else(|| reading(day, Possible, "Only the date is read, as midnight in UTC. ", false))
}

/// Reads a date, a time of day and an offset as databases export them, and nothing else.
pub fn exported_time(text: &str) -> Option<Time> {
    let text = text.replacen('/', "-", 2).replace(" +", "+").replace(" -", "-");
    let rest = &mut text.as_str();
    let (day, (clock, _), offset) = (take(rest, DAYS)?, take_clock(rest)?, take_offset(rest)?);
    // Go writes the zone's name after its offset.
    matches!(*rest, "" | " UTC").then(|| Time::parse(&[day, "T", &clock, &offset].concat()).ok())?
}

/// Takes the first of `shapes` that `rest` starts with, unless that would cut a number or a word. A 9 is any digit.
fn take<'a>(rest: &mut &'a str, shapes: &[&str]) -> Option<&'a str> {
    let fits = |wanted, found: char| match wanted {
        '9' => found.is_ascii_digit(),
        '±' => matches!(found, '+' | '-' | '−'),
        ' ' => found.is_whitespace(),
        _ => found.eq_ignore_ascii_case(&wanted),
    };
    let after = shapes.iter().find_map(|shape| {
        let after = shape.chars().try_fold(*rest, |text, wanted| text.strip_prefix(|found| fits(wanted, found)))?;
        let goes_on = if shape.ends_with('9') { char::is_ascii_digit } else { char::is_ascii_alphabetic };
        (!after.starts_with(|next| goes_on(&next))).then_some(after)
    })?;
    let taken = &rest[..rest.len() - after.len()];
    *rest = after;
    Some(taken)
}

/// A time of day as RFC 3339 writes it, and whether it had seconds.
fn take_clock(rest: &mut &str) -> Option<(String, bool)> {
    let (hour, minutes) = take(rest, CLOCKS)?.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once(':')?;
    let has_seconds = minutes.contains(':');
    let digits = rest.strip_prefix('.').map_or(0, |after| after.bytes().take_while(u8::is_ascii_digit).count());
    // Many logs put a comma before the fraction, but so does a CSV file before its next column.
    let fractions = [&[".", &"9".repeat(digits.max(1))].concat(), ",999", ",999999", ",999999999"];
    let seconds = if has_seconds { take(rest, &fractions).unwrap_or("").replace(',', ".") } else { ":00".into() };
    let hour = match (hour.parse::<u8>().ok()?, take(rest, HALVES)) {
        (hour @ 1..=12, Some(half)) => hour % 12 + if half.contains(['P', 'p']) { 12 } else { 0 },
        (hour, _) => hour,
    };
    Some((format!("{hour:02}:{minutes}{seconds}"), has_seconds))
}

/// An offset as RFC 3339 writes it, from such as `+08`, ` -0800`, ` UTC` or ` GMT+8`.
fn take_offset(rest: &mut &str) -> Option<String> {
    let is_named = take(rest, &[" UTC", " GMT"]).is_some();
    let Some(offset) = take(rest, OFFSETS).or_else(|| is_named.then(|| take(rest, LOOSE_OFFSETS))?) else {
        return (is_named || take(rest, &["Z", " Z"]).is_some()).then(|| "Z".into());
    };
    // An offset that goes on, as UTC+5.5 does, is not read, since its start alone would give a wrong time.
    if rest.strip_prefix(['.', ':']).is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let (sign, digits) =
        (if offset.contains('+') { '+' } else { '-' }, offset.replace(|c: char| !c.is_ascii_digit(), ""));
    let (hours, minutes) = if digits.len() > 2 { digits.split_at(digits.len() - 2) } else { (&*digits, "00") };
    Some(format!("{sign}{hours:0>2}:{minutes}"))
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
