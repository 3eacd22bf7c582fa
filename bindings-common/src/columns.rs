//! The options and the rows of `decode_many`.

use crate::{Input, MAX_ENTRIES};
use snowmint_core::columns::Plan;
use snowmint_core::{Error, IdKind, Result, error};

/// Applies a caller's options to a new plan. A caller need read only one name more than [`MAX_ENTRIES`].
pub fn configure(plan: &mut Plan, names: Option<&[Input]>, [errors, allow_rounded, signed]: [&Input; 3]) -> Result<()> {
    let mut texts = Vec::new();
    for name in names.unwrap_or_default().iter().take(MAX_ENTRIES) {
        texts.push(name.text().ok_or_else(|| plan.refuse_column(name))?);
    }
    plan.select(names.and(Some(&texts)), allow_rounded.flag("allow_rounded")?)?;
    if names.is_some_and(|names| names.len() > MAX_ENTRIES) {
        return Err(error!(InvalidField, "`columns` is over the limit of {MAX_ENTRIES} names"));
    }
    plan.forgiving = *errors != Input::Nothing && errors.choice("errors", &[("raise", false), ("null", true)])?;
    plan.signed = signed.flag("signed")?;
    if plan.signed && !plan.kind.is_integer() {
        return Err(error!(InvalidOption, "`signed` is only for Snowflake IDs: drop it"));
    }
    plan.advice = ". With `errors` \"null\", such rows are nulls instead";
    Ok(())
}

/// Finds a kind of ID by its name, or a layout by its spec.
pub fn kind(name: &Input) -> Result<IdKind> {
    let text =
        name.text().ok_or_else(|| error!(InvalidOption, "`kind` is {name}, but must be a name, such as uuid"))?;
    text.parse().map_err(|cause: Error| error!(InvalidOption, "`kind` can't be used: {cause}"))
}

/// The word of one row, or `None` for a null, whether given or forgiven.
#[inline]
pub fn check_row(plan: &Plan, row: usize, id: &Input) -> Result<Option<u64>> {
    match id {
        Input::Text(text) => plan.check_cell(row, text.as_bytes(), false),
        Input::Bytes(bytes) => plan.check_cell(row, bytes, true),
        _ => check_number(plan, row, id),
    }
}

/// As [`check_row`], for a row that can only be a number or its digits. That takes far less code.
#[inline]
pub fn check_number(plan: &Plan, row: usize, id: &Input) -> Result<Option<u64>> {
    let word = match (id, &plan.kind) {
        (Input::Nothing, _) => Ok(None),
        (Input::Float(value, _), _) if plan.rounded || value.is_nan() => return plan.check_rounded(row, *value),
        (_, IdKind::Fixed(format)) => Err((format.refuse)(id)),
        // This is never forgiven, since its neighbours that look whole have been rounded too.
        (Input::Float(..), _) => {
            return Err(plan.refuse_floats(&format_args!("the ID at index {row}, {id}, is a floating-point number")));
        }
        (Input::Text(text), IdKind::Snowflake(layout)) => plan.read_number(layout, text),
        (Input::Integer(integer), IdKind::Snowflake(layout)) if let Ok(id @ ..0) = i64::try_from(*integer) => {
            plan.read_negative(layout, id)
        }
        (_, IdKind::Snowflake(layout)) => id.id().and_then(|id| layout.time_of(id).map(|_| Some(id))),
    };
    plan.check(row, word)
}
