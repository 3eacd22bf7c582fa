//! The results of `decode_uuid` and its like. They are dataclasses, but filling in every attribute would take fifty times
//! as long as decoding does. So a result holds only its `unix_ms` and the ID, and a [`Part`] works out each other
//! attribute when it is read. `_lazy.py` is the other half.

use crate::convert::{Result, output, result_class, unguarded_input};
use crate::exiting::guard_thread;
use crate::forking::{interned, loaded};
use pyo3::exceptions::PyAttributeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};
use snowmint_bindings::{Input, Value};
use snowmint_core::Time;
use std::sync::OnceLock;

/// One class of result, and how its ID is read.
pub struct LazyResult {
    name: &'static str,
    time: fn(&Input) -> snowmint_core::Result<Option<Time>>,
    describe: fn(&Input) -> snowmint_core::Result<Value>,
    class: OnceLock<Class>,
}

/// The class, and the descriptors of its two slots.
struct Class {
    object: Py<PyAny>,
    unix_ms: Py<PyAny>,
    source: Py<PyAny>,
    set_slot: ffi::descrsetfunc,
}

impl LazyResult {
    /// `name` is that of a class in `_results.py`. `time` checks the ID, and `describe` gives every attribute.
    pub const fn new(
        name: &'static str,
        time: fn(&Input) -> snowmint_core::Result<Option<Time>>,
        describe: fn(&Input) -> snowmint_core::Result<Value>,
    ) -> Self {
        Self { name, time, describe, class: OnceLock::new() }
    }

    #[inline(always)]
    pub fn decode<'py>(&'static self, value: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        guard_thread();
        let (py, id) = (value.py(), unguarded_input(value)?);
        let time = (self.time)(&id)?;
        let unix_ms = time.map_or_else(|| py.None().into_bound(py), |time| PyInt::new(py, time.unix_ms()).into_any());
        // What is kept must never change, and must run no code of its own when it is read again.
        let source = match &id {
            Input::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
            Input::Text(text) if !value.is_exact_instance_of::<PyString>() => PyString::new(py, text).into_any(),
            _ => value.clone(),
        };
        let class = loaded(&self.class, || self.prepare(py))?;
        // SAFETY: these are the C forms of `object.__new__` and of a slot's `__set__`, given live objects of the types
        // that they belong to, with their failures checked.
        unsafe {
            let result = Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(class.object.as_ptr().cast(), 0))?;
            for (slot, value) in [(&class.unix_ms, unix_ms), (&class.source, source)] {
                if (class.set_slot)(slot.as_ptr(), result.as_ptr(), value.as_ptr()) != 0 {
                    return Err(PyErr::fetch(py).into());
                }
            }
            Ok(result)
        }
    }

    /// Gives the class a [`Part`] for each attribute that has no slot.
    #[cold]
    fn prepare(&'static self, py: Python<'_>) -> PyResult<Class> {
        let class = result_class(py, self.name)?.cast_into::<pyo3::types::PyType>()?;
        let (unix_ms, source) = (class.getattr("unix_ms")?, class.getattr("_source")?);
        for name in class.getattr("__dataclass_fields__")?.try_iter()? {
            let name = name?.cast_into::<PyString>()?;
            if name != "unix_ms" {
                class.setattr(&name, Part { of: self, is_time: name == "time", name: name.clone().unbind() })?;
            }
        }
        // SAFETY: the type is alive, and this slot is null or a function of that signature.
        let set_slot: Option<ffi::descrsetfunc> =
            unsafe { std::mem::transmute(ffi::PyType_GetSlot(source.get_type_ptr(), ffi::Py_tp_descr_set)) };
        let set_slot = set_slot.filter(|_| unix_ms.get_type().is(source.get_type()));
        let set_slot = set_slot.ok_or_else(|| PyAttributeError::new_err("a result has lost its slots"))?;
        Ok(Class { object: class.into_any().unbind(), unix_ms: unix_ms.unbind(), source: source.unbind(), set_slot })
    }
}

/// An attribute that is worked out when it is first read, and is then kept in the result's dict. A result that was
/// constructed or unpickled has it there from the start.
#[pyclass(frozen, module = "snowmint._snowmint")]
struct Part {
    of: &'static LazyResult,
    name: Py<PyString>,
    /// `time` is often all that is read, so it is spared the dict until the result is complete.
    is_time: bool,
}

#[pymethods]
impl Part {
    fn __set__(&self, result: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        guard_thread();
        if self.is_time && source_of(result).is_some() {
            result.getattr("__dict__")?;
        }
        stored(result)?.set_item(&self.name, value)
    }

    fn __get__<'py>(
        &self,
        py: Python<'py>,
        result: Option<Bound<'py, PyAny>>,
        _class: Option<Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        guard_thread();
        let name = self.name.bind(py);
        // The class itself has no such attribute, or a dataclass that derives from it would take that for a default.
        let missing = || PyAttributeError::new_err(self.name.clone_ref(py));
        let result = result.ok_or_else(missing)?;
        let kept = || stored(&result)?.get_item(name);
        if !self.is_time
            && let Some(value) = kept()?
        {
            return Ok(value);
        }
        // The dict is asked again, since another thread may just have completed the result.
        let Some(source) = source_of(&result) else { return Ok(kept()?.ok_or_else(missing)?) };
        let id = unguarded_input(&source)?;
        if self.is_time {
            return output(py, (self.of.time)(&id)?.map(Value::Time).into());
        }
        let Value::Map(parts) = (self.of.describe)(&id)? else { return Err(missing().into()) };
        let wanted = name.to_str()?;
        let value = output(py, parts.into_iter().find_map(|(key, value)| (key == wanted).then_some(value)).into())?;
        stored(&result)?.set_item(name, &value)?;
        Ok(value)
    }
}

/// The ID of a result that is not complete. Reading its `__dict__` completes it.
fn source_of<'py>(result: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    result.getattr(interned!(result.py(), "_source")).ok().filter(|source| !source.is_none())
}

/// A result's own dict, which its `__dict__` would fill first.
fn stored<'py>(result: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    // SAFETY: the object is alive, and the call gives a new reference, or null with an exception set.
    let dict = unsafe {
        Bound::from_owned_ptr_or_err(result.py(), ffi::PyObject_GenericGetDict(result.as_ptr(), std::ptr::null_mut()))
    };
    Ok(dict?.cast_into()?)
}
