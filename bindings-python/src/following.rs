//! The switch behind `snowmint.testing.follow_clock`.

use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use snowmint_bindings::generators::followed_time;
use snowmint_core::Time;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// How many `follow_clock` blocks are open.
static DEPTH: AtomicIsize = AtomicIsize::new(0);

/// Opens a block for 1, and closes one for -1.
#[pyfunction(name = "_follow_clock")]
pub fn follow_clock(change: isize) {
    DEPTH.update(Relaxed, Relaxed, |depth| (depth + change).max(0));
}

/// For a forked child, which goes back to the real clock. If it went on following, it would make its parent's IDs.
#[cfg(unix)]
pub fn stop() {
    DEPTH.store(0, Relaxed);
}

#[inline(always)]
pub fn is_on() -> bool {
    DEPTH.load(Relaxed) > 0
}

/// Looks `time.time` up for each call, since a test replaces it.
#[cold]
pub fn now(py: Python<'_>) -> Result<Time> {
    with_now(py, Ok)
}

/// Gives `action` the time. Without a GIL, another thread could use a later reading first, and this one would then look
/// like a clock that was set back. So threads take turns, under a lock that CPython drops whenever it would drop the GIL.
#[cold]
pub fn with_now<T>(py: Python<'_>, action: impl FnOnce(Time) -> Result<T>) -> Result<T> {
    guard_thread();
    let time = py.import("time")?;
    with_critical_section(&time, || action(followed_time(time.call_method0("time")?.extract::<f64>()? * 1e6)?))
}
