//! The one way from a result to JSON.

use crate::zone::Zone;
use serde::{Serialize, Serializer};
use snowmint_bindings::Value;

/// IDs become strings, since most JSON readers round large numbers, and times become RFC 3339 text in the zone.
pub struct Json<'a>(pub &'a Value, pub &'a Zone);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value, zone) = *self;
        match value {
            Value::Nothing => serializer.serialize_none(),
            Value::Flag(flag) => serializer.serialize_bool(*flag),
            Value::Integer(integer) => serializer.serialize_i64(*integer),
            Value::Float(float) => serializer.serialize_f64(*float),
            Value::Big(id) => serializer.collect_str(id),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Uuid(uuid) => serializer.collect_str(uuid),
            Value::Time(time) => serializer.collect_str(&zone.show(*time)),
            Value::List(items) => serializer.collect_seq(items.iter().map(|item| Json(item, zone))),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|(key, item)| (key, Json(item, zone)))),
        }
    }
}
