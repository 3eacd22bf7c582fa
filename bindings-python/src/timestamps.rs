//! Timestamps, and identifying.

use crate::datetimes::datetime;
use crate::errors::Result;
use crate::inputs::{id_input, input, optional};
use crate::outputs::ResultClass;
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
    static REPAIR: ResultClass = ResultClass::new("Repair");
    REPAIR.of_map(stored.py(), timestamps::repair(&input(stored)?)?)
}

/// Which kinds of database column can hold a time.
#[pyfunction]
pub fn time_fits<'py>(time: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    static FITS: ResultClass = ResultClass::new("TimeFits");
    FITS.of_map(time.py(), timestamps::fits(&input(time)?)?)
}

/// What a pasted ID, timestamp or link could be, best reading first.
#[pyfunction]
pub fn identify<'py>(text: &Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
    static READING: ResultClass = ResultClass::new("Reading");
    let readings = readings(&id_input(text)?, now())?;
    readings.iter().map(|reading| READING.of_map(text.py(), describe(reading))).collect()
}
