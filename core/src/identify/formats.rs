//! Text whose form says what it is.

use super::Confidence::{Certain, Likely, Possible};
use super::alphabets::{self, BASE32_HEX, BASE62};
use super::numbers::about;
use super::{Confidence, Kind, Reading, uuids};
use crate::formats::uuid;
use crate::{ObjectId, Time, TypeId, Ulid, Unit};

const KSUID_EPOCH_S: i64 = 1_400_000_000;

pub fn read(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let wrapper = wrapper.to_ascii_lowercase();
    let others = [object_id(text, &wrapper), ulid(text), typeid(text), ksuid(text), xid(text)];
    uuids::read(text, &wrapper, now).into_iter().chain(others.into_iter().flatten()).collect()
}

/// A form alone makes a reading likely only if it is dated after the form was invented.
fn since(year: i64, time: Time) -> Confidence {
    if time.unix_s() < about(year) { Possible } else { Likely }
}

fn object_id(text: &str, wrapper: &str) -> Option<Reading> {
    let id: ObjectId = text.parse().ok()?;
    Some(Reading {
        kind: Kind::ObjectId,
        id: id.to_string(),
        time: Some(id.time()),
        fields: id.fields(false).into_iter().map(|(name, value)| (name.into(), value)).collect(),
        confidence: if wrapper.contains("objectid") || wrapper.contains("$oid") {
            Certain
        } else {
            since(2008, id.time())
        },
        note: "A MongoDB ObjectId. Older drivers put a machine and a process in place of the random bytes.".into(),
    })
}

fn ulid(text: &str) -> Option<Reading> {
    // A person may have typed it, so I, L and O are read as the digits that they look like.
    let digits = text.to_ascii_uppercase().replace(['I', 'L'], "1").replace('O', "0");
    let id: Ulid = digits.parse().ok()?;
    Some(Reading {
        kind: Kind::Ulid,
        id: text.to_ascii_uppercase(),
        time: Some(id.time()),
        fields: Vec::new(),
        confidence: since(2016, id.time()),
        note: "A ULID: Unix milliseconds, then 80 random bits.".into(),
    })
}

fn typeid(text: &str) -> Option<Reading> {
    let id: TypeId = text.parse().ok()?;
    let (confidence, caveat) = match (id.prefix(), id.time()) {
        // Only its version tells this from a ULID in lower case.
        ("", None) => return None,
        ("", Some(time)) => (since(2023, time), ""),
        (_, Some(_)) => (Certain, ""),
        (_, None) => (Possible, " That is not of version 7, so it gives no time, and may be an encrypted public ID."),
    };
    let note = format!("A TypeID, which holds the UUID {}.{caveat}", uuid::text(id.uuid()));
    Some(Reading { kind: Kind::TypeId, id: text.into(), time: id.time(), fields: Vec::new(), confidence, note })
}

/// Whether `text` has this length and is no decimal number, which would fit a larger alphabet too.
fn is_code(text: &str, length: usize) -> bool {
    text.len() == length && !text.bytes().all(|byte| byte.is_ascii_digit())
}

fn ksuid(text: &str) -> Option<Reading> {
    let bytes = is_code(text, 27).then(|| alphabets::number::<20>(text, BASE62))??;
    let time = Time::from_unix(KSUID_EPOCH_S + i64::from(u32::from_be_bytes(*bytes.first_chunk()?)), Unit::Seconds)?;
    Some(Reading {
        kind: Kind::Ksuid,
        id: text.into(),
        time: Some(time),
        fields: Vec::new(),
        confidence: since(2016, time),
        note: "A KSUID: seconds since May 2014, then 128 random bits.".into(),
    })
}

fn xid(text: &str) -> Option<Reading> {
    // Twenty digits hold the 12 bytes of an ObjectId in its older form, and then four bits that are always clear.
    let number = u128::from_be_bytes(is_code(text, 20).then(|| alphabets::number(text, BASE32_HEX))??);
    let bytes = number.is_multiple_of(16).then(|| (number >> 4).to_be_bytes())?;
    let id = ObjectId::from_bytes(*bytes.last_chunk()?);
    Some(Reading {
        kind: Kind::Xid,
        id: text.into(),
        time: Some(id.time()),
        fields: id.fields(true).into_iter().map(|(name, value)| (name.into(), value)).collect(),
        confidence: since(2015, id.time()),
        note: "An xid: Unix seconds, a machine, a process and a counter.".into(),
    })
}
