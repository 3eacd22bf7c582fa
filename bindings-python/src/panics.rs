//! Keeps a panic from crossing into C, where it would abort the process. pyo3 does this for the functions that it wraps.

use pyo3::PyTypeInfo;
use pyo3::ffi::{self, PyObject};
use pyo3::panic::PanicException;
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of a function that CPython calls directly. A panic becomes the exception that pyo3 would raise.
#[inline(always)]
pub fn raising_panics(py: Python<'_>, body: impl FnOnce() -> *mut PyObject) -> *mut PyObject {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        let class = PanicException::type_object_raw(py).cast();
        // SAFETY: the thread is attached, the class is alive, and the message ends in a NUL.
        unsafe { ffi::PyErr_SetString(class, c"snowmint panicked; this is a bug".as_ptr()) };
        std::ptr::null_mut()
    })
}
