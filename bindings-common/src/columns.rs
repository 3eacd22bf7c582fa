//! The options and the rows of `decode_many`.

use crate::{Input, MAX_ENTRIES};
use snowmint_core::snowflake::columns::{Plan, floats};
use snowmint_core::{Layout, Result, error};

/// With no `names`, every column. A caller need read only one name more than [`MAX_ENTRIES`]. `time_name` is `unix_ms`
/// as the caller's language spells it.
pub fn plan<'a>(layout: &'a Layout, time_name: &'a str, names: Option<&[Input]>, errors: &Input) -> Result<Plan<'a>> {
    let mut plan = Plan::new(layout, time_name);
    if let Some(names) = names {
        let texts = names.iter().take(MAX_ENTRIES).map(|name| name.text().ok_or_else(|| plan.refuse_column(name)));
        plan.select(&texts.collect::<Result<Vec<_>>>()?)?;
        if names.len() > MAX_ENTRIES {
            return Err(error!(InvalidField, "`columns` is over the limit of {MAX_ENTRIES} names"));
        }
    }
    plan.forgiving = *errors != Input::Nothing && errors.choice("errors", &[("raise", false), ("null", true)])?;
    plan.advice = ". With `errors` \"null\", such rows are nulls instead";
    Ok(plan)
}

/// Checks one row: `None` for a null, whether given or forgiven. A float is never forgiven, since its neighbours that
/// look whole have been rounded too.
#[inline(always)]
pub fn check_row(plan: &Plan, row: usize, id: &Input) -> Result<Option<u64>> {
    match id {
        Input::Nothing => Ok(None),
        // This is how pandas marks a missing string.
        Input::Float(value, _) if value.is_nan() => Ok(None),
        Input::Float(..) => Err(floats(&format_args!("the ID at index {row}, {id}, is a floating-point number"))),
        _ => plan.check(row, id.id()),
    }
}
