//! `identify`.

use crate::call::Function;
use snowmint_bindings::{Value, identify};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "identify" => |call| {
            let readings = identify::readings(&call.at(0), call.at(1).time()?)?;
            call.give(Value::list(readings.iter().map(identify::describe)))
        },
        _ => return None,
    })
}
