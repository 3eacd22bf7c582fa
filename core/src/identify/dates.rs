//! Dates, in RFC 3339 and as databases and logs print them.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::columns_note;
use super::{Confidence, Kind, Reading};
use crate::Time;
use crate::timestamps::Repair;

const CLOCKS: &[&str] = &["T99:99:99", " 99:99:99", " 9:99:99", "T99:99", " 99:99", " 9:99"];
const OFFSETS: &[&str] = &["±99:99", "±9999", "±99", "±9:99", "±9", " ±99:99", " ±9999"];
const NO_OFFSET: &str = "It gives no UTC offset, and is read as UTC. ";

/// Reads text that is a date and nothing else.
pub fn read(text: &str) -> Option<Reading> {
    // Unlike `read_start`, this takes a year past 9999.
    let without_offset = || Some(Reading { id: text.into(), ..reading(&[text, "Z"].concat(), Possible, NO_OFFSET)? });
    reading(text, Certain, "").or_else(|| read_start(text).filter(|reading| reading.id == text)).or_else(without_offset)
}

/// Reads the date that `text` starts with, and its time of day and offset if they follow.
pub fn read_start(text: &str) -> Option<Reading> {
    let mut rest = text;
    let day = take(&mut rest, &["9999-99-99"])?;
    let with_clock = take_clock(&mut rest).and_then(|(clock, has_seconds)| {
        let offset = take_offset(&mut rest);
        let (confidence, caveat) = match offset {
            None => (Possible, NO_OFFSET),
            Some(_) if has_seconds && rest.is_empty() => (Certain, ""),
            // What looks like an offset could be the end of "10:00-11:00", or part of the words after it.
            Some(_) => (Likely, ""),
        };
        let caveat = [caveat, if has_seconds { "" } else { "Its seconds are taken to be 0. " }].concat();
        let reading = reading(&[day, "T", &clock, offset.as_deref().unwrap_or("Z")].concat(), confidence, &caveat)?;
        Some(Reading { id: text[..text.len() - rest.len()].into(), ..reading })
    });
    with_clock.or_else(|| reading(day, Possible, "Only the date is read, as midnight in UTC. "))
}

/// Takes the first of `shapes` that `rest` starts with, unless that would cut a number or a word. A 9 is any digit.
fn take<'a>(rest: &mut &'a str, shapes: &[&str]) -> Option<&'a str> {
    let fits = |(wanted, found): (char, char)| match wanted {
        '9' => found.is_ascii_digit(),
        '±' => matches!(found, '+' | '-'),
        _ => found.eq_ignore_ascii_case(&wanted),
    };
    let (taken, after) = shapes.iter().find_map(|shape| {
        let (taken, after) = rest.split_at_checked(shape.chars().count())?;
        let goes_on = if shape.ends_with('9') { char::is_ascii_digit } else { char::is_ascii_alphabetic };
        (shape.chars().zip(taken.chars()).all(fits) && !after.starts_with(|next| goes_on(&next)))
            .then_some((taken, after))
    })?;
    *rest = after;
    Some(taken)
}

/// A time of day as RFC 3339 writes it, and whether it had seconds.
fn take_clock(rest: &mut &str) -> Option<(String, bool)> {
    let (hour, minutes) = take(rest, CLOCKS)?[1..].split_once(':')?;
    let has_seconds = minutes.contains(':');
    let digits = rest.strip_prefix('.').map_or(0, |after| after.bytes().take_while(u8::is_ascii_digit).count());
    // Python's and Java's logs put a comma before the milliseconds.
    let fraction = take(rest, &[&[".", &"9".repeat(digits.max(1))].concat(), ",999"]).unwrap_or("").replace(',', ".");
    let hour = match (hour.parse::<u8>().ok()?, take(rest, &[" AM", " PM", "AM", "PM"])) {
        (hour @ 1..=12, Some(half)) => hour % 12 + if half.contains(['P', 'p']) { 12 } else { 0 },
        (hour, _) => hour,
    };
    let seconds = if has_seconds || !fraction.is_empty() { &fraction } else { ":00" };
    Some((format!("{hour:02}:{minutes}{seconds}"), has_seconds))
}

/// An offset as RFC 3339 writes it, from such as `+08`, ` -0800`, ` UTC` or ` GMT+8`.
fn take_offset(rest: &mut &str) -> Option<String> {
    let named = take(rest, &["Z", " Z", " UTC", " GMT"]);
    let Some(offset) = take(rest, OFFSETS) else { return named.map(|_| "Z".into()) };
    let offset = offset.trim_start().replace(':', "");
    let (sign, digits) = offset.split_at(1);
    let (hours, minutes) = if digits.len() > 2 { digits.split_at(digits.len() - 2) } else { (digits, "00") };
    Some(format!("{sign}{hours:0>2}:{minutes}"))
}

fn reading(text: &str, confidence: Confidence, caveat: &str) -> Option<Reading> {
    let time = Time::parse(text).ok()?;
    let note = match Repair::of(&text.into()) {
        Ok(Repair { cause, earliest, latest }) => {
            format!("{caveat}It looks like {}: the true time is from {earliest} to {latest}.", cause.replace('_', " "))
        }
        Err(_) => format!("{caveat}Unix time {} seconds. {}", time.unix_s(), columns_note(time)),
    };
    Some(Reading {
        kind: Kind::Timestamp(None),
        id: text.into(),
        time: Some(time),
        fields: Vec::new(),
        confidence,
        note,
    })
}
