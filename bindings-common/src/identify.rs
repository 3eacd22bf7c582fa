//! `identify`, on a value of any type.

use crate::{Input, Value, uuids};
use snowmint_core::formats::uuid;
use snowmint_core::identify::{Kind, Reading, identify};
use snowmint_core::{Result, Time, Unit};

/// The readings of `value`, best first.
pub fn readings(value: &Input, now: Time) -> Result<Vec<Reading>> {
    match value {
        Input::Text(text) => identify(text, now),
        Input::Float(number, shown) if number.is_finite() && number.trunc() != *number => identify(shown, now),
        // A Redis client gives text as bytes. No UUID of RFC 9562 is all ASCII.
        Input::Bytes(bytes) if bytes.iter().all(u8::is_ascii_graphic) => identify(&String::from_utf8_lossy(bytes), now),
        Input::Bytes(_) => identify(&uuid::text(uuids::uuid(value)?), now),
        // A signed column gives an ID that overflowed it as a negative number. Any other is refused below.
        Input::Integer(integer @ ..0)
            if let Ok(readings) = identify(&integer.to_string(), now)
                && !readings.is_empty() =>
        {
            Ok(readings)
        }
        _ => identify(&value.id()?.to_string(), now),
    }
}

/// One of the items that `identify` returns.
pub fn describe(reading: &Reading) -> Value {
    let layout = if let Kind::Snowflake(name) = reading.kind { Some(name) } else { None };
    let unit = if let Kind::Timestamp(unit) = reading.kind { unit.map(Unit::as_str) } else { None };
    let [unix_ms, time] = Value::when(reading.time);
    Value::map([
        ("kind", reading.kind.as_str().into()),
        ("layout", layout.into()),
        ("unit", unit.into()),
        ("id", reading.id.as_str().into()),
        unix_ms,
        time,
        ("fields", Value::map(reading.fields.iter().map(|(name, value)| (name.as_str(), Value::field(*value))))),
        ("confidence", reading.confidence.as_str().into()),
        ("note", reading.note.as_str().into()),
    ])
}
