//! Results as Python objects.

use crate::caches::{imported, interned, loaded};
use crate::{daemon_threads::guard_thread, datetimes::datetime, errors::Result};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use pyo3::{IntoPyObjectExt, ffi};
use snowmint_core::{Format, Part, Uuid, Value};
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
    loaded: OnceLock<LoadedClass>,
}

struct LoadedClass {
    class: Py<PyType>,
    /// The names of its fields, and a dict with None for each. Copying that is quicker than filling a new one.
    names: Vec<Py<PyString>>,
    blank: Py<PyDict>,
}

impl ResultClass {
    pub const fn new(name: &'static str) -> Self {
        Self { name, loaded: OnceLock::new() }
    }

    /// An instance whose fields are an ID's parts.
    #[inline]
    pub fn of_id<'py>(&self, py: Python<'py>, id: &impl Format) -> Result<Bound<'py, PyAny>> {
        self.make(py, |mut names, fields| {
            let mut outcome = Ok(());
            id.parts(|_, part| {
                let (name, value) = match (names.next(), part) {
                    (None, _) | (_, Part::Integer(None) | Part::Time(None)) => return,
                    (Some(name), Part::Text(text)) => (name, ascii(py, text).map(Bound::into_any)),
                    (Some(name), _) => (name, output(py, part.into())),
                };
                if let Err(failure) = value.and_then(|value| Ok(fields.set_item(name, value)?)) {
                    outcome = Err(failure);
                }
            });
            outcome
        })
    }

    /// An instance whose fields are the entries of a [`Value::Map`].
    pub fn of_map<'py>(&self, py: Python<'py>, map: Value) -> Result<Bound<'py, PyAny>> {
        self.make(py, |_, fields| {
            Ok(fields.update(output(py, map)?.cast::<PyDict>().map_err(PyErr::from)?.as_mapping())?)
        })
    }

    #[inline]
    fn make<'py>(
        &self,
        py: Python<'py>,
        fill: impl FnOnce(std::slice::Iter<Py<PyString>>, &Bound<'py, PyDict>) -> Result<()>,
    ) -> Result<Bound<'py, PyAny>> {
        guard_thread();
        let LoadedClass { class, names, blank } = loaded(&self.loaded, || {
            let class = py.import("snowmint._results")?.getattr(self.name)?;
            let blank = py.get_type::<PyDict>().call_method1("fromkeys", (class.getattr("__dataclass_fields__")?,))?;
            let names = blank.try_iter()?.map(|name| Ok(name?.cast_into()?.unbind())).collect::<PyResult<_>>()?;
            Ok(LoadedClass { class: class.cast_into()?.unbind(), names, blank: blank.cast_into()?.unbind() })
        })?;
        let (object, fields) = (bare_instance(class.bind(py))?, blank.bind(py).copy()?);
        fill(names.iter(), &fields)?;
        set_frozen(&object, interned!(py, "__dict__"), &fields)?;
        Ok(object)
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
