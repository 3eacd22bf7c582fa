//! `Layout.sql` and `Layout.infer`.

use crate::Arguments;
use snowmint_bindings::{Value, inference, layouts, sql};
use snowmint_core::Result;
use snowmint_core::snowflake::Inference;
use std::cell::RefCell;

thread_local! {
    /// The rows of one `infer` arrive over several calls.
    static INFERENCE: RefCell<Inference> = RefCell::default();
}

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "sql" => {
            let (layout, part) = (layouts::layout(arguments.at(0))?, arguments.only_option(3, "part")?);
            Value::Text(sql::expression(&layout, arguments.at(1), arguments.at(2), part)?)
        }
        "inferRows" => {
            push_rows(arguments)?;
            Value::Nothing
        }
        "inferred" => inference::finish(&INFERENCE.take())?,
        "notTwoColumns" => return Err(inference::not_two_columns()),
        _ => return Ok(None),
    }))
}

/// After the first row's index come IDs and times in turn. Row 0 starts afresh, since the last `infer` may have failed.
fn push_rows(arguments: Arguments) -> Result<()> {
    let first = arguments.at(0).whole().unwrap_or(0) as usize;
    let mut rows = Some(INFERENCE.take()).filter(|_| first > 0).unwrap_or_default();
    for (row, index) in arguments.rest(1).chunks_exact(2).zip(first..) {
        inference::push(&mut rows, index, &row[0], &row[1])?;
    }
    INFERENCE.set(rows);
    Ok(())
}
