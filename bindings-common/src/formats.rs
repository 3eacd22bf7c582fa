//! The arguments of the formats that have a fixed shape. UUIDs have more of their own, in `uuids.rs`.

use crate::Input;
use snowmint_core::formats::nanoid::{Alphabet, SIZES, USUAL_SIZE};
use snowmint_core::formats::prefix::Prefix;
use snowmint_core::{Format, Result};

/// Reads an ID from its text or its bytes, if it is one.
#[inline]
pub fn read<F: Format>(value: &Input) -> Option<F> {
    match value {
        Input::Text(text) => F::from_text(text.as_bytes()),
        Input::Bytes(bytes) => F::from_binary(bytes),
        _ => None,
    }
}

/// As [`read`], with a message.
#[inline]
pub fn parse<F: Format>(value: &Input) -> Result<F> {
    read(value).ok_or_else(|| F::refuse(value))
}

/// Reads a prefix, which is empty if it was left out.
#[inline]
pub fn prefix<'a>(value: &'a Input) -> Result<Prefix<'a>> {
    match value {
        Input::Text(text) => Prefix::new(text),
        Input::Nothing => Prefix::new(""),
        other => Err(Prefix::refuse(other)),
    }
}

/// Reads the size and the alphabet of a Nano ID. Either may have been left out.
#[inline]
pub fn nanoid_shape(size: &Input, alphabet: &Input) -> Result<(usize, Alphabet)> {
    let size = size.optional(|size| size.within("size", SIZES))?.map_or(USUAL_SIZE, |size| size as usize);
    match alphabet {
        Input::Nothing => Ok((size, Alphabet::default())),
        Input::Text(text) => Ok((size, Alphabet::new(text)?)),
        other => Err(Alphabet::refuse(other)),
    }
}
