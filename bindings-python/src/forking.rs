//! What a fork must not catch half done.
//!
//! A child inherits every lock that another thread holds, and would wait for it for ever. A first call could hold two
//! kinds. One is that of a module which it is importing, so those modules are all imported before a fork. The other is
//! that of a `PyOnceLock`, which is held while its thread waits for the GIL. So this crate uses [`loaded`] in its place,
//! and fills pyo3's own at import.

use pyo3::prelude::*;
use std::sync::OnceLock;

/// The value in `cell`, which `load` gives at first. No lock is held while `load` runs.
#[inline(always)]
pub fn loaded<T>(cell: &OnceLock<T>, load: impl FnOnce() -> PyResult<T>) -> PyResult<&T> {
    cell.get().map_or_else(|| load().map(|value| cell.get_or_init(|| value)), Ok)
}

/// An attribute of a module, which is [`loaded`] into `cell`.
#[inline(always)]
pub fn imported<'a, 'py>(
    py: Python<'py>,
    cell: &'a OnceLock<Py<PyAny>>,
    module: &str,
    name: &str,
) -> PyResult<&'a Bound<'py, PyAny>> {
    Ok(loaded(cell, || Ok(py.import(module)?.getattr(name)?.unbind()))?.bind(py))
}

/// As `pyo3::intern!`, without its `PyOnceLock`.
macro_rules! interned {
    ($py:expr, $text:literal) => {{
        static TEXT: std::sync::OnceLock<Py<pyo3::types::PyString>> = std::sync::OnceLock::new();
        let text = TEXT.get().unwrap_or_else(|| {
            let text = pyo3::types::PyString::intern($py, $text).unbind();
            TEXT.get_or_init(|| text)
        });
        text.bind($py)
    }};
}
pub(crate) use interned;

/// Makes the process safe to fork, and has `os.fork` call this module.
#[cfg(unix)]
pub fn register_hooks(py: Python<'_>) -> PyResult<()> {
    use pyo3::types::{IntoPyDict, PyCFunction};
    fill_pyo3_caches(py)?;
    let before = PyCFunction::new_closure(py, None, None, |arguments, _| {
        crate::exiting::guard_thread();
        // The program didn't ask for these imports, so it is not told if they fail, as they do while it exits.
        _ = arguments.py().import("snowmint").and_then(|package| package.call_method0("_import_the_rest"));
        snowmint::internal::finish_syncs();
    })?;
    let in_child = PyCFunction::new_closure(py, None, None, |_, _| crate::following::stop())?;
    let hooks = [("before", before), ("after_in_child", in_child)].into_py_dict(py)?;
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks)).map(drop)
}

/// Does each thing for which pyo3 keeps a `PyOnceLock`, and which some call needs.
#[cfg(unix)]
fn fill_pyo3_caches(py: Python<'_>) -> PyResult<()> {
    #[pyfunction]
    fn take_integer(_integer: u128) {}

    let take_integer = wrap_pyfunction!(take_integer, py)?;
    take_integer.call1((u128::MAX,))?;
    // An argument of the wrong type uses one cache, and fetching any exception uses another.
    _ = take_integer.call1((py.None(),));
    // Collecting from an iterator asks for this.
    pyo3::types::PyTuple::empty(py).try_iter()?.size_hint();
    Ok(())
}
