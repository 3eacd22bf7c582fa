//! What a fork must not catch half done.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// The value in `cell`, which `load` gives at first. Unlike the cell's own methods, this holds no lock while Python code
/// runs, since that code may fork, or call back here.
#[inline(always)]
pub fn loaded<'a, T>(py: Python<'_>, cell: &'a PyOnceLock<T>, load: impl FnOnce() -> PyResult<T>) -> PyResult<&'a T> {
    cell.get(py).map_or_else(|| load().map(|value| cell.get_or_init(py, || value)), Ok)
}

/// An attribute of a module, which is [`loaded`] into `cell`.
#[inline(always)]
pub fn imported<'a, 'py>(
    py: Python<'py>,
    cell: &'a PyOnceLock<Py<PyAny>>,
    module: &str,
    name: &str,
) -> PyResult<&'a Bound<'py, PyAny>> {
    Ok(loaded(py, cell, || Ok(py.import(module)?.getattr(name)?.unbind()))?.bind(py))
}

/// Has `os.fork` call this module.
#[cfg(unix)]
pub fn register_hooks(py: Python<'_>) -> PyResult<()> {
    use pyo3::types::{IntoPyDict, PyCFunction};
    let before = PyCFunction::new_closure(py, None, None, |arguments, _| {
        // The program didn't ask for these calls, so it is not told if they fail, as they do while it exits.
        _ = finish_first_calls(arguments.py());
        snowmint::internal::finish_syncs();
    })?;
    let in_child = PyCFunction::new_closure(py, None, None, |_, _| crate::following::stop())?;
    let hooks = [("before", before), ("after_in_child", in_child)].into_py_dict(py)?;
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks)).map(drop)
}

/// Only another thread can be in a first call that the child would wait for.
#[cfg(unix)]
fn finish_first_calls(py: Python<'_>) -> PyResult<()> {
    crate::exiting::guard_thread();
    // This counts every thread but the main one. `sys._current_frames` can deadlock in CPython 3.11.
    if py.import("_thread")?.call_method0("_count")?.is_truthy()? {
        py.import("snowmint._first_calls")?;
    }
    Ok(())
}
