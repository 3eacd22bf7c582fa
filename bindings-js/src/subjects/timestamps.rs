//! `toDate`, `repairTimestamp` and `timeFits`.

use crate::Arguments;
use snowmint_bindings::{Value, timestamps};
use snowmint_core::Result;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "toUnixMs" => Value::Integer(timestamps::from_count(arguments.at(0), arguments.at(1))?.unix_ms()),
        "repairTimestamp" => timestamps::repair(arguments.at(0))?,
        "timeFits" => timestamps::fits(arguments.at(0))?,
        _ => return Ok(None),
    }))
}
