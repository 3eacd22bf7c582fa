//! The options and the rows of `decode_many`.

use crate::{Input, MAX_ENTRIES};
use snowmint_core::formats::IdFormat;
use snowmint_core::snowflake::columns::{IdKind, Plan};
use snowmint_core::{Layout, Result, error};

/// Applies a caller's options to a new plan. A caller need read only one name more than [`MAX_ENTRIES`].
pub fn configure<K: IdKind>(
    plan: &mut Plan<K>,
    names: Option<&[Input]>,
    errors: &Input,
    allow_rounded: &Input,
) -> Result<()> {
    let mut texts = Vec::new();
    for name in names.unwrap_or_default().iter().take(MAX_ENTRIES) {
        texts.push(name.text().ok_or_else(|| plan.refuse_column(name))?);
    }
    plan.select(names.and(Some(&texts)), allow_rounded.flag("allow_rounded")?)?;
    if names.is_some_and(|names| names.len() > MAX_ENTRIES) {
        return Err(error!(InvalidField, "`columns` is over the limit of {MAX_ENTRIES} names"));
    }
    plan.forgiving = *errors != Input::Nothing && errors.choice("errors", &[("raise", false), ("null", true)])?;
    plan.advice = ". With `errors` \"null\", such rows are nulls instead";
    Ok(())
}

/// Finds a format by name.
pub fn format(kind: &Input) -> Result<IdFormat> {
    kind.choice("kind", &IdFormat::ALL)
}

/// A kind of ID whose rows can be values of a dynamic language.
pub trait Rows: IdKind {
    /// Checks one row: `None` for a null, whether given or forgiven.
    fn check_row(plan: &Plan<Self>, row: usize, id: &Input) -> Result<Option<u64>>;
}

impl Rows for &Layout {
    #[inline(always)]
    fn check_row(plan: &Plan<Self>, row: usize, id: &Input) -> Result<Option<u64>> {
        match id {
            Input::Nothing => Ok(None),
            Input::Float(value, _) if plan.rounded || value.is_nan() => plan.check_rounded(row, *value),
            // This is never forgiven, since its neighbours that look whole have been rounded too.
            Input::Float(..) => {
                Err(plan.refuse_floats(&format_args!("the ID at index {row}, {id}, is a floating-point number")))
            }
            _ => plan.check(row, id.id().and_then(|id| plan.kind.time_of(id).map(|_| Some(id)))),
        }
    }
}

impl Rows for IdFormat {
    #[inline(always)]
    fn check_row(plan: &Plan<Self>, row: usize, id: &Input) -> Result<Option<u64>> {
        let word = match id {
            Input::Nothing => Ok(None),
            Input::Float(value, _) if value.is_nan() => Ok(None),
            Input::Text(text) => plan.kind.read_text(text.as_bytes()),
            Input::Bytes(bytes) => plan.kind.read_bytes(bytes),
            _ => Err(plan.kind.refuse(id)),
        };
        plan.check(row, word)
    }
}
