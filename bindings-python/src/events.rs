//! Passes the library's events to `logging`.
//!
//! The thread that meets an event may be renewing a lease, and must not wait for the GIL. So a short-lived thread delivers
//! it. No such thread may meet an interpreter that is shutting down, so an exit handler waits for it and lets no other start.

use crate::{daemon_threads::guard_thread, gevent};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use snowmint::internal::{Event, fork::PerProcess, take_events};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Default)]
struct Courier {
    is_running: bool,
    has_more: bool,
    is_exiting: bool,
}

fn courier() -> MutexGuard<'static, Courier> {
    static COURIER: PerProcess<Mutex<Courier>> = PerProcess::new();
    COURIER.get_or_make(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread for the queued events, unless one is running.
pub fn wake() {
    let mut courier = courier();
    courier.has_more = true;
    if !courier.is_running && !courier.is_exiting {
        courier.is_running = thread::Builder::new().name("snowmint".into()).spawn(deliver_all).is_ok();
    }
    if !courier.is_running {
        take_events().iter().for_each(Event::print);
    }
}

fn deliver_all() {
    guard_thread();
    loop {
        let mut courier = courier();
        courier.is_running = std::mem::take(&mut courier.has_more);
        if !courier.is_running {
            return;
        }
        drop(courier);
        for event in take_events() {
            if !matches!(Python::try_attach(|py| log(py, &event)), Some(Ok(()))) {
                event.print();
            }
        }
    }
}

/// Fails if the program has not imported `logging`, and so has no handler.
fn log(py: Python<'_>, Event { name, level, message }: &Event) -> PyResult<()> {
    let logging = py.import("sys")?.getattr("modules")?.get_item("logging")?;
    let (logger, level) = (logging.call_method1("getLogger", ("snowmint",))?, logging.getattr(level.as_str())?);
    let extra = [("snowmint_event", name)].into_py_dict(py)?;
    let options = [("extra", extra)].into_py_dict(py)?;
    let arguments = (logger.getattr("log")?, level, "snowmint: %s [%s]", message, name);
    let write = py.import("functools")?.call_method("partial", arguments, Some(&options))?;
    if gevent::is_on(py)? { gevent::spawn(write) } else { write.call0().map(drop) }
}

/// For `atexit`. It waits a second at most, since a handler could be stuck.
#[pyfunction]
pub fn stop_events(py: Python<'_>) {
    courier().is_exiting = true;
    let start = Instant::now();
    while courier().is_running && start.elapsed() < Duration::from_secs(1) {
        py.detach(|| thread::sleep(Duration::from_millis(1)));
    }
}
