//! Lets `IdGenerator.next()` skip pyo3's wrapper when an ID can be had at once, as `fast_calls` does for functions.

use crate::generator::IdGenerator;
use crate::panics::raising_panics;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use std::ffi::CString;
use std::sync::OnceLock;

/// The descriptor of pyo3's method.
static GENERAL: OnceLock<Py<PyAny>> = OnceLock::new();

unsafe extern "C" fn next(generator: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    // SAFETY: the thread is attached, as in any call from Python, and the descriptor has checked the object's class.
    let this = unsafe { Borrowed::from_ptr(Python::assume_attached(), generator).cast_unchecked::<IdGenerator>() };
    raising_panics(this.py(), || match this.get().source().try_next() {
        // SAFETY: the thread is attached.
        Some(id) => unsafe { ffi::PyLong_FromLongLong(id as i64) },
        None => {
            // The call may run Python code under this frame.
            crate::exiting::guard_thread();
            let general = GENERAL.get().map_or(std::ptr::null_mut(), Py::as_ptr);
            // SAFETY: both objects are alive, and the list of arguments ends in a null.
            unsafe { ffi::PyObject_CallFunctionObjArgs(general, generator, std::ptr::null_mut::<PyObject>()) }
        }
    })
}

/// Replaces the method by one that has the same name, signature and documentation.
pub fn install(py: Python<'_>) -> PyResult<()> {
    let class = py.get_type::<IdGenerator>();
    let general = class.getattr("next")?;
    let documentation = CString::new(format!("next($self)\n--\n\n{}", general.getattr("__doc__")?))?;
    if GENERAL.set(general.unbind()).is_err() {
        return Ok(());
    }
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: c"next".as_ptr(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunction: next },
        ml_flags: ffi::METH_NOARGS,
        ml_doc: documentation.into_raw(),
    }));
    // SAFETY: the class is alive, and the definition is never freed. The result is a new reference, or null with an
    // exception set.
    let fast = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyDescr_NewMethod(class.as_type_ptr(), definition)) }?;
    class.setattr("next", fast)
}
