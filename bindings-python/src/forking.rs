//! What a fork must not catch half done.
//!
//! A child inherits every lock that another thread holds, and would wait for it for ever. A first call could hold two
//! kinds: that of a module which it is importing, and that of one of pyo3's caches. So those modules are all imported
//! before a fork, and those caches are filled at import.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCFunction};

/// Makes the process safe to fork, and has `os.fork` call this module.
pub fn register_hooks(py: Python<'_>) -> PyResult<()> {
    fill_pyo3_caches(py)?;
    let before = PyCFunction::new_closure(py, None, None, |arguments, _| {
        crate::daemon_threads::guard_thread();
        // The program didn't ask for these imports, so it is not told if they fail, as they do while it exits.
        _ = arguments.py().import("snowmint").and_then(|package| package.call_method0("_import_the_rest"));
        snowmint::internal::finish_syncs();
    })?;
    let in_child = PyCFunction::new_closure(py, None, None, |_, _| crate::following::stop())?;
    let hooks = [("before", before), ("after_in_child", in_child)].into_py_dict(py)?;
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks)).map(drop)
}

/// Does each thing for which pyo3 keeps a `PyOnceLock`, and which some call needs.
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
