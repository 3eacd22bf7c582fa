//! ULIDs, TypeIDs and Nano IDs.

use crate::convert::{Result, ascii, input, optional};
use crate::fast_calls::fast_call;
use crate::lazy_results::LazyResult;
use crate::minting::{mint, mint_now};
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint::internal::mint_this_ms;
use snowmint_bindings::text_ids;
use snowmint_core::{Minter, Ulid, formats::typeid::MAX_TEXT};

fast_call!(FastUlid, "ulid", mint_this_ms(Minter::ulid).ok().map(Ulid::to_ascii));
fast_call!(FastNanoid, "nanoid", snowmint::internal::mint(Minter::nanoid).ok());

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
    static RESULT: LazyResult = LazyResult::new(
        "DecodedUlid",
        |value| Ok(Some(text_ids::ulid(value)?.time())),
        |value| text_ids::ulid(value).map(text_ids::describe_ulid),
    );
    RESULT.decode(value)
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
    let prefix = text_ids::prefix(&given)?;
    ascii(py, prefix.before_uuid(mint_now(py, |minter, now| minter.uuid7(now))?, &mut [0; MAX_TEXT]))
}

/// Reads a TypeID.
#[pyfunction]
pub fn decode_typeid<'py>(text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    static RESULT: LazyResult = LazyResult::new(
        "DecodedTypeId",
        |text| Ok(text_ids::typeid(text)?.time()),
        |text| Ok(text_ids::describe_typeid(&text_ids::typeid(text)?)),
    );
    RESULT.decode(text)
}

/// A Nano ID: random characters.
#[pyfunction]
#[pyo3(signature = (size = None, alphabet = None), text_signature = "(size=21, alphabet=None)")]
pub fn nanoid<'py>(
    py: Python<'py>,
    size: Option<&Bound<'py, PyAny>>,
    alphabet: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyString>> {
    if size.is_none() && alphabet.is_none() {
        return ascii(py, &mint(|minter| minter.nanoid())?);
    }
    let (size, alphabet) = text_ids::nanoid_shape(&optional(size)?, &optional(alphabet)?)?;
    Ok(PyString::new(py, &mint(|minter| minter.nanoid_of(size, &alphabet))?))
}
