//! Timestamps, and identifying.

use crate::convert::{Result, datetime, id_input, input, optional, result};
use pyo3::prelude::*;
use snowmint::internal::now;
use snowmint_bindings::identify::{describe, readings};
use snowmint_bindings::timestamps;

/// A Unix timestamp as a datetime in UTC. The unit is "s", "ms", "us" or "ns".
#[pyfunction]
#[pyo3(signature = (count, unit = None), text_signature = "(count, unit)")]
pub fn to_datetime<'py>(count: &Bound<'py, PyAny>, unit: Option<&Bound<'py, PyAny>>) -> Result<Bound<'py, PyAny>> {
    datetime(count.py(), timestamps::from_count(&input(count)?, &optional(unit)?)?)
}

/// Where the true time lies, for a date stored after seconds were read as milliseconds, or the reverse.
#[pyfunction]
pub fn repair_timestamp<'py>(stored: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    result(stored.py(), "Repair", timestamps::repair(&input(stored)?)?)
}

/// Which kinds of database column can hold a time.
#[pyfunction]
pub fn time_fits<'py>(time: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    result(time.py(), "TimeFits", timestamps::fits(&input(time)?)?)
}

/// What a pasted ID, timestamp or link could be, best reading first.
#[pyfunction]
pub fn identify<'py>(text: &Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
    let readings = readings(&id_input(text)?, now())?;
    readings.iter().map(|reading| result(text.py(), "Reading", describe(reading))).collect()
}
