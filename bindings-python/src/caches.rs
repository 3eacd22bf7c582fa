//! Python objects that are looked up once. pyo3's `PyOnceLock` is held while its thread waits for the GIL, and a child that
//! was forked just then would wait for it for ever, so this crate uses these in its place.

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
