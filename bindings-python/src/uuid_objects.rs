//! Reading and making instances of Python's `uuid.UUID`.

use crate::exiting::guard_thread;
use crate::forking::{interned, loaded};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyType;
use snowmint_core::Uuid;
use std::sync::OnceLock;

fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static UUID: OnceLock<Py<PyType>> = OnceLock::new();
    Ok(loaded(&UUID, || Ok(py.import("uuid")?.getattr("UUID")?.cast_into()?.unbind()))?.bind(py))
}

/// The value of a `uuid.UUID`.
pub fn from_object(value: &Bound<'_, PyAny>) -> PyResult<Option<Uuid>> {
    if !value.is_instance(class(value.py())?)? {
        return Ok(None);
    }
    Ok(Some(Uuid::from_u128(value.getattr(interned!(value.py(), "int"))?.extract()?)))
}

/// Sets the two attributes that unpickling sets, since `UUID.__init__` takes several times as long as all the rest.
pub fn object(py: Python<'_>, uuid: Uuid) -> PyResult<Bound<'_, PyAny>> {
    static UNKNOWN: OnceLock<Py<PyAny>> = OnceLock::new();
    guard_thread();
    let unknown = loaded(&UNKNOWN, || py.import("uuid")?.getattr("SafeUUID")?.getattr("unknown").map(Bound::unbind))?;
    let integer = uuid.as_u128().into_pyobject(py)?;
    // SAFETY: these are the C forms of `object.__new__` and `object.__setattr__`, given live objects, with their
    // failures checked.
    unsafe {
        let object = Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(class(py)?.as_type_ptr(), 0))?;
        for (name, value) in [(interned!(py, "int"), integer.as_ptr()), (interned!(py, "is_safe"), unknown.as_ptr())] {
            if ffi::PyObject_GenericSetAttr(object.as_ptr(), name.as_ptr(), value) != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        Ok(object)
    }
}
