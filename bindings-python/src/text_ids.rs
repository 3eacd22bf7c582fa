//! ULIDs, TypeIDs and Nano IDs.

use crate::errors::Result;
use crate::inputs::{input, optional};
use crate::minting::{mint, mint_now};
use crate::outputs::{ResultClass, ascii};
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint_bindings::formats;
use snowmint_core::{TypeId, Ulid, formats::prefix::MAX_TEXT};

/// A ULID: milliseconds, then random bits.
#[pyfunction]
#[pyo3(signature = (time = None))]
pub fn ulid<'py>(py: Python<'py>, time: Option<&Bound<'py, PyAny>>) -> Result<Bound<'py, PyString>> {
    let id = match time {
        None => mint_now(py, |minter, now| minter.ulid(now))?,
        Some(time) => snowmint::ulid_at(input(time)?.time()?)?,
    };
    ascii(py, &id.to_ascii())
}

/// Reads a ULID, or a UUID as one.
#[pyfunction]
pub fn decode_ulid<'py>(value: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    static DECODED: ResultClass = ResultClass::new("DecodedUlid");
    DECODED.of_id(value.py(), &formats::parse::<Ulid>(&input(value)?)?)
}

/// `(low, high)` such that `low <= id < high` for the ULIDs with `start <= time < end`.
#[pyfunction]
pub fn ulid_bounds(start: &Bound<'_, PyAny>, end: &Bound<'_, PyAny>) -> Result<(String, String)> {
    let range = Ulid::bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((range.start.to_string(), range.end.to_string()))
}

/// A TypeID: a prefix, and a new version 7 UUID.
#[pyfunction]
#[pyo3(signature = (prefix = None), text_signature = "(prefix='')")]
pub fn typeid<'py>(py: Python<'py>, prefix: Option<&Bound<'py, PyAny>>) -> Result<Bound<'py, PyString>> {
    let given = optional(prefix)?;
    let prefix = formats::prefix(&given)?;
    ascii(py, prefix.before::<26>(mint_now(py, |minter, now| minter.uuid7(now))?.as_u128(), &mut [0; MAX_TEXT]))
}

/// Reads a TypeID.
#[pyfunction]
pub fn decode_typeid<'py>(text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    static DECODED: ResultClass = ResultClass::new("DecodedTypeId");
    DECODED.of_id(text.py(), &formats::parse::<TypeId>(&input(text)?)?)
}

/// A Nano ID: random characters.
#[pyfunction]
#[pyo3(signature = (size = None, alphabet = None), text_signature = "(size=21, alphabet=None)")]
pub fn nanoid<'py>(
    py: Python<'py>,
    size: Option<&Bound<'py, PyAny>>,
    alphabet: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyString>> {
    let (size, alphabet) = formats::nanoid_shape(&optional(size)?, &optional(alphabet)?)?;
    ascii(py, &mint(|minter| minter.nanoid(size, &alphabet))?)
}
