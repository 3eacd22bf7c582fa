//! `Layout.infer`.

use crate::convert::{Result, result, unguarded_input};
use crate::exiting::guard_thread;
use pyo3::prelude::*;
use snowmint_bindings::inference;
use snowmint_core::snowflake::Inference;

/// `_inference.py` turns the data libraries' values into plain ones, and completes the result.
pub fn infer<'py>(ids: &Bound<'py, PyAny>, times: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    guard_thread();
    let (py, mut inference) = (ids.py(), Inference::default());
    let rows = py.import("snowmint._inference")?.call_method1("Rows", (ids, times))?;
    for (index, row) in rows.try_iter()?.enumerate() {
        let row: Option<(Bound<'_, PyAny>, Bound<'_, PyAny>)> = row?.extract()?;
        let (id, time) = row.ok_or_else(inference::not_two_columns)?;
        inference::push(&mut inference, index, &unguarded_input(&id)?, &unguarded_input(&time)?)?;
    }
    Ok(rows.call_method1("completed", (result(py, "Inferred", inference::finish(&inference)?)?,))?)
}
