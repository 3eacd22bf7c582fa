//! Lets a function that is called with no arguments skip pyo3's wrapper, which costs a fifth of a whole ULID.

use crate::panics::raising_panics;
use pyo3::ffi::{self, Py_ssize_t, PyObject};
use pyo3::prelude::*;
use std::ffi::CString;
use std::ptr;
use std::sync::OnceLock;

/// A function's call with no arguments.
pub trait FastCall {
    /// The function's name in the module.
    const NAME: &str;

    /// Makes the text of an ID without running Python code, or gives `None` to leave the call to pyo3's function.
    fn make() -> Option<impl AsRef<[u8]>>;

    /// Where that function is kept.
    fn general() -> &'static OnceLock<ffi::PyCFunctionFastWithKeywords>;
}

/// Declares a [`FastCall`].
macro_rules! fast_call {
    ($type:ident, $name:literal, $make:expr) => {
        pub struct $type;

        impl crate::fast_calls::FastCall for $type {
            const NAME: &str = $name;

            #[inline(always)]
            fn make() -> Option<impl AsRef<[u8]>> {
                $make
            }

            fn general() -> &'static std::sync::OnceLock<pyo3::ffi::PyCFunctionFastWithKeywords> {
                static GENERAL: std::sync::OnceLock<pyo3::ffi::PyCFunctionFastWithKeywords> =
                    std::sync::OnceLock::new();
                &GENERAL
            }
        }
    };
}
pub(crate) use fast_call;

/// CPython copies text a word at a time only from the start of a word.
#[repr(align(8))]
struct Aligned<T>(T);

unsafe extern "C" fn call<F: FastCall>(
    module: *mut PyObject,
    arguments: *const *mut PyObject,
    count: Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: the thread is attached, as in any call from Python.
    raising_panics(unsafe { Python::assume_attached() }, || {
        if count == 0
            && keywords.is_null()
            && !crate::following::is_on()
            && let Some(text) = F::make()
        {
            let text = Aligned(text);
            let text = text.0.as_ref();
            // SAFETY: the thread is attached, and the pointer and length are those of `text`.
            return unsafe { ffi::PyUnicode_DecodeASCII(text.as_ptr().cast(), text.len() as Py_ssize_t, ptr::null()) };
        }
        // SAFETY: `install` checked that pyo3's function takes its arguments in the same form.
        F::general().get().map_or(ptr::null_mut(), |general| unsafe { general(module, arguments, count, keywords) })
    })
}

/// Replaces the module's function by one that has the same name, signature and documentation, and tries `F` first.
pub fn install<F: FastCall>(module: &Bound<'_, PyModule>) -> PyResult<()> {
    const FLAGS: i32 = ffi::METH_FASTCALL | ffi::METH_KEYWORDS;
    let general = module.getattr(F::NAME)?;
    // SAFETY: the object is alive, and both calls check that it is a built-in function.
    let found =
        unsafe { (ffi::PyCFunction_GetFlags(general.as_ptr()), ffi::PyCFunction_GetFunction(general.as_ptr())) };
    let (FLAGS, Some(function)) = (found.0 & !ffi::METH_STATIC, found.1) else { return Ok(()) };
    // SAFETY: the flags say that this is the function's true type.
    F::general()
        .get_or_init(|| unsafe { ffi::PyMethodDefPointer { PyCFunction: function }.PyCFunctionFastWithKeywords });

    let (signature, text) = (general.getattr("__text_signature__")?, general.getattr("__doc__")?);
    let documentation = CString::new(format!("{}{signature}\n--\n\n{text}", F::NAME))?;
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: CString::new(F::NAME)?.into_raw(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: call::<F> },
        ml_flags: FLAGS,
        ml_doc: documentation.into_raw(),
    }));
    // SAFETY: the definition and its texts are never freed, and the other two objects are alive.
    let fast = unsafe { ffi::PyCFunction_NewEx(definition, module.as_ptr(), module.name()?.as_ptr()) };
    // SAFETY: that is a new reference, or null with an exception set.
    module.setattr(F::NAME, unsafe { Bound::from_owned_ptr_or_err(module.py(), fast) }?)
}
