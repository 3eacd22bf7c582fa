//! `Layout.infer`.

use crate::{Input, Value};
use snowmint_core::snowflake::Inference;
use snowmint_core::time::written::Written;
use snowmint_core::{Error, Result, Time, error};

/// Takes the row at `index`, unless its ID or its time is null.
pub fn push(inference: &mut Inference, index: usize, id: &Input, time: &Input) -> Result<()> {
    let is_null = |value: &Input| *value == Input::Nothing || matches!(value, Input::Float(float, _) if float.is_nan());
    if !is_null(id) && !is_null(time) {
        let located = |cause: Error| Error::new(cause.code(), format_args!("at index {index}: {cause}"));
        inference.push(id.id().map_err(located)?, stamp(time).map_err(located)?);
    }
    Ok(())
}

/// Reads a time, which may also be text as an export writes it.
fn stamp(time: &Input) -> Result<Time> {
    time.time().or_else(|cause| {
        let Some(dates @ ([Some(_), _] | [_, Some(_)])) = time.text().map(Written::read) else { return Err(cause) };
        let cause = match Written::unambiguous(dates) {
            Some(date) if date.has_offset || !date.has_clock => return Ok(date.time),
            Some(_) => "has no UTC offset, so it could be in any time zone: add Z or one like +08:00",
            None => "could have the day or the month first: write the year first, as in 2026-01-31",
        };
        Err(error!(InvalidTime, "{time} {cause}"))
    })
}

/// The error for arguments that are not two columns of one length.
pub fn not_two_columns() -> Error {
    error!(InvalidOption, "`ids` and `times` must be two lists or columns of the same length")
}

/// The result, with the layout as its spec.
pub fn finish(inference: &Inference) -> Result<Value> {
    let inferred = inference.finish()?;
    Ok(Value::map([
        ("layout", Value::Text(inferred.layout.to_string())),
        ("preset", inferred.preset.into()),
        ("error_ms", Value::field(inferred.error_ms)),
        ("rows", Value::field(inferred.rows)),
        ("old_keys", Value::field(inferred.old_keys)),
        ("share_fit", Value::Float(inferred.share_fit)),
        ("notes", Value::list(inferred.notes.iter().map(String::as_str))),
    ]))
}
