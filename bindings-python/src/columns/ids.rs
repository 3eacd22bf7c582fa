//! Finds how to read whatever was passed as a column.

use super::{arrow, chunk::Chunk};
use crate::errors::Result;
use crate::inputs::input;
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyList, PyMemoryView, PyString};
use snowmint_core::{IdKind, error};

/// IDs, in whatever holds their memory.
pub enum Ids<'py> {
    Buffer(PyUntypedBuffer),
    Arrow(arrow::Imported),
    List(Bound<'py, PyList>),
    Iterable(Bound<'py, PyAny>),
    /// This many floats of other than 64 bits, which would pass for 64-bit ones once they were objects.
    OtherFloats(usize),
}

impl<'py> Ids<'py> {
    pub fn from_argument(ids: &Bound<'py, PyAny>, kind: &IdKind) -> Result<Self> {
        let py = ids.py();
        let refuse = |what: &str| Err(error!(InvalidId, "the IDs are {what}, but must be a list or one column").into());
        if let Ok(list) = ids.cast_exact::<PyList>() {
            return Ok(Self::List(list.clone()));
        }
        let is_byte_view = ids.is_instance_of::<PyMemoryView>() && ids.getattr("itemsize")?.eq(1)?;
        let is_bytes = ids.is_instance_of::<PyBytes>() || ids.is_instance_of::<PyByteArray>() || is_byte_view;
        if ids.is_instance_of::<PyString>() || is_bytes {
            return refuse("a single string");
        }
        if ids.is_instance_of::<PyDict>() || ids.getattr("ndim").is_ok_and(|ndim| ndim.ne(1).unwrap_or(true)) {
            return refuse("a table, or have other than one dimension");
        }
        let dtype = ids.getattr("dtype").map(|dtype| dtype.to_string()).unwrap_or_default();
        if dtype.starts_with("timedelta64") {
            return Err(
                error!(InvalidId, "the IDs have the type {dtype}, so they are durations: check the column").into()
            );
        }
        if kind.is_integer() && has_other_floats(ids).unwrap_or(false) {
            return Ok(Self::OtherFloats(ids.len()?));
        }
        // A masked array's buffer shows the values under the mask.
        let is_masked = ids.hasattr("recordmask")?;
        // polars would export the addresses of its objects, and pandas would turn one kind of number into another.
        if dtype.eq_ignore_ascii_case("object") && !is_masked {
            return Ok(Self::Iterable(ids.clone()));
        }
        // pandas would export NumPy's bytes only up to their first zero.
        if dtype.starts_with("|S") && ids.hasattr("to_numpy")? {
            return Self::from_argument(&ids.call_method0("to_numpy")?, kind);
        }
        match arrow::Imported::export(ids) {
            Ok(Some(exported)) => {
                let imported = arrow::Imported::new(ids, exported.bind(py))?;
                if imported.chunks()?.is_some() {
                    return Ok(Self::Arrow(imported));
                }
                // Iterating pyarrow's arrays gives its own scalars.
                if ids.hasattr("to_pylist")? {
                    return Self::from_argument(&ids.call_method0("to_pylist")?, kind);
                }
            }
            Err(failure) if !failure.is_instance_of::<PyException>(py) => return Err(failure.into()),
            // pandas can't export without pyarrow. Its values can still be read.
            _ => {}
        }
        match PyUntypedBuffer::get(ids) {
            Ok(buffer) if !is_masked && Chunk::of_buffer(&buffer).is_some() => Ok(Self::Buffer(buffer)),
            _ if ids.try_iter().is_err() => refuse(&input(ids)?.to_string()),
            _ if is_masked => Ok(Self::Iterable(unmasked(ids, &dtype, kind.binary_size())?)),
            _ => Ok(Self::Iterable(ids.clone())),
        }
    }
}

/// Looks at a NumPy or pandas type, and inside a categorical or sparse one.
fn has_other_floats(ids: &Bound<'_, PyAny>) -> PyResult<bool> {
    let dtype = ids.getattr("dtype")?;
    let inner = dtype.getattr("categories").and_then(|categories| categories.getattr("dtype"));
    let dtype = inner.or_else(|_| dtype.getattr("subtype")).unwrap_or(dtype);
    Ok(dtype.getattr("kind")?.eq("f")? && dtype.getattr("itemsize")?.ne(8)?)
}

/// A masked array's values, with None for each that is masked. Binary IDs keep the zeros at their end only as raw bytes.
fn unmasked<'py>(ids: &Bound<'py, PyAny>, dtype: &str, binary_size: Option<usize>) -> PyResult<Bound<'py, PyAny>> {
    match binary_size {
        Some(size) if dtype == format!("|S{size}") => ids.call_method1("view", (format!("V{size}"),))?,
        _ => ids.clone(),
    }
    .call_method0("tolist")
}
