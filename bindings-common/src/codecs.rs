//! `IdCodec`. As in the core, no message shows an argument that could be a key in the wrong place.

use crate::{Input, Value, uuids};
use snowmint_core::formats::codec::{Codec, Kind};
use snowmint_core::{Result, Uuid, error};

/// Makes a codec with these keys, or for `None` a plain one.
pub fn codec(prefix: &Input, kind: &Input, keys: Option<&[Input]>) -> Result<Codec> {
    let prefix = exact_text(prefix).ok_or_else(Codec::refuse_prefix)?;
    let kind = kind.optional(|kind| kind.choice("kind", &Kind::ALL));
    let kind = kind.map_err(|_| error!(InvalidOption, "`kind` must be one of: int, uuid"))?.unwrap_or(Kind::Int);
    let Some(keys) = keys else { return Codec::plain(prefix, kind) };
    let keys: Vec<&str> = keys.iter().map(exact_text).collect::<Option<_>>().ok_or_else(Codec::refuse_key)?;
    Codec::keyed(prefix, kind, &keys)
}

fn exact_text<'a>(value: &'a Input) -> Option<&'a str> {
    if let Input::Text(text) = value { Some(text) } else { None }
}

/// Reads an ID of the codec's kind.
#[inline]
pub fn id(codec: &Codec, value: &Input) -> Result<u128> {
    let id = match codec.kind() {
        Kind::Int => value.id().map(u128::from),
        Kind::Uuid => uuids::uuid(value).map(|uuid| uuid.as_u128()),
    };
    id.map_err(|error| match exact_text(value) {
        Some(text) if text.len() >= 32 => {
            error!(InvalidId, "the text to encode is not an ID of the kind {}", codec.kind().as_str())
        }
        _ => error,
    })
}

/// Reads a public ID.
#[inline]
pub fn decode(codec: &Codec, text: &Input) -> Result<u128> {
    codec.decode(exact_text(text).ok_or_else(|| codec.refuse())?)
}

/// Whether [`decode`] would succeed, with a UUID or an integer that a `BIGINT` holds.
#[inline]
pub fn is_valid(codec: &Codec, text: &Input) -> bool {
    let id = exact_text(text).and_then(|text| codec.read(text.as_bytes()));
    id.is_some_and(|id| codec.kind() == Kind::Uuid || id >> 63 == 0)
}

/// What `decode` returns for an ID of the codec's kind.
pub fn describe(codec: &Codec, id: u128) -> Value {
    match codec.kind() {
        Kind::Int => Value::Big(id),
        Kind::Uuid => Value::Uuid(Uuid::from_u128(id)),
    }
}
