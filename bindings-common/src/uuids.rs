//! The arguments of the UUID functions.

use crate::{Input, formats};
use snowmint_core::formats::uuid::{AnyUuid, Node};
use snowmint_core::{Result, Uuid, error};

const NAMESPACES: [(&str, Uuid); 4] = [
    ("dns", Uuid::NAMESPACE_DNS),
    ("url", Uuid::NAMESPACE_URL),
    ("oid", Uuid::NAMESPACE_OID),
    ("x500", Uuid::NAMESPACE_X500),
];

/// Reads a UUID from text or from 16 bytes.
#[inline]
pub fn uuid(value: &Input) -> Result<Uuid> {
    formats::parse(value).map(|id: AnyUuid| id.0)
}

/// Reads the namespace of version 3 or 5: a UUID, or the name of a standard one.
#[inline]
pub fn namespace(value: &Input) -> Result<Uuid> {
    match NAMESPACES.iter().find(|(name, _)| value.text() == Some(name)) {
        Some((_, namespace)) => Ok(*namespace),
        None => uuid(value).map_err(|_| {
            error!(InvalidId, "the namespace is {value}, but must be a UUID or one of: dns, url, oid, x500")
        }),
    }
}

/// A name is hashed exactly as given, text as UTF-8.
#[inline]
pub fn name<'a>(value: &'a Input) -> Result<&'a [u8]> {
    match value {
        Input::Text(text) => Ok(text.as_bytes()),
        Input::Bytes(bytes) => Ok(bytes),
        _ => Err(error!(InvalidField, "the name is {value}, but must be text or bytes")),
    }
}

/// Reads the node of version 1, 2 or 6, if one is given.
pub fn node(value: &Input) -> Result<Option<Node>> {
    let number = match value {
        Input::Nothing => return Ok(None),
        Input::Bytes(bytes) if let Ok(node) = (**bytes).try_into() => return Ok(Some(node)),
        Input::Integer(_) => value.whole(),
        _ => value.text().filter(|text| text.len() <= 17).and_then(|text| {
            let mut digits = text.chars().filter(|c| !matches!(c, ':' | '-'));
            let is_whole = digits.clone().count() == 12;
            digits.try_fold(0, |node, digit| Some(node << 4 | u64::from(digit.to_digit(16)?))).filter(|_| is_whole)
        }),
    };
    match number.map(u64::to_be_bytes) {
        Some([0, 0, node @ ..]) => Ok(Some(node)),
        _ => Err(error!(InvalidField, "`node` is {value}, but must be a 48-bit integer, 6 bytes or 12 hex digits")),
    }
}

/// Reads the domain of version 2.
pub fn domain(value: &Input) -> Result<u8> {
    let named = ["person", "group", "org"].iter().position(|name| value.text() == Some(name));
    named.map(|domain| domain as u8).or_else(|| value.whole()?.try_into().ok()).ok_or_else(|| {
        error!(InvalidField, "the domain is {value}, but must be person, group, org or a number from 0 to 255")
    })
}

/// Reads the local ID of version 2.
pub fn local_id(value: &Input) -> Result<u32> {
    value
        .whole()
        .and_then(|id| id.try_into().ok())
        .ok_or_else(|| error!(InvalidField, "`local_id` is {value}, but must be a whole number from 0 to 4294967295"))
}

/// Reads the data of version 8.
pub fn data(value: &Input) -> Result<[u8; 16]> {
    let refuse = |_| error!(InvalidField, "the data is {value}, but must be 16 bytes or 32 hex digits");
    uuid(value).map(Uuid::into_bytes).map_err(refuse)
}

/// Whether it is text that a database's UUID column takes as it is: 36 characters, in either case.
#[inline]
pub fn is_uuid(value: &Input) -> bool {
    // Of the forms that are read, only one padded with spaces has that length too, and it has no hyphen there.
    matches!(value, Input::Text(text) if text.len() == 36 && text.as_bytes()[23] == b'-')
        && formats::read::<AnyUuid>(value).is_some()
}
