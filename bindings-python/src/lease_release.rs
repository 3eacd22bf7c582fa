//! Gives leases back on those of Python's ways out that skip the C library's exit handlers.
//!
//! A forked child of multiprocessing or Celery ends in `os._exit`, and uvicorn, once it has shut down, raises SIGTERM
//! again. Python has no hook for either, so both functions are wrapped, but only in a program that has a leased generator.
//! The wrappers keep the GIL, so that no other thread takes a new lease in the meantime.

use crate::daemon_threads::guard_thread;
use pyo3::prelude::*;
use pyo3::types::PyCFunction;
use snowmint::internal::release_leases;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Original = OnceLock<Py<PyAny>>;

static EXIT: Original = OnceLock::new();
static RAISE_SIGNAL: Original = OnceLock::new();

/// If a hook can't be installed, the lease runs out by itself.
pub fn install_hooks(py: Python<'_>) {
    static IS_REGISTERED: AtomicBool = AtomicBool::new(false);
    if !IS_REGISTERED.swap(true, Relaxed) {
        // This is for Windows, and for an uncaught KeyboardInterrupt, after which the interpreter ends itself by SIGINT.
        // SAFETY: this thread is attached, and the handler calls nothing of Python's.
        unsafe { pyo3::ffi::Py_AtExit(Some(release_leases)) };
    }
    _ = wrap_pyfunction!(_exit, py).and_then(|wrapper| replace("os", &wrapper, &EXIT));
    _ = wrap_pyfunction!(raise_signal, py).and_then(|wrapper| replace("signal", &wrapper, &RAISE_SIGNAL));
}

/// Puts `wrapper` in place of the module's function of the same name, which is kept in `original`. It does so once, and
/// never in place of a stand-in, such as a test's mock.
fn replace(module: &str, wrapper: &Bound<'_, PyCFunction>, original: &Original) -> PyResult<()> {
    // A pickle names a function by its module.
    wrapper.setattr("__module__", module)?;
    let (module, name) = (wrapper.py().import(module)?, wrapper.getattr("__name__")?.to_string());
    let function = module.getattr(&name)?;
    let is_first = function.is_instance_of::<PyCFunction>() && original.set(function.unbind()).is_ok();
    if is_first { module.setattr(&name, wrapper) } else { Ok(()) }
}

fn call(original: &Original, argument: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    original.get().expect("it is kept before its wrapper is installed").call1(argument.py(), (argument,))
}

/// Gives snowmint's leases back, and exits without any other exit processing.
#[pyfunction]
fn _exit(status: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    guard_thread();
    release_leases();
    call(&EXIT, status)
}

/// Sends a signal to this process. If it is a SIGTERM that has no handler, snowmint's leases are given back first.
#[pyfunction]
#[pyo3(signature = (signalnum, /))]
fn raise_signal(signalnum: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    guard_thread();
    let signal = signalnum.py().import("signal")?;
    if signalnum.eq(signal.getattr("SIGTERM")?)?
        && signal.call_method1("getsignal", (signalnum,))?.eq(signal.getattr("SIG_DFL")?)?
    {
        release_leases();
    }
    call(&RAISE_SIGNAL, signalnum)
}
