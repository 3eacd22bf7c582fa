//! UUIDs, in their own spellings and as databases and .NET write their bytes.

use super::Confidence::{Certain, Likely, Possible};
use super::alphabets::{self, BASE64_URL};
use super::numbers::{about, is_future};
use super::wrappers::marked_hex;
use super::{Confidence, Kind, Reading};
use crate::formats::uuid::{self, DecodedUuid, UuidOf};
use crate::{Format, Time, Uuid};

/// `wrapper` is in lower case.
pub fn read(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let (id, as_written) = match (uuid::parse(text), bytes(text)) {
        (Ok(id), _) if text.len() > 32 || wrapper.contains("uuid") => (id, Some(reading(id, Certain, ""))),
        (Ok(id), _) => (id, Some(reading(id, Possible, " Without hyphens, it could also be a hash or a trace ID."))),
        (_, Some(id)) if has_plausible_time(id, now) => (id, Some(reading(id, Likely, " Read from its 16 bytes."))),
        (_, Some(id)) => {
            let is_timeless = matches!(DecodedUuid::from(id).version, Some(3..=5 | 8));
            (id, is_timeless.then(|| reading(id, Possible, " Read from 16 bytes, which could also be a hash.")))
        }
        _ => return Vec::new(),
    };
    let swapped = Uuid::from_bytes_le(id.into_bytes());
    let is_swapped = has_plausible_time(swapped, now) && !has_plausible_time(id, now);
    let caveat = " Read in the byte order of .NET and SQL Server, which reverse each of the first three groups.";
    as_written.into_iter().chain(is_swapped.then(|| reading(swapped, Likely, caveat))).collect()
}

/// Sixteen bytes in hex, as SQL clients print them, or in either alphabet of base64.
fn bytes(text: &str) -> Option<Uuid> {
    if let Some(hex) = marked_hex(text, 16) {
        return Uuid::try_parse(hex).ok();
    }
    let body = Some(text.strip_suffix("==").unwrap_or(text)).filter(|body| body.len() == 22)?;
    // Two more zero digits make it whole bytes.
    match alphabets::number::<18>(&(body.replace('+', "-").replace('/', "_") + "AA"), BASE64_URL)? {
        [bytes @ .., 0, 0] => Some(Uuid::from_bytes(bytes)),
        _ => None,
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
