//! Making and reading Python's `datetime`, for which the stable ABI has no calls. `_time.py` reads the unusual ones.

use crate::caches::{imported, interned};
use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use snowmint_core::Time;
use std::sync::OnceLock;

/// The start of 1970 in UTC, as an instance of the real class even under freezegun.
fn epoch(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static EPOCH: OnceLock<Py<PyAny>> = OnceLock::new();
    imported(py, &EPOCH, "snowmint._time", "EPOCH")
}

/// An aware datetime in UTC. The quickest way in is the one that pickles use: the class is given its ten bytes.
pub fn datetime(py: Python<'_>, time: Time) -> Result<Bound<'_, PyAny>> {
    static UTC: OnceLock<Py<PyAny>> = OnceLock::new();
    guard_thread();
    let (year, month, day) = time.in_calendar()?.date();
    let (clock_s, us) = (time.unix_s().rem_euclid(86_400), time.unix_us().rem_euclid(1_000_000));
    let parts = [year >> 8, year, month, day, clock_s / 3_600, clock_s / 60 % 60, clock_s % 60, us >> 16, us >> 8, us];
    let state = PyBytes::new(py, &parts.map(|part| part as u8));
    Ok(epoch(py)?.get_type().call1((state, imported(py, &UTC, "datetime", "UTC")?))?)
}

/// The time of an aware datetime that is of no subclass.
pub fn from_plain(value: &Bound<'_, PyAny>) -> Option<Time> {
    let py = value.py();
    let since = value.sub(epoch(py).ok().filter(|epoch| epoch.get_type_ptr() == value.get_type_ptr())?).ok()?;
    let part = |name| since.getattr(name).ok()?.extract::<i64>().ok();
    let seconds = part(interned!(py, "days"))? * 86_400 + part(interned!(py, "seconds"))?;
    Some(Time::from_unix_us(seconds * 1_000_000 + part(interned!(py, "microseconds"))?))
}
