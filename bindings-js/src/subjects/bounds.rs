//! The IDs that a range of time holds.

use crate::call::Function;
use snowmint_core::{ObjectId, Ulid, Value, formats::uuid};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "uuid7Bounds" => |call| {
            let ids = uuid::v7_bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::List(vec![Value::Uuid(ids.start), Value::Uuid(ids.end)]))
        },
        "ulidBounds" => |call| {
            let ids = Ulid::bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::list([ids.start, ids.end].map(|id| Value::Text(id.to_string()))))
        },
        "objectIdBounds" => |call| {
            let ids = ObjectId::bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::list([ids.start, ids.end].map(|id| Value::Text(id.to_string()))))
        },
        _ => return None,
    })
}
