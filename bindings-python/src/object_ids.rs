//! MongoDB ObjectIds.

use crate::convert::{Result, ascii, flag, input, result};
use crate::{fast_calls::fast_call, lazy_results::LazyResult, minting::mint_now};
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint::internal::{legacy_origin, this_second};
use snowmint_bindings::object_ids;
use snowmint_core::ObjectId;

fast_call!(
    FastObjectId,
    "object_id",
    snowmint::internal::mint(|minter| minter.object_id(this_second(), None)).ok().map(ObjectId::to_ascii)
);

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
    static RESULT: LazyResult = LazyResult::new(
        "DecodedObjectId",
        |value| Ok(Some(object_ids::object_id(value)?.time())),
        |value| Ok(object_ids::describe(object_ids::object_id(value)?, false)),
    );
    if legacy.is_none() {
        return RESULT.decode(value);
    }
    let id = object_ids::object_id(&input(value)?)?;
    result(value.py(), "DecodedObjectId", object_ids::describe(id, flag(legacy, "legacy")?))
}

/// `(low, high)` such that `low <= id < high` for the ObjectIds with `start <= time < end`.
#[pyfunction]
pub fn object_id_bounds(start: &Bound<'_, PyAny>, end: &Bound<'_, PyAny>) -> Result<(String, String)> {
    let range = ObjectId::bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((range.start.to_string(), range.end.to_string()))
}
