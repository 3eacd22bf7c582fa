//! An ID's bytes as text: in hex as SQL clients print them, in base64, or as MongoDB's binary value.

use super::alphabets::{self, BASE64_URL};
use super::is_credible;
use crate::formats::uuid::DecodedUuid;
use crate::{Result, Uuid, error, kinds::Row};

/// MongoDB's subtype for a UUID whose bytes are in an order that its driver chose.
pub const LEGACY_UUID: u8 = 3;
/// MongoDB's subtype for a UUID whose bytes are in the standard's order.
pub const STANDARD_UUID: u8 = 4;

/// One of MongoDB's binary values, of 16 bytes.
pub struct Binary {
    pub bytes: Uuid,
    pub subtype: u8,
}

impl Binary {
    /// The value that `text` starts with, in either version of Extended JSON or as a shell prints it, and the rest.
    pub fn read_start(text: &str) -> Option<(Self, &str)> {
        let mut words = text.split(is_punctuation).filter(|word| !word.is_empty());
        let first = words.next().filter(|word| word.starts_with(['$', 'B']))?;
        let words = [first, words.next()?, words.next()?, words.next().unwrap_or(""), words.next().unwrap_or("")];
        let (digits, subtype, last) = match words {
            ["$binary", "base64", digits, "subType", last]
            | ["$binary", digits, "$type", last, _]
            | ["Binary.createFromBase64", digits, last, ..] => (digits, last, last),
            ["$binary", "subType", subtype, "base64", last]
            | ["$type", subtype, "$binary", last, _]
            | ["BinData", subtype, last, ..] => (last, subtype, last),
            _ => return None,
        };
        // Some writers of JSON escape these three.
        let digits = digits.replace("\\/", "/").replace("\\u002B", "+").replace("\\u003d", "=");
        let end = last.as_ptr().addr() - text.as_ptr().addr() + last.len();
        Some((Self { bytes: base64(&digits)?, subtype: u8::from_str_radix(subtype, 16).ok()? }, &text[end..]))
    }

    /// As [`Binary::read_start`], if the text holds nothing else.
    pub fn read(text: &str) -> Option<Self> {
        Self::read_start(text).filter(|(_, rest)| rest.chars().all(is_punctuation)).map(|(binary, _)| binary)
    }
}

fn is_punctuation(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, '{' | '}' | '(' | ')' | '"' | '\'' | ':' | ',')
}

/// The hex digits of this many `bytes`, without the mark that a SQL client prints before them.
fn marked_hex(text: &str, bytes: usize) -> Option<&str> {
    ["0x", "0X", "\\x"].iter().find_map(|mark| text.strip_prefix(mark)).filter(|hex| hex.len() == 2 * bytes)
}

/// Sixteen bytes in either alphabet of base64.
fn base64(text: &str) -> Option<Uuid> {
    let body = Some(text.strip_suffix("==").unwrap_or(text)).filter(|body| body.len() == 22)?;
    // Two more zero digits make it whole bytes.
    match alphabets::number::<18>(&(body.replace('+', "-").replace('/', "_") + "AA"), BASE64_URL)? {
        [bytes @ .., 0, 0] => Some(Uuid::from_bytes(bytes)),
        _ => None,
    }
}

/// Sixteen bytes in hex or base64, with nothing around them.
pub fn bare(text: &str) -> Option<Uuid> {
    marked_hex(text, 16).map_or_else(|| base64(text), |hex| Uuid::try_parse(hex).ok())
}

/// Whether it is of a version that holds no time.
pub fn is_timeless(id: Uuid) -> bool {
    matches!(DecodedUuid::from(id).version, Some(3..=5 | 8))
}

/// The bytes that `text` spells, as the plain hex that every format with a binary form reads.
pub fn hex_of(row: &Row, text: &str) -> Result<Option<String>> {
    if let Some(hex) = row.bytes.and_then(|bytes| marked_hex(text, bytes)) {
        return Ok(Some(hex.into()));
    }
    let generic = || base64(text).map(|bytes| Binary { bytes, subtype: 0 });
    let Some(Binary { bytes, subtype }) = Binary::read(text).or_else(generic).filter(|_| row.bytes == Some(16)) else {
        return Ok(None);
    };
    // A word, a hash or a UUID in another order is base64 too, so without a subtype the bytes must speak for themselves.
    let is_sound = |time: Option<_>| time.map_or(is_timeless(bytes) || bytes.is_nil(), is_credible);
    match subtype {
        0 if !(row.time_of_bytes)(bytes.as_bytes()).is_some_and(is_sound) => Err(error!(
            InvalidId,
            "the base64 is no {} in the standard's byte order: if it has that of .NET, Java's MongoDB driver or MySQL's \
             UUID_TO_BIN(id, 1), export the IDs as text",
            row.title
        )),
        0 | STANDARD_UUID => Ok(Some(bytes.simple().to_string())),
        LEGACY_UUID => Err(legacy_uuid()),
        _ => Err(error!(InvalidId, "MongoDB's binary subtype {subtype:02x} is no UUID: check the field")),
    }
}

/// The error for a value of MongoDB's subtype 3.
pub fn legacy_uuid() -> crate::Error {
    error!(
        InvalidId,
        "MongoDB's binary subtype 03 has a byte order that depends on the driver that wrote it: read the UUIDs with that \
         driver's uuidRepresentation, and export them as text"
    )
}
