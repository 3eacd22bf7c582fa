//! `decode_many` and `Layout.decode_many`.

mod arrow;
mod cells;
mod chunk;
mod column;
mod ids;

pub use column::Column;

use crate::convert::{Result, input, optional, owned_input, unguarded_input};
use crate::exiting::guard_thread;
use cells::Cells;
use chunk::Chunk;
use ids::Ids;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyDict, PyString};
use snowmint_bindings::columns::{Rows, configure, format};
use snowmint_bindings::{Input, MAX_ENTRIES, MAX_LENGTH};
use snowmint_core::snowflake::columns::{Decoder, Plan, out_of_memory};
use std::sync::Arc;

/// Decodes a whole column of UUIDs, ObjectIds or ULIDs into a dict with the column `unix_ms`.
#[pyfunction]
#[pyo3(signature = (ids, kind, columns = None, errors = None), text_signature = "(ids, kind, columns=None, errors='raise')")]
pub fn decode_many<'py>(
    ids: &Bound<'py, PyAny>,
    kind: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
    errors: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    decode(format(&input(kind)?)?.plan("unix_ms"), ids, columns, errors, None)
}

/// A dict of name to [`Column`].
pub fn decode<'py, K: Rows>(
    mut plan: Plan<K>,
    ids: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
    errors: Option<&Bound<'py, PyAny>>,
    allow_rounded: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    guard_thread();
    let names = |columns: &Bound<'py, PyAny>| match columns.try_iter() {
        Ok(names) if !columns.is_instance_of::<PyString>() => {
            names.take(MAX_ENTRIES + 1).map(|name| owned_input(&name?)).collect()
        }
        _ => owned_input(columns).map(|name| vec![name]),
    };
    if columns.is_some() {
        plan.offer_time();
    }
    configure(&mut plan, columns.map(names).transpose()?.as_deref(), &optional(errors)?, &optional(allow_rounded)?)?;
    plan.float_advice = "; in pandas, where one empty cell turns a column into float64, read it with dtype=\"Int64\"";
    // Without a GIL, this keeps other threads from changing a list while it is read.
    with_critical_section(ids, || fill_columns(&plan, ids))
        .map_err(|failure| if failure.is_memory_error(ids.py()) { out_of_memory().into() } else { failure })
}

fn fill_columns<'py, K: Rows>(plan: &Plan<K>, ids: &Bound<'py, PyAny>) -> Result<Bound<'py, PyDict>> {
    let py = ids.py();
    let ids = Ids::from_argument(ids, plan.kind.binary_size())?;
    let (chunks, objects) = match &ids {
        Ids::Buffer(buffer) => (Vec::from_iter(Chunk::of_buffer(buffer)), 0),
        Ids::Arrow(imported) => (imported.chunks()?.unwrap_or_default(), 0),
        Ids::OtherFloats(rows) => (vec![Chunk::of_other_floats(*rows)], 0),
        Ids::Objects(list) => (Vec::new(), list.len()),
    };
    chunks.iter().try_for_each(|chunk| chunk.check_type(plan))?;
    let rows = objects + chunks.iter().map(|chunk| chunk.length).sum::<usize>();
    let mut outputs = plan.columns().iter().map(|_| Cells::zeroed(rows)).collect::<PyResult<Vec<_>>>()?;
    let mut decoder = Decoder::new(plan, outputs.iter_mut().map(Cells::as_mut_slice).collect(), rows);
    if let Ids::Objects(list) = &ids {
        decoder.push_each(objects, |plan, index, row| check_object(plan, row, &list.get_item(index)?))?;
    } else {
        py.detach(|| chunks.iter().try_for_each(|chunk| chunk.decode(&mut decoder)))?;
    }

    let (validity, result) = (Arc::new(decoder.finish()), PyDict::new(py));
    for ((name, _), cells) in plan.columns().iter().zip(outputs) {
        result.set_item(name, Column::new(name, cells, validity.clone()))?;
    }
    Ok(result)
}

#[inline(always)]
fn check_object<K: Rows>(plan: &Plan<K>, row: usize, value: &Bound<'_, PyAny>) -> Result<Option<u64>> {
    let takes_numbers = plan.kind.binary_size().is_none();
    Ok(match unguarded_input(value)? {
        Input::Other(_) if value.get_type().name()? == "NAType" => None,
        // These are no subclass of float, and a narrow one has lost bits of the time too.
        Input::Other(_) if is_numpy_float(value) => match value.extract::<f64>()? {
            float if takes_numbers && !float.is_nan() => {
                let what =
                    format_args!("the ID at index {row}, {value}, is a floating-point number of other than 64 bits");
                return Err(plan.refuse_floats(&what).into());
            }
            float => plan.check_rounded(row, float)?,
        },
        // This is how SQL drivers hand over NUMERIC(20).
        Input::Other(_) if takes_numbers && value.get_type().name()? == "Decimal" => {
            match value.call_method0("__sizeof__")?.extract::<usize>()? {
                ..=MAX_LENGTH => plan.check(row, plan.kind.read_text(value.to_string().as_bytes()))?,
                _ => K::check_row(plan, row, &Input::too_long())?,
            }
        }
        Input::Bytes(bytes) => plan.check(row, plan.kind.read_bytes(&bytes))?,
        id => K::check_row(plan, row, &id)?,
    })
}

fn is_numpy_float(value: &Bound<'_, PyAny>) -> bool {
    let kind = value.getattr("is_integer").and_then(|_| value.getattr("dtype")?.getattr("kind"));
    kind.and_then(|kind| kind.eq("f")).unwrap_or(false)
}
