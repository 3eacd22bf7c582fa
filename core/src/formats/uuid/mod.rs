//! UUIDs by RFC 9562.

mod dce;
mod format;
mod minting;
mod named;

pub use format::{AnyUuid, UuidOf};
pub(super) use minting::State;
pub use named::NameHasher;

use super::hex;
use crate::{Format, Micros, Result, Time, text::ascii};
use std::ops::Range;
use uuid::{Builder, Uuid, Variant};

/// The 100 ns steps from the Gregorian reform, where versions 1, 2 and 6 count from, to 1970.
const GREGORIAN_OFFSET: i64 = 0x01b2_1dd2_1381_4000;

/// The last six bytes of a version 1, 2 or 6 UUID.
pub type Node = [u8; 6];

/// Reads a UUID in either case: hyphenated, plain, in braces, or as a URN.
pub fn parse(text: &str) -> Result<Uuid> {
    AnyUuid::parse(text).map(|id| id.0)
}

/// The usual form: hyphenated, in lower case.
pub fn text(uuid: Uuid) -> String {
    ascii(&to_ascii(uuid)).into()
}

/// As [`text`], for a binding to copy from.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn to_ascii(uuid: Uuid) -> [u8; 36] {
    let [first, second, third, last] = [96, 64, 32, 0].map(|shift| hex::write((uuid.as_u128() >> shift) as u32));
    let mut text = [b'-'; 36];
    for (start, digits) in
        [(0, &first[..]), (9, &second[..4]), (14, &second[4..]), (19, &third[..4]), (24, &third[4..]), (28, &last)]
    {
        text[start..start + digits.len()].copy_from_slice(digits);
    }
    text
}

/// Version 8: the caller's 16 bytes, with six of their bits overwritten by the version and the variant.
pub fn v8(data: [u8; 16]) -> Uuid {
    Builder::from_custom_bytes(data).into_uuid()
}

/// The range that holds the version 7 UUIDs whose time is in `start..end`. Both its ends are valid version 7 UUIDs.
pub fn v7_bounds(start: Time, end: Time) -> Result<Range<Uuid>> {
    Time::check_range(start, end)?;
    let first_from = |time: Time| match time.steps_since(Time::UNIX_EPOCH, Micros(1_000)) {
        ms if ms >> 48 == 0 => Builder::from_unix_timestamp_millis(ms, &[0; 10]).into_uuid(),
        _ => Builder::from_unix_timestamp_millis(u64::MAX >> 16, &[0xff; 10]).into_uuid(),
    };
    Ok(first_from(start)..first_from(end))
}

/// A UUID's parts. Those that its version lacks are `None`.
///
/// ```
/// use snowmint::{DecodedUuid, Uuid};
///
/// let decoded = DecodedUuid::from(Uuid::from_u128(0x017f22e2_79b0_7cc3_98c4_dc0c0c07398f));
/// assert_eq!(decoded.version, Some(7));
/// assert_eq!(decoded.time, Some("2022-02-22T19:22:22Z".parse()?));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodedUuid {
    /// The UUID itself.
    pub id: Uuid,
    /// Only the variant of RFC 9562 has versions; the nil and max UUIDs are outside it.
    pub version: Option<u8>,
    /// `ncs`, `rfc9562`, `microsoft` or `future`.
    pub variant: &'static str,
    /// For versions 1, 2, 6 and 7. Version 2's is up to 429.5 seconds early.
    pub time: Option<Time>,
    /// For versions 1, 2 and 6: 48 bits.
    pub node: Option<u64>,
    /// For versions 1, 2 and 6.
    pub clock_seq: Option<u16>,
    /// For version 2: 0 is a person, 1 a group, 2 an organisation.
    pub domain: Option<u8>,
    /// For version 2.
    pub local_id: Option<u32>,
}

impl From<Uuid> for DecodedUuid {
    // Inlined into a column's loop, it works out only the time. In wasm, size matters more.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn from(id: Uuid) -> Self {
        let variant = match id.get_variant() {
            Variant::NCS => "ncs",
            Variant::RFC4122 => "rfc9562",
            Variant::Microsoft => "microsoft",
            _ => "future",
        };
        let version = (id.get_variant() == Variant::RFC4122).then(|| id.get_version_num() as u8);
        let bare = Self { id, version, variant, time: None, node: None, clock_seq: None, domain: None, local_id: None };
        let (high, low) = id.as_u64_pair();
        let clock_seq = (low >> 48) as u16 & 0x3fff;
        let gregorian = |steps: u64| Self {
            time: Some(Time::from_unix_us((steps as i64 - GREGORIAN_OFFSET).div_euclid(10))),
            node: Some(low & (u64::MAX >> 16)),
            clock_seq: Some(clock_seq),
            ..bare
        };
        // Versions 1 and 2 put the low, middle and high bits of the time in that order. Version 6 has them from high to low.
        let upper_steps = (high & 0xfff) << 48 | (high >> 16 & 0xffff) << 32;
        match version {
            Some(1) => gregorian(upper_steps | high >> 32),
            Some(2) => Self {
                clock_seq: Some(clock_seq >> 8),
                domain: Some(clock_seq as u8),
                local_id: Some((high >> 32) as u32),
                ..gregorian(upper_steps)
            },
            Some(6) => gregorian(high >> 16 << 12 | high & 0xfff),
            Some(7) => Self { time: Some(Time::from_unix_us((high >> 16) as i64 * 1_000)), ..bare },
            _ => bare,
        }
    }
}
