//! TypeIDs, by version 0.3 of their spec: a prefix, an underscore, and a UUID in 26 digits of base 32.

use super::format::time_parts;
use super::prefix::{MAX_TEXT, Prefix, is_prefix};
use super::shape::{Shape, Spelling, Storage};
use super::uuid::{AnyUuid, DecodedUuid, UuidOf, text, v7_bounds};
use super::{Clue, Format, Widths, base32::LOWER};
use crate::{Error, Micros, Part, Result, Time, Uuid, error, text::ascii};
use std::{fmt, ops::Range, str::FromStr};

const ANY: &str = "0-9a-hjkmnp-tv-z";
/// A version 7 UUID, whose version is in the 11th digit, and whose variant is in the 14th.
const V7: Spelling = Spelling {
    alphabet: "0123456789abcdefghjkmnpqrstvwxyz",
    runs: &[("0-7", 1), (ANY, 9), ("ef", 1), (ANY, 2), ("89abrstv", 1), (ANY, 12)],
    ends: ["0000000000e008000000000000", "7zzzzzzzzzfzzvzzzzzzzzzzzz"],
    storages: &[Storage::Text],
};

/// A TypeID. It is parsed from its exact text, with no space around it, and displays as that.
///
/// ```
/// use snowmint::TypeId;
///
/// let id: TypeId = "user_01h455vb4pex5vsknk084sn02q".parse()?;
/// assert_eq!(id.uuid().to_string(), "01890a5d-ac96-774b-bcce-b302099a8057");
/// assert_eq!(TypeId::new("user", id.uuid())?, id);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TypeId {
    prefix: String,
    uuid: Uuid,
}

impl TypeId {
    /// The TypeID of any UUID. The prefix may be empty.
    pub fn new(prefix: &str, uuid: Uuid) -> Result<Self> {
        Ok(Self { prefix: Prefix::new(prefix)?.0.into(), uuid })
    }

    /// What stands before the last underscore.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The UUID that it holds.
    pub fn uuid(&self) -> Uuid {
        self.uuid
    }

    /// The millisecond in which it was made, if its UUID is of version 7.
    pub fn time(&self) -> Option<Time> {
        let decoded = DecodedUuid::from(self.uuid);
        decoded.time.filter(|_| decoded.version == Some(7))
    }
}

impl Format for TypeId {
    const NAME: &str = "typeid";
    const TITLE: &str = "TypeID";
    const FORM: &str = "text no longer than 90 characters that ends in 26 digits and lower-case letters but i, l, o and u, \
                        starting with 0 to 7. A prefix and _ may stand before them: a-z and _, with a letter at each end";
    const EXAMPLE: &str = "user_01h455vb4pex5vsknk084sn02q";
    const SQL: Option<&Shape> = Some(&Shape { tick: Micros(1_000), time_bits: 48, spellings: &[V7] });

    fn from_text(text: &[u8]) -> Option<Self> {
        let (head, digits) = text.split_last_chunk::<26>()?;
        let prefix = match head {
            [] => "",
            [prefix @ .., b'_'] => {
                str::from_utf8(prefix).ok().filter(|prefix| !prefix.is_empty() && is_prefix(prefix))?
            }
            _ => return None,
        };
        Some(Self { uuid: Uuid::from_u128(LOWER.read::<26>(digits)?), prefix: prefix.into() })
    }

    fn time(&self) -> Option<Time> {
        Self::time(self)
    }

    #[inline]
    fn parts(&self, mut each: impl FnMut(&'static str, Part)) {
        each("id", Part::Text(Prefix(&self.prefix).before::<26>(self.uuid.as_u128(), &mut [0; MAX_TEXT])));
        each("prefix", Part::Text(self.prefix.as_bytes()));
        each("uuid", Part::Uuid(self.uuid));
        time_parts(self.time(), &mut each);
    }

    /// Only a version 7 UUID is taken apart. Any other bits may be an encrypted public ID, whose version means nothing.
    fn anatomy(&self) -> (Vec<u8>, Widths) {
        let (bytes, widths) = AnyUuid::anatomy(&UuidOf(self.uuid));
        (bytes, if self.time().is_some() { widths } else { vec![("data", 128)] })
    }

    /// Without a prefix, only its version tells it from a ULID in lower case.
    fn clue(&self) -> Option<Clue> {
        let (has_prefix, has_time) = (!self.prefix.is_empty(), self.time().is_some());
        let caveat = " That is not of version 7, so it gives no time, and may be an encrypted public ID.";
        let note = format!("A TypeID, which holds the UUID {}.{}", text(self.uuid), if has_time { "" } else { caveat });
        (has_prefix || has_time).then_some(Clue { note, first_year: 2023, is_proof: has_prefix && has_time })
    }

    fn text_bounds(times: Range<Time>, prefix: Option<&str>) -> Result<Range<String>> {
        let prefix = prefix.ok_or_else(|| error!(InvalidOption, "typeid needs `prefix`, which may be empty"))?;
        let ids = v7_bounds(times.start, times.end)?;
        Ok(Self::new(prefix, ids.start)?.to_string()..Self::new(prefix, ids.end)?.to_string())
    }
}

impl FromStr for TypeId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ascii(Prefix(&self.prefix).before::<26>(self.uuid.as_u128(), &mut [0; MAX_TEXT])))
    }
}

impl fmt::Debug for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TypeId(\"{self}\")")
    }
}
