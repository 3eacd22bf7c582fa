//! Results as Python objects.

use crate::caches::{imported, interned, loaded};
use crate::{daemon_threads::guard_thread, datetimes::datetime, errors::Result};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use pyo3::{IntoPyObjectExt, ffi};
use snowmint_core::{Uuid, Value};
use std::sync::OnceLock;

/// A `str` from the bytes that a format has written.
#[inline(always)]
pub fn ascii<'py>(py: Python<'py>, text: &[u8]) -> Result<Bound<'py, PyString>> {
    Ok(PyString::from_bytes(py, text)?)
}

pub fn output(py: Python<'_>, value: Value) -> Result<Bound<'_, PyAny>> {
    Ok(match value {
        Value::Time(time) if time.in_calendar().is_ok() => datetime(py, time)?,
        Value::Nothing | Value::Time(_) => py.None().into_bound(py),
        Value::Flag(flag) => flag.into_bound_py_any(py)?,
        Value::Integer(integer) => integer.into_bound_py_any(py)?,
        Value::Float(float) => float.into_bound_py_any(py)?,
        Value::Big(integer) => integer.into_bound_py_any(py)?,
        Value::Text(text) => text.into_bound_py_any(py)?,
        Value::Uuid(uuid) => uuid_object(py, uuid)?,
        Value::List(items) => {
            items.into_iter().map(|item| output(py, item)).collect::<Result<Vec<_>>>()?.into_bound_py_any(py)?
        }
        Value::Map(entries) => {
            let dict = PyDict::new(py);
            for (name, value) in entries {
                dict.set_item(name, output(py, value)?)?;
            }
            dict.into_any()
        }
    })
}

/// A dataclass of `snowmint._results`, which is imported at first use since dataclasses are slow to load.
pub struct ResultClass {
    name: &'static str,
    /// The class, and the names of its fields.
    loaded: OnceLock<(Py<PyType>, Vec<Py<PyString>>)>,
}

impl ResultClass {
    pub const fn new(name: &'static str) -> Self {
        Self { name, loaded: OnceLock::new() }
    }

    /// An instance whose fields have these values, in the order of the class.
    #[inline]
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        parts: impl IntoIterator<Item = (impl Sized, Value)>,
    ) -> Result<Bound<'py, PyAny>> {
        guard_thread();
        let (class, names) = loaded(&self.loaded, || {
            let class = py.import("snowmint._results")?.getattr(self.name)?;
            let names = class.getattr("__dataclass_fields__")?.call_method0("keys")?;
            let names = names.try_iter()?.map(|name| Ok(name?.cast_into()?.unbind())).collect::<PyResult<_>>()?;
            Ok((class.cast_into()?.unbind(), names))
        })?;
        let object = bare_instance(class.bind(py))?;
        for (name, (_, value)) in names.iter().zip(parts) {
            set_frozen(&object, name.bind(py), &output(py, value)?)?;
        }
        Ok(object)
    }

    /// As [`ResultClass::make`], from a [`Value::Map`].
    pub fn of_map<'py>(&self, py: Python<'py>, map: Value) -> Result<Bound<'py, PyAny>> {
        self.make(py, if let Value::Map(parts) = map { parts } else { Vec::new() })
    }
}

/// The class `uuid.UUID`.
pub fn uuid_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static UUID: OnceLock<Py<PyAny>> = OnceLock::new();
    Ok(imported(py, &UUID, "uuid", "UUID")?.cast()?)
}

/// A `uuid.UUID`, with the two attributes that unpickling sets.
pub fn uuid_object(py: Python<'_>, uuid: Uuid) -> PyResult<Bound<'_, PyAny>> {
    static UNKNOWN: OnceLock<Py<PyAny>> = OnceLock::new();
    guard_thread();
    let unknown = loaded(&UNKNOWN, || py.import("uuid")?.getattr("SafeUUID")?.getattr("unknown").map(Bound::unbind))?;
    let object = bare_instance(uuid_class(py)?)?;
    set_frozen(&object, interned!(py, "int"), uuid.as_u128().into_pyobject(py)?.as_any())?;
    set_frozen(&object, interned!(py, "is_safe"), unknown.bind(py))?;
    Ok(object)
}

/// `object.__new__(class)`. The `__init__` of these classes takes several times as long as all the rest of a call.
#[inline]
fn bare_instance<'py>(class: &Bound<'py, PyType>) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the class is alive, and the call gives a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(class.py(), ffi::PyType_GenericAlloc(class.as_type_ptr(), 0)) }
}

/// `object.__setattr__`, which a frozen class can't refuse.
#[inline]
fn set_frozen(object: &Bound<'_, PyAny>, name: &Bound<'_, PyString>, value: &Bound<'_, PyAny>) -> PyResult<()> {
    // SAFETY: the three objects are alive.
    match unsafe { ffi::PyObject_GenericSetAttr(object.as_ptr(), name.as_ptr(), value.as_ptr()) } {
        0 => Ok(()),
        _ => Err(PyErr::fetch(object.py())),
    }
}
