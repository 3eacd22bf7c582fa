//! Living with gevent, where a native thread's sleep stops every greenlet, and its locks belong to one thread's hub.

use crate::daemon_threads::guard_thread;
use pyo3::prelude::*;
use std::sync::OnceLock;

static HUB: OnceLock<Py<PyAny>> = OnceLock::new();

/// Whether gevent has patched the standard library.
pub fn is_on(py: Python<'_>) -> PyResult<bool> {
    guard_thread();
    match py.import("sys")?.getattr("modules")?.get_item("gevent.monkey") {
        Ok(monkey) => monkey.call_method0("is_anything_patched")?.is_truthy(),
        Err(_) => Ok(false),
    }
}

/// As [`is_on`], in a call from the program. The first such thread's hub is the one that [`spawn`] uses.
pub fn notice(py: Python<'_>) -> PyResult<bool> {
    let is_on = is_on(py)?;
    if is_on {
        _ = HUB.set(py.import("gevent")?.call_method0("get_hub")?.unbind());
    }
    Ok(is_on)
}

/// Runs `action` in a new greenlet, from any thread. It fails if no hub has been noticed.
pub fn spawn(action: Bound<'_, PyAny>) -> PyResult<()> {
    let py = action.py();
    let hub = HUB.get().map_or(py.None().into_bound(py), |hub| hub.bind(py).clone());
    hub.getattr("loop")?.call_method1("run_callback_threadsafe", (py.import("gevent")?.getattr("spawn")?, action))?;
    Ok(())
}
