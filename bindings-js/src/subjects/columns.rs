//! `Layout.decodeMany`.

use crate::{Arguments, named};
use snowmint_bindings::columns::{Rows, configure};
use snowmint_bindings::{Input, Value, layouts};
use snowmint_core::snowflake::columns::{Plan, out_of_memory};
use snowmint_core::snowflake::rounding::Head;
use snowmint_core::{Layout, Quoted, Result, error};

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    let layout = || layouts::layout(arguments.at(0));
    Ok(Some(match name {
        "notAColumn" => {
            return Err(error!(
                InvalidId,
                "the IDs are {}, but must be an array or a 64-bit typed array",
                arguments.at(0)
            ));
        }
        "outOfMemory" => return Err(out_of_memory()),
        "plan" => plan(&layout()?, arguments)?,
        "checkRounding" => {
            let mut head = Head::default();
            arguments.rest(0).iter().for_each(|id| head.note(id.id().ok().as_slice()));
            head.check()?;
            Value::Nothing
        }
        "checkedRow" => {
            let (layout, row) = (layout()?, arguments.at(3).whole().unwrap_or(0) as usize);
            let mut plan = Plan::new(&layout, "unixMs");
            configure(&mut plan, None, arguments.at(1), arguments.at(2))?;
            Rows::check_row(&plan, row, arguments.at(4))?.map(|id| Value::Big(id.into())).into()
        }
        _ => return Ok(None),
    }))
}

/// Checks `decodeMany`'s options. After the spec come a count, that many column names, and the options.
fn plan(layout: &Layout, arguments: Arguments) -> Result<Value> {
    let count = arguments.at(1).whole().unwrap_or(0) as usize;
    let (names, options) = arguments.rest(2).split_at_checked(count).unwrap_or_default();
    let (options, mut chosen, mut errors, mut rounded) = (named(options), None, &Input::Nothing, &Input::Nothing);
    for (name, value) in &options {
        match name.as_str() {
            "columns" => chosen = (!matches!(value, Input::Nothing)).then_some(names),
            "errors" => errors = value,
            "allowRounded" => rounded = value,
            _ => {
                return Err(error!(
                    InvalidOption,
                    "{} is not an option; those are `columns`, `errors` and `allow_rounded`",
                    Quoted(name)
                ));
            }
        }
    }
    let mut plan = Plan::new(layout, "unixMs");
    configure(&mut plan, chosen, errors, rounded)?;
    let columns =
        plan.columns().iter().map(|(name, index)| Value::list([(*name).into(), Value::Integer(*index as i64)]));
    Ok(Value::map([
        ("columns", Value::list(columns)),
        ("errors", if plan.forgiving { "null" } else { "raise" }.into()),
        ("rounded", Value::Flag(plan.rounded)),
    ]))
}
