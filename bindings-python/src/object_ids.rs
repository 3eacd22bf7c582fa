//! MongoDB ObjectIds.

use crate::inputs::{flag, input};
use crate::outputs::{ResultClass, ascii};
use crate::{errors::Result, minting::mint_now};
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint::internal::legacy_origin;
use snowmint_bindings::formats;
use snowmint_core::{ObjectId, formats::LegacyObjectId};

/// A MongoDB ObjectId as 24 hex digits.
#[pyfunction]
#[pyo3(signature = (*, legacy = None), text_signature = "(*, legacy=False)")]
pub fn object_id<'py>(py: Python<'py>, legacy: Option<&Bound<'py, PyAny>>) -> Result<Bound<'py, PyString>> {
    let origin = flag(legacy, "legacy")?.then(legacy_origin);
    let id = mint_now(py, |minter, now| minter.object_id(now, origin))?;
    ascii(py, &id.to_ascii())
}

/// Reads an ObjectId's time and, with `legacy`, its machine, process and counter.
#[pyfunction]
#[pyo3(signature = (value, *, legacy = None), text_signature = "(value, *, legacy=False)")]
pub fn decode_object_id<'py>(
    value: &Bound<'py, PyAny>,
    legacy: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    static DECODED: ResultClass = ResultClass::new("DecodedObjectId");
    match flag(legacy, "legacy")? {
        true => DECODED.of_id(value.py(), &formats::parse::<LegacyObjectId>(&input(value)?)?),
        false => DECODED.of_id(value.py(), &formats::parse::<ObjectId>(&input(value)?)?),
    }
}

/// `(low, high)` such that `low <= id < high` for the ObjectIds with `start <= time < end`.
#[pyfunction]
pub fn object_id_bounds(start: &Bound<'_, PyAny>, end: &Bound<'_, PyAny>) -> Result<(String, String)> {
    let range = ObjectId::bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((range.start.to_string(), range.end.to_string()))
}
