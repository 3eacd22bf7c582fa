//! `Layout.infer`.

use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use crate::inputs::{id_input, unguarded_input};
use crate::outputs::ResultClass;
use pyo3::prelude::*;
use snowmint_bindings::inference;
use snowmint_core::{error, snowflake::Inference};

/// How many rows are read from iterables that have no length, and so may have no end. Only 1,024 are kept.
const MAX_ROWS: usize = 10_000_000;

/// `_inference.py` turns the data libraries' values into plain ones, and completes the result.
pub fn infer<'py>(
    layout_class: Bound<'py, pyo3::types::PyType>,
    ids: &Bound<'py, PyAny>,
    times: &Bound<'py, PyAny>,
) -> Result<Bound<'py, PyAny>> {
    static INFERRED: ResultClass = ResultClass::new("Inferred");
    guard_thread();
    let (py, mut inference) = (ids.py(), Inference::default());
    let rows = py.import("snowmint._inference")?.call_method1("Rows", (ids, times))?;
    let limit = ids.len().unwrap_or(0).min(times.len().unwrap_or(0)).max(MAX_ROWS);
    for (index, row) in rows.try_iter()?.enumerate() {
        let row: Option<(Bound<'_, PyAny>, Bound<'_, PyAny>)> = row?.extract()?;
        let (id, time) = row.ok_or_else(inference::not_two_columns)?;
        if index == limit {
            return Err(error!(
                InvalidOption,
                "`ids` and `times` are over the limit of {MAX_ROWS} rows for iterators, and may have no end. Fewer rows \
                 do as well: pass itertools.islice(ids, 100_000), itertools.islice(times, 100_000)"
            )
            .into());
        }
        inference::push(&mut inference, index, &id_input(&id)?, &unguarded_input(&time)?)?;
    }
    Ok(rows.call_method1("completed", (INFERRED.of_map(py, inference::finish(&inference)?)?, layout_class))?)
}
