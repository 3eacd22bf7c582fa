//! `identify`, and what the inspector asks of the table of kinds.

use crate::call::Function;
use snowmint_bindings::{Value, columns, identify};
use snowmint_core::identify::{Reading, anatomy, title};
use snowmint_core::{IdKind, Time, kinds::TABLE};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "identify" => |call| {
            let readings = identify::readings(&call.at(0), call.at(1).time()?)?;
            call.give(Value::list(readings.iter().map(identify::describe)))
        },
        // These three are for the inspector.
        "inspect" => {
            |call| call.give(Value::list(identify::readings(&call.at(0), call.at(1).time()?)?.iter().map(inspect)))
        }
        "kindsWithBounds" => |call| {
            let kinds = TABLE.iter().filter(|row| (row.bounds)(Time::UNIX_EPOCH..Time::UNIX_EPOCH, None).is_ok());
            call.give(Value::list(kinds.map(|row| Value::list([row.name, row.title]))))
        },
        "kindBounds" => |call| {
            let IdKind::Fixed(row) = columns::kind(&call.at(0))? else { return Ok(()) };
            let ids = (row.bounds)(call.at(1).time()?..call.at(2).time()?, None)?;
            call.give(Value::list([Value::Text(ids.start), Value::Text(ids.end)]))
        },
        _ => return None,
    })
}

/// A reading, its title, and unless it is a Snowflake ID or a time, its bytes and the widths of its fields.
fn inspect(reading: &Reading) -> Value {
    let anatomy = anatomy(reading).map(|(bytes, widths)| {
        let widths = widths.into_iter().map(|(name, bits)| Value::list([name.into(), Value::field(bits)]));
        Value::list([Value::list(bytes.into_iter().map(Value::field)), Value::list(widths)])
    });
    Value::list([identify::describe(reading), Value::Text(title(reading)), anatomy.into()])
}
