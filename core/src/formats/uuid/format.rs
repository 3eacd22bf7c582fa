//! How UUIDs are read, and what their bits mean.

use super::{DecodedUuid, text, to_ascii, v7_bounds};
use crate::formats::format::{no_bounds, time_parts, unprefixed};
use crate::formats::shape::{HEX, Shape, Spelling, Storage};
use crate::formats::{Clue, Format, Widths, hex};
use crate::text::trim_bytes;
use crate::{Micros, Part, Result, Time, Uuid, error};
use std::ops::Range;

/// A UUID of this version, or for 0 of any.
pub struct UuidOf<const VERSION: usize>(pub Uuid);

/// A UUID of any version.
pub type AnyUuid = UuidOf<0>;

/// The name, the title and an example of each version.
const VERSIONS: [(&str, &str, &str); 9] = [
    ("uuid", "UUID", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"),
    ("uuid1", "UUID v1", "c232ab00-9414-11ec-b3c8-9f6bdeced846"),
    ("uuid2", "UUID v2", "000003e8-9414-21ec-b300-9f6bdeced846"),
    ("uuid3", "UUID v3", "5df41881-3aed-3515-88a7-2f4a814cf09e"),
    ("uuid4", "UUID v4", "919108f7-52d1-4320-9bac-f847db4148a8"),
    ("uuid5", "UUID v5", "2ed6657d-e927-568b-95e1-2665a8aea6a2"),
    ("uuid6", "UUID v6", "1ec9414c-232a-6b00-b3c8-9f6bdeced846"),
    ("uuid7", "UUID v7", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"),
    ("uuid8", "UUID v8", "2489e9ad-2ee2-8e00-8ec9-32d5f69181c0"),
];

const V7: Spelling = Spelling {
    alphabet: HEX,
    runs: &[("0-9a-f", 12), ("7", 1), ("0-9a-f", 3), ("89ab", 1), ("0-9a-f", 15)],
    ends: ["00000000-0000-7000-8000-000000000000", "ffffffff-ffff-7fff-bfff-ffffffffffff"],
    storages: &[Storage::Text, Storage::Upper, Storage::Hex, Storage::UpperHex, Storage::Bytes, Storage::Uuid],
};

impl<const VERSION: usize> UuidOf<VERSION> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn checked(uuid: Uuid) -> Option<Self> {
        (VERSION == 0 || DecodedUuid::from(uuid).version == Some(VERSION as u8)).then_some(Self(uuid))
    }
}

impl<const VERSION: usize> Format for UuidOf<VERSION> {
    const NAME: &str = VERSIONS[VERSION].0;
    const TITLE: &str = VERSIONS[VERSION].1;
    const FORM: &str = match VERSION {
        0 => "32 hex digits, grouped 8-4-4-4-12 or not, or 16 bytes",
        _ => "32 hex digits or 16 bytes, of that version. The kind uuid takes any version",
    };
    const EXAMPLE: &str = VERSIONS[VERSION].2;
    const BYTES: Option<usize> = Some(16);
    /// Some versions have them, and every UUID's time is written alike.
    const HAS_MICROSECONDS: bool = true;
    const SQL: Option<&Shape> =
        if VERSION == 7 { Some(&Shape { tick: Micros(1_000), time_bits: 48, spellings: &[V7] }) } else { None };

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn from_text(text: &[u8]) -> Option<Self> {
        let text = trim_bytes(text);
        let urn = text.split_at_checked(9).filter(|(start, _)| start.eq_ignore_ascii_case(b"urn:uuid:"));
        let digits = match urn.map_or(text, |(_, rest)| rest) {
            [b'{', hyphenated @ .., b'}'] if hyphenated.len() == 36 => hyphenated,
            digits => digits,
        };
        Self::checked(Uuid::from_u128(hex::uuid(digits)?))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn from_binary(bytes: &[u8]) -> Option<Self> {
        Self::checked(Uuid::from_bytes(bytes.try_into().ok()?))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn time(&self) -> Option<Time> {
        DecodedUuid::from(self.0).time
    }

    #[inline]
    fn parts(&self, mut each: impl FnMut(&'static str, Part)) {
        let DecodedUuid { id, version, variant, time, node, clock_seq, domain, local_id } = self.0.into();
        each("id", Part::Text(&to_ascii(id)));
        each("version", Part::Integer(version.map(i64::from)));
        each("variant", Part::Text(variant.as_bytes()));
        time_parts(time, &mut each);
        each("node", Part::Integer(node.map(u64::cast_signed)));
        each("clock_seq", Part::Integer(clock_seq.map(i64::from)));
        each("domain", Part::Integer(domain.map(i64::from)));
        each("local_id", Part::Integer(local_id.map(i64::from)));
    }

    /// RFC 9562 fixes the version and the variant, which leaves runs of 48, 12 and 62 bits.
    fn anatomy(&self) -> (Vec<u8>, Widths) {
        let around =
            |high: &[_], middle, low: &[_]| [high, &[("version", 4), (middle, 12), ("variant", 2)], low].concat();
        let filled_with = |name| around(&[(name, 48)], name, &[(name, 62)]);
        let (mid, clock_seq, node) = (("time_mid", 16), ("clock_seq", 14), ("node", 48));
        let widths = match DecodedUuid::from(self.0).version {
            Some(1) => around(&[("time_low", 32), mid], "time_high", &[clock_seq, node]),
            Some(2) => around(&[("local_id", 32), mid], "time_high", &[("clock_seq", 6), ("domain", 8), node]),
            Some(3 | 5) => filled_with("hash"),
            Some(4) => filled_with("random"),
            Some(6) => around(&[("time_high", 32), mid], "time_low", &[clock_seq, node]),
            Some(7) => around(&[("time", 48)], "random", &[("random", 62)]),
            Some(8) => filled_with("custom"),
            _ => vec![("data", 128)],
        };
        (self.0.as_bytes().into(), widths)
    }

    /// `identify` has a reader of its own for UUIDs, which weighs their spelling and the order of their bytes.
    fn clue(&self) -> Option<Clue> {
        None
    }

    fn text_bounds(times: Range<Time>, prefix: Option<&str>) -> Result<Range<String>> {
        match VERSION {
            0 => {
                Err(error!(InvalidOption, "bounds are for one version of UUID: if yours are of version 7, name uuid7"))
            }
            7 => v7_bounds(times.start, times.end).and_then(|ids| unprefixed(text(ids.start)..text(ids.end), prefix)),
            _ => Err(no_bounds(Self::NAME)),
        }
    }
}
