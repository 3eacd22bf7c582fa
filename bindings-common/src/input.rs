//! Values as dynamic languages hand them over. A binding sorts a value into an [`Input`]; what it may mean is decided here.

use snowmint_core::text::{digits, trim};
use snowmint_core::{Encoding, MAX_SAFE_INTEGER, Quoted, Result, Time, error, option, snowflake};
use std::{borrow::Cow, fmt, ops::RangeInclusive};

/// The longest text or bytes that a binding copies or converts. It measures a value first, and passes
/// [`Input::too_long`] for a longer one, since Rust aborts the process when it can't allocate. Text is measured in its
/// language's own units, none of which is less than a byte.
pub const MAX_LENGTH: usize = 65_536;

/// The most field values, options or column names in one argument. A layout has 64 fields at most.
pub const MAX_ENTRIES: usize = 128;

/// An argument that has not been checked yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Input<'a> {
    /// An exact integer. A larger one saturates.
    Integer(i128),
    /// A Python float, or a JavaScript number that is not a safe integer, with its text for a message.
    Float(f64, Cow<'a, str>),
    /// A string.
    Text(Cow<'a, str>),
    /// `bytes`, a `Uint8Array`, or the 16 bytes of a `uuid.UUID`.
    Bytes(Cow<'a, [u8]>),
    /// An aware datetime or a valid `Date`.
    Time(Time),
    /// A tuple, list or array of two.
    Pair(Box<[Input<'static>; 2]>),
    /// A boolean.
    Flag(bool),
    /// `None`, `null` or `undefined`.
    Nothing,
    /// Anything else, described for a message.
    Other(Cow<'a, str>),
}

/// A field value or an option, with its name.
pub type Named<'a> = (String, Input<'a>);

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }
}

impl From<u64> for Input<'_> {
    fn from(integer: u64) -> Self {
        Self::Integer(integer.into())
    }
}

impl Input<'_> {
    /// Sorts a JSON number. `shown` is asked for only when a message may need it.
    pub fn from_js_number(number: f64, shown: impl FnOnce() -> String) -> Self {
        let whole = number as i64;
        if whole as f64 == number && whole.unsigned_abs() <= MAX_SAFE_INTEGER {
            Self::Integer(whole.into())
        } else {
            Self::Float(number, shown().into())
        }
    }

    /// Stands for a value that is longer than [`MAX_LENGTH`]. Whatever reads it refuses it, with its own code.
    #[cold]
    pub fn too_long() -> Self {
        Self::Other(format!("a value over the limit of {MAX_LENGTH} bytes").into())
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Input<'static> {
        match self {
            Self::Integer(integer) => Input::Integer(integer),
            Self::Float(value, shown) => Input::Float(value, shown.into_owned().into()),
            Self::Text(text) => Input::Text(text.into_owned().into()),
            Self::Bytes(bytes) => Input::Bytes(bytes.into_owned().into()),
            Self::Time(time) => Input::Time(time),
            Self::Pair(pair) => Input::Pair(pair),
            Self::Flag(flag) => Input::Flag(flag),
            Self::Nothing => Input::Nothing,
            Self::Other(shown) => Input::Other(shown.into_owned().into()),
        }
    }

    /// The text without the space around it, if this is text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(trim(text)),
            _ => None,
        }
    }

    /// The value of a non-negative integer, or of digits such as an environment variable holds.
    pub fn whole(&self) -> Option<u64> {
        match self {
            Self::Integer(integer) => u64::try_from(*integer).ok(),
            _ => digits(self.text()?),
        }
    }

    /// Reads a 64-bit ID from an integer or from digits, if it is one.
    #[inline]
    pub fn as_id(&self) -> Option<u64> {
        match self {
            Self::Text(text) => Encoding::Decimal.read(text.as_bytes()),
            Self::Integer(integer) => u64::try_from(*integer).ok(),
            _ => None,
        }
    }

    /// As [`Input::as_id`], with a message. It also reads a decimal column's text.
    #[inline]
    pub fn id(&self) -> Result<u64> {
        self.as_id().map_or_else(|| self.rare_id(), Ok)
    }

    #[cold]
    fn rare_id(&self) -> Result<u64> {
        Err(match self {
            Self::Text(text) => return Encoding::Decimal.parse(text),
            Self::Integer(integer) => snowflake::not_64_bits(self, *integer < 0),
            Self::Float(value, _) if value.trunc() == *value && value.is_finite() => error!(
                UnsafeNumber,
                "{self} is a floating-point number, which keeps about 16 digits, so digits of an ID are already lost. \
                 Pass the original as text or as an exact integer (int, bigint). If only its time is needed, `unix_ms` \
                 with `allow_rounded` gives that to within a tick, unless a spreadsheet cut it shorter"
            ),
            _ => error!(InvalidId, "{self} is not an ID: pass an integer or decimal text"),
        })
    }

    /// Reads a time from a datetime or from text. A bare number is refused, since its unit would be a guess.
    pub fn time(&self) -> Result<Time> {
        match self {
            Self::Time(time) => Ok(*time),
            Self::Text(text) => Time::parse(text),
            Self::Integer(_) | Self::Float(..) => Err(Time::needs_unit(self)),
            _ => Err(error!(
                InvalidTime,
                "{self} is not a time: pass a datetime with a time zone, a valid Date, or text \
                 such as \"2026-01-01T00:00:00Z\""
            )),
        }
    }

    /// Reads an option that is on or off. It is off when not given.
    pub fn flag(&self, option: &str) -> Result<bool> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            Self::Nothing => Ok(false),
            _ => Err(error!(InvalidOption, "`{option}` is {self}, but must be true or false")),
        }
    }

    /// Reads an option that is a whole number in `range`.
    pub fn within(&self, name: &str, range: RangeInclusive<u64>) -> Result<u64> {
        self.whole().filter(|value| range.contains(value)).ok_or_else(|| option::out_of_range(name, self, range))
    }

    /// Reads an option that is one of a few words.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        match self {
            Self::Text(word) => option::choose(name, word, choices),
            other => Err(option::not_a_choice(name, other, choices)),
        }
    }

    /// Reads an argument that may have been left out.
    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if matches!(self, Self::Nothing) { Ok(None) } else { read(self).map(Some) }
    }
}

