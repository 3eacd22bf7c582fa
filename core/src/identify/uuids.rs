//! UUIDs, in their own spellings and as databases and .NET write their bytes.

use super::Confidence::{Certain, Likely, Possible};
use super::numbers::{about, is_future};
use super::{Confidence, Kind, Reading};
use crate::exports::binary::{self, Binary, LEGACY_UUID, STANDARD_UUID, is_timeless};
use crate::exports::swapped;
use crate::formats::uuid::{self, DecodedUuid, UuidOf};
use crate::{Format, Time, Uuid};

/// `wrapper` is in lower case.
pub fn read(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let (id, as_written) = match (uuid::parse(text), binary::bare(text)) {
        (Ok(id), _) if text.len() > 32 || wrapper.contains("uuid") => (id, Some(reading(id, Certain, ""))),
        (Ok(id), _) => (id, Some(reading(id, Possible, " Without hyphens, it could also be a hash or a trace ID."))),
        (_, Some(id)) if has_plausible_time(id, now) => (id, Some(reading(id, Likely, " Read from its 16 bytes."))),
        (_, Some(id)) => {
            (id, is_timeless(id).then(|| reading(id, Possible, " Read from 16 bytes, which could also be a hash.")))
        }
        _ => return Vec::new(),
    };
    let (by_dotnet, by_mysql) = (Uuid::from_bytes_le(id.into_bytes()), swapped::original(id));
    let others = [
        (
            Some(by_dotnet),
            " Read in the byte order of .NET and SQL Server, which reverse each of the first three groups.",
        ),
        (by_mysql, " Read in the byte order of MySQL's UUID_TO_BIN(id, 1), which swaps the first and third groups."),
    ];
    let offered = others.into_iter().filter_map(|(other, caveat)| {
        let other = other.filter(|other| has_plausible_time(*other, now) && !has_plausible_time(id, now))?;
        Some(reading(other, Likely, caveat))
    });
    as_written.into_iter().chain(offered).collect()
}

/// One of MongoDB's binary values. A legacy UUID is offered in each driver's order in which it is one.
pub fn of_binary(&Binary { bytes, subtype }: &Binary, now: Time) -> Vec<Reading> {
    let (high, low) = bytes.as_u64_pair();
    let drivers = [
        (bytes, "Python's"),
        (Uuid::from_bytes_le(bytes.into_bytes()), ".NET's"),
        (Uuid::from_u64_pair(high.swap_bytes(), low.swap_bytes()), "Java's"),
    ];
    let legacy = |(id, driver)| {
        let caveat = format!(" The byte order of MongoDB's subtype 03 depends on the driver, and this is {driver}.");
        (is_timeless(id) || has_plausible_time(id, now)).then(|| reading(id, Possible, &caveat))
    };
    match subtype {
        STANDARD_UUID => vec![reading(bytes, Certain, "")],
        LEGACY_UUID => drivers.into_iter().filter_map(legacy).collect(),
        0 => read(&format!("0x{}", bytes.simple()), "", now),
        _ => Vec::new(),
    }
}

/// Versions 6 and 7 were first drafted in 2020 and 2021.
fn has_plausible_time(id: Uuid, now: Time) -> bool {
    let DecodedUuid { version, time, .. } = id.into();
    let first_year = if matches!(version, Some(6 | 7)) { 2020 } else { 1990 };
    time.is_some_and(|time| time.unix_s() >= about(first_year) && !is_future(time, now))
}

fn reading(uuid: Uuid, confidence: Confidence, caveat: &str) -> Reading {
    let DecodedUuid { version, time, .. } = uuid.into();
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
    Reading::new(Kind::Uuid, uuid::text(uuid), time, confidence, &[note, caveat].concat())
        .with_cells(UuidOf::<0>(uuid).cells())
}
