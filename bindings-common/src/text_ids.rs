//! ULIDs, TypeIDs and Nano IDs: their arguments, and what decoding them returns.

use crate::{Input, Value, uuids};
use snowmint_core::formats::nanoid::{Alphabet, SIZES, USUAL_SIZE};
use snowmint_core::formats::typeid::Prefix;
use snowmint_core::{Result, TypeId, Ulid, error};

/// Reads a ULID from its text, or from a UUID in any form.
pub fn ulid(value: &Input) -> Result<Ulid> {
    let from_text = value.text().and_then(|text| text.parse().ok());
    from_text.or_else(|| uuids::uuid(value).ok().map(Ulid::from)).ok_or_else(|| Ulid::refuse(value))
}

/// What `decode_ulid` returns.
pub fn describe_ulid(id: Ulid) -> Value {
    let [unix_ms, time] = Value::when(Some(id.time()));
    Value::map([("id", Value::Text(id.to_string())), unix_ms, time, ("uuid", Value::Uuid(id.into()))])
}

/// Reads a TypeID's prefix, which is empty if it was left out.
#[inline]
pub fn prefix<'a>(value: &'a Input) -> Result<Prefix<'a>> {
    match value {
        Input::Text(text) => Prefix::new(text),
        Input::Nothing => Prefix::new(""),
        other => Err(Prefix::refuse(other)),
    }
}

/// Reads a TypeID.
pub fn typeid(value: &Input) -> Result<TypeId> {
    match value {
        Input::Text(text) => text.parse(),
        other => Err(error!(InvalidId, "{other} is not a TypeID: pass its text")),
    }
}

/// What `decode_typeid` returns.
pub fn describe_typeid(id: &TypeId) -> Value {
    let [unix_ms, time] = Value::when(id.time());
    let (prefix, uuid) = (("prefix", id.prefix().into()), ("uuid", Value::Uuid(id.uuid())));
    Value::map([("id", Value::Text(id.to_string())), prefix, uuid, unix_ms, time])
}

/// Reads the size and the alphabet of a Nano ID. Either may have been left out.
pub fn nanoid_shape(size: &Input, alphabet: &Input) -> Result<(usize, Alphabet)> {
    let size = size.optional(|size| size.within("size", SIZES))?.map_or(USUAL_SIZE, |size| size as usize);
    match alphabet {
        Input::Nothing => Ok((size, Alphabet::default())),
        Input::Text(text) => Ok((size, Alphabet::new(text)?)),
        other => Err(Alphabet::refuse(other)),
    }
}
