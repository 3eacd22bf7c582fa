//! Text whose form says what it is: every format in the table of kinds, and two that are only guessed at.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::about;
use super::{Confidence, Kind, Reading, uuids};
use crate::exports::alphabets::{self, BASE32_HEX, BASE62};
use crate::formats::{Clue, LegacyObjectId, Widths};
use crate::kinds::{Row, TABLE};
use crate::{Format, IdFormat, ObjectId, Time, Unit, Value};
use std::borrow::Cow;

const KSUID_EPOCH_S: i64 = 1_400_000_000;

pub fn read(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let wrapper = wrapper.to_ascii_lowercase();
    let in_table = TABLE.iter().filter_map(|row| by_row(row, text, &wrapper));
    uuids::read(text, &wrapper, now).into_iter().chain(in_table).chain(ksuid(text)).chain(xid(text)).collect()
}

/// The bits of a reading's ID, highest byte first, and what they mean. A time has none, and a Snowflake ID's are in its
/// layout.
pub fn anatomy(reading: &Reading) -> Option<(Vec<u8>, Widths)> {
    let id = reading.id.as_str();
    match reading.kind {
        Kind::Format(format) => (format.row().anatomy)(&without_look_alikes(format, id)).ok(),
        Kind::Ksuid => Some((ksuid_bytes(id)?.into(), vec![("time", 32), ("random", 128)])),
        Kind::Xid => Some(LegacyObjectId(xid_parts(id)?).anatomy()),
        Kind::LinkedIn => Some((id.parse::<u64>().ok()?.to_be_bytes().into(), vec![("time", 42), ("data", 22)])),
        _ => None,
    }
}

fn by_row(row: &Row, text: &str, wrapper: &str) -> Option<Reading> {
    let digits = without_look_alikes(row.format, text);
    let Clue { note, first_year, is_proof } = (row.clue)(digits.as_bytes())?;
    // A format may read another's text too, so only its own spelling counts.
    let id = (row.parts)(&digits).ok()?.into_iter().find_map(|part| match part {
        ("id", Value::Text(id)) if id.eq_ignore_ascii_case(&digits) => Some(id),
        _ => None,
    })?;
    let (time, cells) = (row.cells)(&digits).ok()?;
    let is_named = row.format == IdFormat::ObjectId && (wrapper.contains(row.name) || wrapper.contains("$oid"));
    let confidence = if is_proof || is_named { Certain } else { time.map_or(Possible, |time| since(first_year, time)) };
    // Letters that stood for digits are shown as they were typed.
    let id = if id.eq_ignore_ascii_case(text) { id } else { text.to_ascii_uppercase() };
    Some(Reading::new(Kind::Format(row.format), id, time, confidence, &note).with_cells(cells))
}

/// A person may have typed a ULID, so I, L and O are read as the digits that they look like.
fn without_look_alikes(format: IdFormat, text: &str) -> Cow<'_, str> {
    match format {
        IdFormat::Ulid => text.replace(['I', 'i', 'L', 'l'], "1").replace(['O', 'o'], "0").into(),
        _ => text.into(),
    }
}

/// A form alone makes a reading likely only if it is dated after the form was invented.
fn since(year: i64, time: Time) -> Confidence {
    if time.unix_s() < about(year) { Possible } else { Likely }
}

/// Whether `text` has this length and is no decimal number, which would fit a larger alphabet too.
fn is_code(text: &str, length: usize) -> bool {
    text.len() == length && !text.bytes().all(|byte| byte.is_ascii_digit())
}

fn ksuid_bytes(text: &str) -> Option<[u8; 20]> {
    is_code(text, 27).then(|| alphabets::number(text, BASE62))?
}

fn ksuid(text: &str) -> Option<Reading> {
    let seconds = u32::from_be_bytes(*ksuid_bytes(text)?.first_chunk()?);
    let time = Time::from_unix(KSUID_EPOCH_S + i64::from(seconds), Unit::Seconds)?;
    let note = "A KSUID: seconds since May 2014, then 128 random bits.";
    Some(Reading::new(Kind::Ksuid, text, Some(time), since(2016, time), note))
}

/// Twenty digits hold the 12 bytes of an ObjectId in its older form, and then four bits that are always clear.
fn xid_parts(text: &str) -> Option<ObjectId> {
    let number = u128::from_be_bytes(is_code(text, 20).then(|| alphabets::number(text, BASE32_HEX))??);
    let bytes = number.is_multiple_of(16).then(|| (number >> 4).to_be_bytes())?;
    Some(ObjectId::from_bytes(*bytes.last_chunk()?))
}

fn xid(text: &str) -> Option<Reading> {
    let (id, note) = (xid_parts(text)?, "An xid: Unix seconds, a machine, a process and a counter.");
    let reading = Reading::new(Kind::Xid, text, Some(id.time()), since(2015, id.time()), note);
    Some(reading.with_cells(LegacyObjectId(id).cells()))
}
