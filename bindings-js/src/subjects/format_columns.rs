//! The `decodeMany` of UUIDs, ObjectIds and ULIDs.

use crate::Arguments;
use snowmint_bindings::columns::{Rows, configure, format};
use snowmint_bindings::{Input, Value};
use snowmint_core::snowflake::columns::out_of_memory;
use snowmint_core::{Result, Time, error};

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "notAnArray" => return Err(error!(InvalidId, "the IDs are {}, but must be an array", arguments.at(0))),
        // A wasm module may have this subject without the one for layouts.
        "outOfMemory" => return Err(out_of_memory()),
        "formatPlan" => plan(arguments)?,
        "formatTimes" => times(arguments)?,
        _ => return Ok(None),
    }))
}

/// Checks the options. After the format come a count, that many column names, and the options.
fn plan(arguments: Arguments) -> Result<Value> {
    let mut plan = format(arguments.at(0))?.plan("unixMs");
    let count = arguments.at(1).whole().unwrap_or(0) as usize;
    let [columns, errors] = arguments.options(2 + count, ["columns", "errors"])?;
    let names = arguments.rest(2).get(..count).filter(|_| *columns != Input::Nothing);
    configure(&mut plan, names, errors, &Input::Nothing)?;
    Ok(Value::map([
        ("columns", Value::list(plan.columns().iter().map(|(name, _)| *name))),
        ("errors", if plan.forgiving { "null" } else { "raise" }.into()),
    ]))
}

/// The times of some rows. After the format come `errors`, the first row's index, and the IDs.
fn times(arguments: Arguments) -> Result<Value> {
    let mut plan = format(arguments.at(0))?.plan("unixMs");
    configure(&mut plan, None, arguments.at(1), &Input::Nothing)?;
    let rows = arguments.rest(3).iter().zip(arguments.at(2).whole().unwrap_or(0) as usize..);
    let unix_ms = |us: u64| Value::Integer(Time::from_unix_us(us.cast_signed()).unix_ms());
    let times = rows.map(|(id, row)| Ok(Rows::check_row(&plan, row, id)?.map(unix_ms).into()));
    times.collect::<Result<_>>().map(Value::List)
}
