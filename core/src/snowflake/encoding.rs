//! 64-bit IDs as text.

use super::decimal;
use crate::text::{ascii, trim, trim_bytes};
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

    fn digit(self, byte: u8) -> Option<u64> {
        let canonical = match (self, byte.to_ascii_uppercase()) {
            (Self::Hex, _) => byte.to_ascii_lowercase(),
            (Self::Crockford32, b'I' | b'L') => b'1',
            (Self::Crockford32, b'O') => b'0',
            (Self::Crockford32, upper) => upper,
            _ => byte,
        };
        // Every alphabet is in the order of ASCII, which is what makes its texts sort.
        self.alphabet().as_bytes().binary_search(&canonical).ok().map(|value| value as u64)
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
        let alphabet = self.alphabet().as_bytes();
        let places = &mut text.fixed[..self.width()];
        for place in places.iter_mut().rev() {
            *place = alphabet[(id % alphabet.len() as u64) as usize];
            id /= alphabet.len() as u64;
        }
        ascii(places)
    }

    /// Reads an ID, ignoring white space around it, and the zeros that a decimal column has after the point.
    #[inline]
    pub fn parse(self, text: &str) -> Result<u64> {
        self.read_exact(text).ok_or_else(|| self.refuse(text))
    }

    /// As [`Encoding::parse`], without the cost of a message.
    #[doc(hidden)]
    #[inline]
    pub fn read_exact(self, text: &str) -> Option<u64> {
        let may_be_scaled = || self == Self::Decimal && text.len() <= MAX_TEXT;
        self.read(text.as_bytes()).or_else(|| decimal::parse_scaled(may_be_scaled().then(|| trim(text))?.as_bytes()))
    }

    /// Reads only the digits of an ID, as a validator does.
    #[doc(hidden)]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read(self, text: &[u8]) -> Option<u64> {
        let text = (text.len() <= MAX_TEXT).then(|| trim_bytes(text))?;
        if self == Self::Decimal {
            return decimal::parse(text);
        }
        let digits = self.without_mark(text);
        // Text that was cut short would read as some other ID. Hex is often printed without its one leading zero.
        let is_whole = match digits {
            [] => false,
            [first, ..] if self == Self::Hex && digits.len() == 15 && *first != b'0' => true,
            _ => digits.len() == self.width() || digits.len() < text.len(),
        };
        self.number(digits).filter(|_| is_whole)
    }

    fn without_mark(self, text: &[u8]) -> &[u8] {
        match text {
            [b'0', b'x' | b'X', digits @ ..] if self == Self::Hex => digits,
            _ => text,
        }
    }

    fn number(self, digits: &[u8]) -> Option<u64> {
        let base = self.alphabet().len() as u64;
        digits.iter().try_fold(0u64, |id, digit| id.checked_mul(base)?.checked_add(self.digit(*digit)?))
    }

    /// Works out why [`Encoding::read_exact`] gave nothing.
    #[doc(hidden)]
    #[cold]
    pub fn refuse(self, given: &str) -> Error {
        let text = if given.len() > MAX_TEXT { given } else { trim(given) };
        let (digits, alphabet) = (ascii(self.without_mark(text.as_bytes())), self.alphabet());
        let stray = digits.chars().find(|character| !character.is_ascii() || self.digit(*character as u8).is_none());
        let cause = match stray {
            _ if text.len() > MAX_TEXT => format!("it is longer than {MAX_TEXT} bytes"),
            Some(_) if text.starts_with('-') => "it is negative, and IDs are unsigned".into(),
            Some(_) if looks_like_float(text) && has_fraction(text) => "it has a fraction".into(),
            Some(_) if looks_like_float(text) => {
                "a spreadsheet or a float has rounded it; export it again from the source, with the column as text"
                    .into()
            }
            Some(character) => {
                format!(
                    "the character {} is not one of the digits {alphabet}",
                    Quoted(character.encode_utf8(&mut [0; 4]))
                )
            }
            None if digits.is_empty() => "it is empty".into(),
            None if self.number(digits.as_bytes()).is_none() => "it needs more than 64 bits".into(),
            None => {
                let zero = char::from(alphabet.as_bytes()[0]);
                format!("it has {} characters, not {}; pad a short one with {zero}", digits.len(), self.width())
            }
        };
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

/// Whether text that [`looks_like_float`] is like `1200.5`.
fn has_fraction(text: &str) -> bool {
    let mut fraction = text.bytes().skip_while(|byte| *byte != b'.');
    !text.bytes().any(|byte| byte.is_ascii_alphabetic()) && fraction.any(|byte| byte > b'0')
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
