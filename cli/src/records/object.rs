//! Finds the ID in a record. Values stay as their text, so no number ever passes through a float.

use crate::failure::{Failure, Outcome};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use snowmint_core::{Quoted, error};
use std::{borrow::Cow, fmt};

/// How MongoDB's Extended JSON wraps the types that can hold an ID whole.
const WRAPPERS: [&str; 5] = ["$oid", "$numberLong", "$numberInt", "$numberDecimal", "$uuid"];

/// Keys, and their values as JSON. Unlike a map, it keeps a key that comes twice.
pub struct Object<'a>(pub Vec<(Cow<'a, str>, &'a str)>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        json.starts_with('{').then(|| serde_json::Deserializer::from_str(json).deserialize_map(Members).ok())?
    }

    /// The value at `keys`, as JSON. The keys `a` and `b` find `b` inside `a`, or failing that a key named `a.b`.
    pub fn find(&self, keys: &[String]) -> Outcome<Option<&'a str>> {
        for count in 1..=keys.len() {
            if let Some(value) = self.get(&keys[..count].join("."))?
                && let Some(found) = descend(value, &keys[count..])?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn get(&self, key: &str) -> Outcome<Option<&'a str>> {
        let mut values = self.0.iter().filter(|(name, _)| name == key).map(|(_, value)| *value);
        let first = values.next();
        if values.any(|value| Some(value) != first) {
            let key = Quoted(key);
            return Err(Failure::input(format!("the key {key} comes twice, with different values: remove one")));
        }
        Ok(first)
    }
}

fn descend<'a>(json: &'a str, keys: &[String]) -> Outcome<Option<&'a str>> {
    let Some((key, rest)) = keys.split_first() else { return Ok(Some(json)) };
    if !json.starts_with('[') {
        return Object::parse(json).map_or(Ok(None), |object| object.find(keys));
    }
    let index: usize = key.parse().map_err(|_| {
        let fix = "put [] after the array's key for every item, or [0] for the first";
        Failure::input(format!("--path looks for {} in an array: {fix}", Quoted(key)))
    })?;
    let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    items.get(index).map_or(Ok(None), |item| descend(item.get(), rest))
}

/// The text of the ID that a value holds.
pub fn id_in(json: &str) -> Outcome<Cow<'_, str>> {
    let json = match Object::parse(json).as_ref().map(|object| &object.0[..]) {
        Some([(key, value)]) if WRAPPERS.contains(&&**key) => *value,
        Some([(key, _)]) if key == "$numberDouble" => {
            let fix = "export it again from the source, as a string or a 64-bit integer";
            return Err(error!(UnsafeNumber, "{} is a float, which rounds an ID: {fix}", Quoted(json)).into());
        }
        // The core reads this one whole, as it does in a CSV cell.
        Some(members) if members.iter().any(|(key, _)| key == "$binary") => return Ok(json.into()),
        _ => json,
    };
    if json.starts_with(['{', '[', 't', 'f']) {
        let fix = "make --path lead to a string or an integer, with [] after the key of an array";
        return Err(error!(InvalidId, "{} is not an ID: {fix}", Quoted(json)).into());
    }
    Ok(unquoted(json))
}

/// A string's content. Any other value stays as it is, and so does a string with half of a surrogate pair.
pub fn unquoted(json: &str) -> Cow<'_, str> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => plain.into(),
        Some(_) => serde_json::from_str::<String>(json).map_or(json.into(), Cow::Owned),
        None => json.into(),
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Object<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Object<'a>, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((unquoted(key.get()), value.get()));
        }
        Ok(Object(members))
    }
}