impl fmt::Display for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(i128::MAX | i128::MIN) => f.write_str("an integer of over 38 digits"),
            Self::Integer(integer) => match i64::try_from(*integer) {
                Ok(integer) => integer.fmt(f),
                Err(_) => write_wide(*integer, f),
            },
            Self::Float(_, shown) | Self::Other(shown) => f.write_str(shown),
            Self::Text(text) => Quoted(text).fmt(f),
            Self::Bytes(bytes) => write!(f, "a value of {} bytes", bytes.len()),
            Self::Time(time) => write!(f, "the time {time}"),
            Self::Pair(pair) => write!(f, "the pair ({}, {})", pair[0], pair[1]),
            Self::Flag(flag) => write!(f, "the boolean {flag}"),
            Self::Nothing => f.write_str("an empty value"),
        }
    }
}

/// Finds the decimal digits by doubling them once for each bit. `i128`'s `Display` is too large for the UUIDs' wasm module.
fn write_wide(integer: i128, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (mut digits, mut bits) = ([0; 39], integer.unsigned_abs());
    for _ in 0..u128::BITS {
        let mut carry = (bits >> 127) as u8;
        bits <<= 1;
        for digit in digits.iter_mut().rev() {
            (carry, *digit) = ((*digit * 2 + carry) / 10, (*digit * 2 + carry) % 10);
        }
    }
    f.write_str(if integer < 0 { "-" } else { "" })?;
    digits.iter().skip_while(|digit| **digit == 0).try_for_each(|digit| write!(f, "{}", i64::from(*digit)))
}
