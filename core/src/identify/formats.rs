//! Text whose form says what it is: UUIDs, ObjectIds and ULIDs.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::about;
use super::{Confidence, Kind, Reading};
use crate::formats::uuid::{self, DecodedUuid};
use crate::{ObjectId, Time, Ulid};

pub fn read(text: &str, wrapper: &str) -> Option<Reading> {
    let wrapper = wrapper.to_ascii_lowercase();
    uuid(text, &wrapper).or_else(|| object_id(text, &wrapper)).or_else(|| ulid(text))
}

/// A form alone makes a reading likely only if it is dated after the form was invented.
fn since(year: i64, time: Time) -> Confidence {
    if time.unix_s() < about(year) { Possible } else { Likely }
}

fn uuid(text: &str, wrapper: &str) -> Option<Reading> {
    let uuid = uuid::parse(text).ok()?;
    let decoded @ DecodedUuid { version, time, .. } = uuid.into();
    let note = match version {
        Some(1) => "Version 1: a time and a node.",
        Some(2) => "Version 2, DCE Security. It was made up to 7 minutes 10 seconds after this time.",
        Some(3) => "Version 3: the MD5 hash of a name. It holds no time.",
        Some(4) => "Version 4: random. It holds no time.",
        Some(5) => "Version 5: the SHA-1 hash of a name. It holds no time.",
        Some(6) => "Version 6: a time and a node, in an order that sorts.",
        Some(7) => "Version 7: Unix milliseconds, then random bits.",
        Some(8) => "Version 8: only its maker knows what its bits mean.",
        _ if uuid.is_nil() => "The nil UUID.",
        _ if uuid.is_max() => "The max UUID.",
        _ => "It has no version that RFC 9562 defines.",
    };
    let (confidence, caveat) = match text.len() > 32 || wrapper.contains("uuid") {
        true => (Certain, ""),
        false => (Possible, " Without hyphens, it could also be a hash or a trace ID."),
    };
    let fields = [("version", version.map(u64::from))].into_iter().chain(decoded.fields());
    let fields = fields.filter_map(|(name, value)| Some((name.into(), value?))).collect();
    Some(Reading { kind: Kind::Uuid, id: uuid::text(uuid), time, fields, confidence, note: [note, caveat].concat() })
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
