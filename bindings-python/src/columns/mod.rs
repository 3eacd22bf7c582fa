//! `Layout.decode_many`.

mod arrow;
mod cells;
mod chunk;
mod column;

pub use column::Column;

use crate::convert::{Result, input, optional, owned_input, unguarded_input};
use crate::exiting::guard_thread;
use cells::Cells;
use chunk::Chunk;
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::{PyException, PyOverflowError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyMemoryView, PyString};
use snowmint_bindings::columns::{check_row, plan};
use snowmint_bindings::{Input, MAX_ENTRIES, MAX_LENGTH};
use snowmint_core::snowflake::columns::{Decoder, Plan, out_of_memory};
use snowmint_core::{Layout, error};
use std::sync::Arc;

/// IDs, in whatever holds their memory.
enum Ids<'py> {
    Buffer(PyUntypedBuffer),
    Arrow(arrow::Imported),
    Objects(Bound<'py, PyList>),
}

impl<'py> Ids<'py> {
    fn from_argument(ids: &Bound<'py, PyAny>) -> Result<Self> {
        let py = ids.py();
        let refuse = |what: &str| Err(error!(InvalidId, "the IDs are {what}, but must be a list or one column").into());
        if let Ok(list) = ids.cast_exact::<PyList>() {
            return Ok(Self::Objects(list.clone()));
        }
        let is_byte_view = ids.is_instance_of::<PyMemoryView>() && ids.getattr("itemsize")?.eq(1)?;
        let is_bytes = ids.is_instance_of::<PyBytes>() || ids.is_instance_of::<PyByteArray>() || is_byte_view;
        if ids.is_instance_of::<PyString>() || is_bytes {
            return refuse("a single string");
        }
        if ids.is_instance_of::<PyDict>() || ids.getattr("ndim").is_ok_and(|ndim| ndim.ne(1).unwrap_or(true)) {
            return refuse("a table, or have other than one dimension");
        }
        match arrow::Imported::export(ids) {
            Ok(Some(exported)) => {
                let imported = arrow::Imported::new(exported.bind(py))?;
                if imported.chunks()?.is_some() {
                    return Ok(Self::Arrow(imported));
                }
                // Iterating pyarrow's arrays gives its own scalars.
                if ids.hasattr("to_pylist")? {
                    return Self::from_argument(&ids.call_method0("to_pylist")?);
                }
            }
            Err(failure) if !failure.is_instance_of::<PyException>(py) => return Err(failure.into()),
            // pandas can't export without pyarrow, nor a column of mixed objects. Its values can still be read.
            _ => {}
        }
        // A masked array's buffer shows the values under the mask.
        let is_masked = ids.hasattr("recordmask")?;
        match PyUntypedBuffer::get(ids) {
            Ok(buffer) if !is_masked && Chunk::of_buffer(&buffer)?.is_some() => Ok(Self::Buffer(buffer)),
            _ if ids.try_iter().is_err() => refuse(&input(ids)?.to_string()),
            _ if is_masked => Ok(Self::Objects(list_of(&ids.call_method0("tolist")?)?)),
            _ => Ok(Self::Objects(list_of(ids)?)),
        }
    }
}

fn list_of<'py>(ids: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
    let py = ids.py();
    if ids.len().is_err_and(|failure| failure.is_instance_of::<PyOverflowError>(py)) {
        return Err(out_of_memory().into());
    }
    Ok(py.get_type::<PyList>().call1((ids,))?.cast_into().map_err(PyErr::from)?)
}

/// A dict of name to [`Column`].
pub fn decode_many<'py>(
    layout: &Layout,
    ids: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
    errors: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyDict>> {
    guard_thread();
    let names = |columns: &Bound<'py, PyAny>| match columns.try_iter() {
        Ok(names) if !columns.is_instance_of::<PyString>() => {
            names.take(MAX_ENTRIES + 1).map(|name| owned_input(&name?)).collect()
        }
        _ => owned_input(columns).map(|name| vec![name]),
    };
    let plan = plan(layout, "unix_ms", columns.map(names).transpose()?.as_deref(), &optional(errors)?)?;
    fill_columns(&plan, ids)
        .map_err(|failure| if failure.is_memory_error(ids.py()) { out_of_memory().into() } else { failure })
}

fn fill_columns<'py>(plan: &Plan, ids: &Bound<'py, PyAny>) -> Result<Bound<'py, PyDict>> {
    let py = ids.py();
    let ids = Ids::from_argument(ids)?;
    let (chunks, objects) = match &ids {
        Ids::Buffer(buffer) => (Vec::from_iter(Chunk::of_buffer(buffer)?), 0),
        Ids::Arrow(imported) => (imported.chunks()?.unwrap_or_default(), 0),
        Ids::Objects(list) => (Vec::new(), list.len()),
    };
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
        result.set_item(name, Column::new(cells, validity.clone()))?;
    }
    Ok(result)
}

#[inline(always)]
fn check_object(plan: &Plan, row: usize, value: &Bound<'_, PyAny>) -> Result<Option<u64>> {
    Ok(match unguarded_input(value)? {
        Input::Other(_) if value.get_type().name()? == "NAType" => None,
        // NumPy's narrower floats are no subclass of float.
        Input::Other(_) if value.hasattr("is_integer")? && value.hasattr("dtype")? => {
            check_row(plan, row, &Input::Float(value.extract()?, value.to_string()))?
        }
        // This is how SQL drivers hand over NUMERIC(20).
        Input::Other(_) if value.get_type().name()? == "Decimal" => {
            match value.call_method0("__sizeof__")?.extract::<usize>()? {
                ..=MAX_LENGTH => plan.check_text(row, value.to_string().as_bytes())?,
                _ => check_row(plan, row, &Input::too_long())?,
            }
        }
        Input::Bytes(text) => plan.check_text(row, &text)?,
        id => check_row(plan, row, &id)?,
    })
}
