//! ObjectIds as arguments, and what `decode_object_id` returns.

use crate::{Input, Value};
use snowmint_core::{ObjectId, Result};

/// Reads 24 hex digits or 12 bytes.
pub fn object_id(value: &Input) -> Result<ObjectId> {
    match value {
        Input::Text(text) => text.parse(),
        Input::Bytes(bytes) if let Ok(bytes) = (**bytes).try_into() => Ok(ObjectId::from_bytes(bytes)),
        other => Err(ObjectId::refuse(other)),
    }
}

/// What `decode_object_id` returns.
pub fn describe(id: ObjectId, legacy: bool) -> Value {
    let parts = id.fields(true).into_iter().map(|(name, value)| (name, legacy.then(|| Value::field(value)).into()));
    Value::map([("id", Value::Text(id.to_string()))].into_iter().chain(Value::when(Some(id.time()))).chain(parts))
}
