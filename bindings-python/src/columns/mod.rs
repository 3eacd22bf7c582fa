//! `decode_many` and `Layout.decode_many`.

mod arrow;
mod cells;
mod chunk;
mod column;
mod ids;
mod limits;
mod objects;
mod volatile;

pub use column::Column;

use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use crate::inputs::{input, optional, owned_input};
use cells::Cells;
use chunk::Chunk;
use ids::Ids;
use objects::{Words, check_object};
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyDict, PyString};
use snowmint_bindings::MAX_ENTRIES;
use snowmint_bindings::columns::{self, configure};
use snowmint_core::IdKind;
use snowmint_core::columns::{Decoder, Plan, out_of_memory};
use snowmint_core::snowflake::rounding::Head;
use std::sync::Arc;

/// Decodes a whole column of IDs of any kind into a dict of columns: `unix_ms`, and a layout's fields.
#[pyfunction]
#[pyo3(
    signature = (ids, kind, columns = None, errors = None, *, allow_rounded = None, signed = None),
    text_signature = "(ids, kind, columns=None, errors='raise', *, allow_rounded=False, signed=False)"
)]
pub fn decode_many<'py>(
    ids: &Bound<'py, PyAny>,
    kind: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
    errors: Option<&Bound<'py, PyAny>>,
    allow_rounded: Option<&Bound<'py, PyAny>>,
    signed: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    decode(columns::kind(&input(kind)?)?, ids, columns, errors, allow_rounded, signed)
}

/// A dict of name to [`Column`].
pub fn decode<'py>(
    kind: IdKind,
    ids: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
    errors: Option<&Bound<'py, PyAny>>,
    allow_rounded: Option<&Bound<'py, PyAny>>,
    signed: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    guard_thread();
    let mut plan = Plan::new(kind, "unix_ms");
    let names = |columns: &Bound<'py, PyAny>| match columns.try_iter() {
        Ok(names) if !columns.is_instance_of::<PyString>() => {
            names.take(MAX_ENTRIES + 1).map(|name| owned_input(&name?)).collect()
        }
        _ => owned_input(columns).map(|name| vec![name]),
    };
    if columns.is_some() {
        plan.offer_time();
    }
    let allow_rounded = optional(allow_rounded)?;
    configure(
        &mut plan,
        columns.map(names).transpose()?.as_deref(),
        [&optional(errors)?, &allow_rounded, &optional(signed)?],
    )?;
    let checks_rounding = plan.kind.is_integer() && !allow_rounded.flag("allow_rounded")?;
    plan.float_advice = "; in pandas, where one empty cell turns a column into float64, read it with dtype=\"Int64\"";
    // Without a GIL, this keeps other threads from changing a list while it is read.
    with_critical_section(ids, || fill_columns(&plan, ids, checks_rounding))
        .map_err(|failure| if failure.is_memory_error(ids.py()) { out_of_memory().into() } else { failure })
}

fn fill_columns<'py>(plan: &Plan, ids: &Bound<'py, PyAny>, checks_rounding: bool) -> Result<Bound<'py, PyDict>> {
    let py = ids.py();
    let ids = Ids::from_argument(ids, &plan.kind)?;
    let (mut chunks, mut words) = (Vec::new(), Words::default());
    match &ids {
        Ids::Buffer(buffer) => chunks.extend(Chunk::of_buffer(buffer)),
        Ids::Arrow(imported) => chunks = imported.chunks()?.unwrap_or_default(),
        Ids::OtherFloats(rows) => chunks.push(Chunk::of_other_floats(*rows)),
        Ids::Iterable(iterable) => words = Words::read(plan, iterable)?,
        Ids::List(_) => {}
    }
    chunks.iter().try_for_each(|chunk| chunk.check_type(plan))?;
    let rows = match &ids {
        Ids::List(list) => list.len(),
        Ids::Iterable(_) => words.len(),
        _ => chunks.iter().map(|chunk| chunk.length).sum(),
    };
    let mut outputs = plan.columns().iter().map(|_| Cells::zeroed(rows)).collect::<PyResult<Vec<_>>>()?;
    let mut decoder = Decoder::new(plan, outputs.iter_mut().map(Cells::as_mut_slice).collect(), rows);
    let mut head = Head::default();
    let mut noted = |word: Option<u64>| -> Result<_> {
        head.note(word.as_slice());
        Ok(word)
    };
    match &ids {
        Ids::List(list) => {
            decoder.push_each(rows, |plan, index, row| noted(check_object(plan, row, &list.get_item(index)?)?))?;
        }
        Ids::Iterable(_) => decoder.push_each(rows, |_, index, _| noted(words.get(index)))?,
        _ => py.detach(|| chunks.iter().try_for_each(|chunk| chunk.decode(&mut decoder, &mut head)))?,
    }
    plan.finish()?;
    if checks_rounding {
        head.check(plan.signed)?;
    }

    let (validity, result) = (Arc::new(decoder.finish()), PyDict::new(py));
    for (column, cells) in plan.columns().iter().zip(outputs) {
        result.set_item(&column.name, Column::new(&column.name, cells, validity.clone()))?;
    }
    Ok(result)
}
