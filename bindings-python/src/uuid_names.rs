//! The names that UUID versions 3 and 5 hash.

use crate::errors::Result;
use crate::inputs::{byte_count, input};
use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PySlice, PyString};
use snowmint_bindings::uuids;
use snowmint_bindings::{Input, MAX_LENGTH};
use snowmint_core::formats::uuid::NameHasher;
use snowmint_core::{Uuid, error};

/// A name is the one argument that may have any length. A long one is read a piece at a time.
#[inline]
pub fn hash_name(mut hasher: NameHasher, name: &Bound<'_, PyAny>) -> Result<Uuid> {
    let is_bytes = || {
        name.is_instance_of::<PyBytes>()
            || name.is_instance_of::<PyByteArray>()
            || name.is_instance_of::<PyMemoryView>()
    };
    match input(name)? {
        Input::Other(_) if let Ok(text) = name.cast::<PyString>() => {
            hash_slices::<PyString>(&mut hasher, text, text.code_point_len()?)?;
        }
        Input::Other(_) if is_bytes() => {
            hash_slices::<PyMemoryView>(&mut hasher, &flat_view(name)?, byte_count(name)?)?
        }
        whole => return Ok(hasher.finish(uuids::name(&whole)?)),
    }
    Ok(hasher.finish(&[]))
}

/// Slices by the method of the built-in class `T`, since a subclass's own could give other contents.
#[cold]
fn hash_slices<T: PyTypeInfo>(hasher: &mut NameHasher, name: &Bound<'_, PyAny>, length: usize) -> Result<()> {
    let get_item = name.py().get_type::<T>().getattr("__getitem__")?;
    for start in (0..length).step_by(MAX_LENGTH) {
        let slice = PySlice::new(name.py(), start as isize, (start + MAX_LENGTH) as isize, 1);
        hasher.update(uuids::name(&input(&get_item.call1((name, slice))?)?)?);
    }
    Ok(())
}

/// A memoryview of single bytes. Only a view with gaps needs a copy for that.
#[cold]
fn flat_view<'py>(bytes: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let view = PyMemoryView::from(bytes)?;
    view.call_method1("cast", ("B",)).or_else(|_| {
        let copy = view.call_method0("tobytes").map_err(|_| {
            error!(InvalidField, "the name is a view with gaps, whose copy is over the limit of this process's memory")
        })?;
        Ok(PyMemoryView::from(&copy)?.into_any())
    })
}
