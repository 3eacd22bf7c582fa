//! `identify`.

use crate::Arguments;
use snowmint_bindings::{Value, identify};
use snowmint_core::Result;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "identify" => {
            Value::list(identify::readings(arguments.at(0), arguments.at(1).time()?)?.iter().map(identify::describe))
        }
        _ => return Ok(None),
    }))
}
