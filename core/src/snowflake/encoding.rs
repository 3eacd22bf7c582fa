//! 64-bit IDs as text.

use super::decimal;
use crate::IS_FOR_SPEED;
use crate::formats::hex;
use crate::text::{ascii, trim};
use crate::{Error, Quoted, Result, error, option};
use std::str::FromStr;

/// Longer text is refused unread.
const MAX_TEXT: usize = 256;

/// A way to write an ID. All but decimal have a fixed width, so their texts sort as the numbers do.
///
/// ```
/// use snowmint::Encoding;
///
/// assert_eq!(Encoding::Hex.format(175928847299117063), "0271065ac1020007");
/// assert_eq!("hex".parse::<Encoding>()?.parse("0271065ac1020007")?, 175928847299117063);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Up to 20 digits.
    Decimal,
    /// 16 characters.
    Hex,
    /// 13 characters, as TSIDs are written.
    Crockford32,
    /// 11 characters.
    Base62,
    /// 13 characters, as AT Protocol TIDs are written.
    Base32Sortable,
}

/// Room for an ID in any encoding, so that writing one allocates nothing.
#[derive(Default)]
pub struct IdText {
    decimal: itoa::Buffer,
    fixed: [u8; 16],
}

impl Encoding {
    /// Each encoding with its name.
    #[doc(hidden)]
    pub const ALL: [(&str, Self); 5] = [
        ("decimal", Self::Decimal),
        ("hex", Self::Hex),
        ("crockford32", Self::Crockford32),
        ("base62", Self::Base62),
        ("base32-sortable", Self::Base32Sortable),
    ];

    fn alphabet(self) -> &'static str {
        match self {
            Self::Decimal => "0123456789",
            Self::Hex => "0123456789abcdef",
            Self::Crockford32 => "0123456789ABCDEFGHJKMNPQRSTVWXYZ",
            Self::Base62 => "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
            Self::Base32Sortable => "234567abcdefghijklmnopqrstuvwxyz",
        }
    }

    fn width(self) -> usize {
        u64::MAX.ilog(self.alphabet().len() as u64) as usize + 1
    }

    fn digit(self, character: char) -> Option<u64> {
        let canonical = match (self, character.to_ascii_uppercase()) {
            (Self::Hex, _) => character.to_ascii_lowercase(),
            (Self::Crockford32, 'I' | 'L') => '1',
            (Self::Crockford32, 'O') => '0',
            (Self::Crockford32, upper) => upper,
            _ => character,
        };
        self.alphabet().chars().position(|digit| digit == canonical).map(|value| value as u64)
    }

    /// `id` as text.
    pub fn format(self, id: u64) -> String {
        self.format_into(id, &mut IdText::default()).into()
    }

    /// Writes `id` into `text`.
    #[doc(hidden)]
    #[inline]
    pub fn format_into(self, mut id: u64, text: &mut IdText) -> &str {
        if self == Self::Decimal {
            return text.decimal.format(id);
        }
        if self == Self::Hex && IS_FOR_SPEED {
            text.fixed.copy_from_slice([id >> 32, id].map(|half| hex::write(half as u32)).as_flattened());
            return ascii(&text.fixed);
        }
        let alphabet = self.alphabet().as_bytes();
        let places = &mut text.fixed[..self.width()];
        for place in places.iter_mut().rev() {
            *place = alphabet[(id % alphabet.len() as u64) as usize];
            id /= alphabet.len() as u64;
        }
        str::from_utf8(places).unwrap_or_default()
    }

    /// Reads an ID, ignoring white space around it.
    #[inline]
    pub fn parse(self, text: &str) -> Result<u64> {
        let usual = match self {
            Self::Decimal => decimal::parse(text.as_bytes()),
            Self::Hex if IS_FOR_SPEED => hex::word(text.as_bytes()),
            _ => None,
        };
        usual.map_or_else(|| self.parse_with_care(text), Ok)
    }

    fn parse_with_care(self, text: &str) -> Result<u64> {
        if text.len() > MAX_TEXT {
            return Err(self.refuse(text, format_args!("it is longer than {MAX_TEXT} bytes")));
        }
        let text = trim(text);
        let marked = text.strip_prefix("0x").or(text.strip_prefix("0X")).filter(|_| self == Self::Hex);
        let body = marked.unwrap_or(text);
        if body.is_empty() {
            return Err(self.refuse(text, format_args!("it is empty")));
        }
        let mut id = Some(0u64);
        for character in body.chars() {
            let digit = self.digit(character).ok_or_else(|| self.refuse_character(text, character))?;
            id = id.and_then(|id| id.checked_mul(self.alphabet().len() as u64)?.checked_add(digit));
        }
        let id = id.ok_or_else(|| self.refuse(text, format_args!("it needs more than 64 bits")))?;
        // Text that was cut short would read as some other ID. Hex is often printed without its one leading zero.
        let (length, width) = (body.len(), self.width());
        if length == width
            || self == Self::Decimal
            || marked.is_some()
            || (self == Self::Hex && length == 15 && !body.starts_with('0'))
        {
            return Ok(id);
        }
        let zero = char::from(self.alphabet().as_bytes()[0]);
        Err(self.refuse(text, format_args!("it has {length} characters, not {width}; pad a short one with {zero}")))
    }

    fn refuse_character(self, text: &str, character: char) -> Error {
        if text.starts_with('-') {
            self.refuse(text, format_args!("it is negative, and IDs are unsigned"))
        } else if looks_like_float(text) {
            let fix = "export it again from the source, with the column as text";
            self.refuse(text, format_args!("a spreadsheet or a float has rounded it; {fix}"))
        } else {
            let (mut buffer, alphabet) = ([0; 4], self.alphabet());
            let character = Quoted(character.encode_utf8(&mut buffer));
            self.refuse(text, format_args!("the character {character} is not one of the digits {alphabet}"))
        }
    }

    fn refuse(self, text: &str, cause: std::fmt::Arguments<'_>) -> Error {
        error!(InvalidId, "{} is not an ID in {}: {cause}", Quoted(text), Self::ALL[self as usize].0)
    }
}

/// Finds an encoding by its name: `decimal`, `hex`, `crockford32`, `base62` or `base32-sortable`.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        option::choose("encoding", name, &Self::ALL)
    }
}

/// Whether the text is like `1.2E+18`, `1,2E+18` or `1200.0`.
pub fn looks_like_float(text: &str) -> bool {
    let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => {
            mantissa.splitn(2, ['.', ',']).all(all_digits) && all_digits(exponent.trim_start_matches('+'))
        }
        None => text.splitn(2, '.').all(all_digits),
    }
}
