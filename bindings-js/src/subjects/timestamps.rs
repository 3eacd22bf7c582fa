//! `toDate`, `repairTimestamp` and `timeFits`.

use crate::{call::Function, results::fits_a_date};
use snowmint_bindings::{Value, timestamps};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "toDate" => |call| match timestamps::from_count(&call.at(0), &call.at(1))? {
            time if fits_a_date(time) => call.give(Value::Time(time)),
            time => Err(time.beyond("the range of a Date")),
        },
        "repairTimestamp" => |call| call.give(timestamps::repair(&call.at(0))?),
        "timeFits" => |call| call.give(timestamps::fits(&call.at(0))?),
        _ => return None,
    })
}
