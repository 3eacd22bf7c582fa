//! Reads IDs as exports and pastes spell them: inside a wrapper, or made negative by a signed column.

use crate::decoder::Decoder;
use crate::failure::{Failure, Outcome};
use snowmint_bindings::Value;
use snowmint_core::identify::{self, MAX_PASTE, is_invisible};
use snowmint_core::{Encoding, MAX_SAFE_INTEGER, text::digits};
use std::borrow::Cow;

pub struct Reader {
    pub decoder: Decoder,
    spelling: Spelling,
}

impl Reader {
    pub fn new(decoder: Decoder, signed: bool) -> Outcome<Self> {
        let spelling = Spelling::new(matches!(decoder, Decoder::Snowflake(_, Encoding::Decimal)), signed)?;
        Ok(Self { decoder, spelling })
    }

    /// Fills `cells` as [`Decoder::cells`] does, and gives the part of `text` that is the ID.
    pub fn read<'a>(&self, text: &'a str, cells: &mut Vec<Value>) -> Outcome<&'a str> {
        self.spelling.read(text, |id| self.decoder.cells(id, cells)).map(|(id, ())| id)
    }

    /// What the library's own decoding returns, for an ID that [`Reader::read`] gave.
    pub fn describe(&self, id: &str) -> Outcome<Value> {
        Ok(self.decoder.describe(&self.spelling.unsigned(id))?)
    }
}

/// The part of reading that needs no layout.
pub struct Spelling {
    /// Whether the IDs are Snowflake IDs in decimal.
    is_decimal: bool,
    signed: bool,
}

impl Spelling {
    pub fn new(is_decimal: bool, signed: bool) -> Outcome<Self> {
        if signed && !is_decimal {
            return Err(Failure::usage("--signed is only for Snowflake IDs in decimal: drop it"));
        }
        Ok(Self { is_decimal, signed })
    }

    /// The part of `text` that is the ID, and what `parse` makes of it.
    pub fn read<'a, T>(
        &self,
        text: &'a str,
        mut parse: impl FnMut(&str) -> snowmint_core::Result<T>,
    ) -> Outcome<(&'a str, T)> {
        let error = match parse(&self.unsigned(text)) {
            Ok(parsed) => return Ok((text, parsed)),
            Err(error) => error,
        };
        let Some(id) = self.unwrapped(text) else { return Err(error.into()) };
        parse(&self.unsigned(id)).map(|parsed| (id, parsed)).map_err(|error| {
            let mut failure = Failure::from(error);
            if !self.signed && self.is_decimal && negative(id).is_some() {
                failure.message += ". If it overflowed a signed 64-bit column, pass --signed";
            }
            failure
        })
    }

    fn unsigned<'a>(&self, id: &'a str) -> Cow<'a, str> {
        let negative = self.signed.then(|| negative(id)).flatten();
        negative.map_or(id.into(), |id| id.cast_unsigned().to_string().into())
    }

    /// What is inside the wrapping, unless the wrapping shows that it is not the whole ID.
    fn unwrapped<'a>(&self, text: &'a str) -> Option<&'a str> {
        if text.len() > MAX_PASTE {
            return None;
        }
        let (id, _) = identify::unwrap(text);
        if id.is_empty() {
            return None;
        }
        let (before, rest) = text.split_at(id.as_ptr().addr() - text.as_ptr().addr());
        let (before, after) = (
            before.to_ascii_lowercase(),
            rest[id.len()..].trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c)),
        );
        let is_cut_short = after.starts_with("..");
        let is_another_type = ["float", "double", "number(", "$date"].iter().any(|name| before.contains(name));
        // A dot may end a sentence, but it is also how NumPy ends a float.
        let is_float = after.starts_with('.') && id.parse().is_ok_and(is_large_float);
        if is_cut_short || is_another_type || is_float {
            return None;
        }
        // pandas writes 123.0 in a column that has a null. A float holds any integer of 15 digits.
        if let Some(whole) = id.strip_suffix(".0").filter(|whole| whole.len() <= 15 && digits(whole).is_some()) {
            return Some(whole);
        }
        // JavaScript writes 123n, and Java 123L.
        Some(id.strip_suffix(['n', 'L']).filter(|number| self.is_decimal && !number.is_empty()).unwrap_or(id))
    }
}

fn negative(id: &str) -> Option<i64> {
    0i64.checked_sub_unsigned(Encoding::Decimal.read_exact(id.strip_prefix('-')?)?).filter(|id| *id < 0)
}

fn is_large_float(number: i128) -> bool {
    number.unsigned_abs() > MAX_SAFE_INTEGER as u128 && number as f64 as i128 == number
}
