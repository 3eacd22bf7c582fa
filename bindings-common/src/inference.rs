//! `Layout.infer`.

use crate::{Input, Value};
use snowmint_core::identify::exported_time;
use snowmint_core::snowflake::Inference;
use snowmint_core::{Error, Result, error};

/// Takes the row at `index`, unless its ID or its time is null.
pub fn push(inference: &mut Inference, index: usize, id: &Input, time: &Input) -> Result<()> {
    let is_null = |value: &Input| *value == Input::Nothing || matches!(value, Input::Float(float, _) if float.is_nan());
    if !is_null(id) && !is_null(time) {
        let located = |cause: Error| Error::new(cause.code(), format_args!("at index {index}: {cause}"));
        let time = time.time().or_else(|cause| time.text().and_then(exported_time).ok_or(cause));
        inference.push(id.id().map_err(located)?, time.map_err(located)?);
    }
    Ok(())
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
