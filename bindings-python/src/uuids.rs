//! UUIDs, as `uuid.UUID` and as text.

use crate::convert::{Result, check, input, optional};
use crate::minting::{mint, mint_now};
use crate::{fast_calls::fast_call, lazy_results::LazyResult, uuid_names::hash_name, uuid_objects::object};
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint::internal::mint_this_ms;
use snowmint_bindings::uuids;
use snowmint_core::formats::uuid::{DecodedUuid, NameHasher, to_ascii};
use snowmint_core::{Minter, Uuid};

fast_call!(FastUuid7, "uuid7_string", mint_this_ms(Minter::uuid7).ok().map(to_ascii));

/// A result that Python gets as a `uuid.UUID`.
pub struct AsObject(Uuid);

impl<'py> IntoPyObject<'py> for AsObject {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        object(py, self.0)
    }
}

/// A result that Python gets as hyphenated text.
pub struct AsText(Uuid);

impl<'py> IntoPyObject<'py> for AsText {
    type Target = PyString;
    type Output = Bound<'py, PyString>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyString::from_bytes(py, &to_ascii(self.0))
    }
}

/// Version 1: a time and a node, random unless given.
#[pyfunction]
#[pyo3(signature = (*, node = None))]
#[inline]
pub fn uuid1(py: Python<'_>, node: Option<&Bound<'_, PyAny>>) -> Result<AsObject> {
    let node = uuids::node(&optional(node)?)?;
    mint_now(py, |minter, now| minter.uuid1(now, node)).map(AsObject)
}

/// `uuid1` as text.
#[pyfunction]
#[pyo3(signature = (*, node = None))]
pub fn uuid1_string(py: Python<'_>, node: Option<&Bound<'_, PyAny>>) -> Result<AsText> {
    Ok(AsText(uuid1(py, node)?.0))
}

/// Version 2, DCE Security: 64 values in 7 minutes.
#[pyfunction]
#[pyo3(signature = (domain, local_id, *, node = None))]
#[inline]
pub fn uuid2(
    py: Python<'_>,
    domain: &Bound<'_, PyAny>,
    local_id: &Bound<'_, PyAny>,
    node: Option<&Bound<'_, PyAny>>,
) -> Result<AsObject> {
    let (domain, local_id) = (uuids::domain(&input(domain)?)?, uuids::local_id(&input(local_id)?)?);
    let node = uuids::node(&optional(node)?)?;
    mint_now(py, |minter, now| minter.uuid2(now, domain, local_id, node)).map(AsObject)
}

/// `uuid2` as text.
#[pyfunction]
#[pyo3(signature = (domain, local_id, *, node = None))]
pub fn uuid2_string(
    py: Python<'_>,
    domain: &Bound<'_, PyAny>,
    local_id: &Bound<'_, PyAny>,
    node: Option<&Bound<'_, PyAny>>,
) -> Result<AsText> {
    Ok(AsText(uuid2(py, domain, local_id, node)?.0))
}

/// Version 3: the MD5 of a name.
#[pyfunction]
#[inline]
pub fn uuid3(namespace: &Bound<'_, PyAny>, name: &Bound<'_, PyAny>) -> Result<AsObject> {
    hash_name(NameHasher::v3(input(namespace)?.optional(uuids::namespace)?), name).map(AsObject)
}

/// `uuid3` as text.
#[pyfunction]
pub fn uuid3_string(namespace: &Bound<'_, PyAny>, name: &Bound<'_, PyAny>) -> Result<AsText> {
    Ok(AsText(uuid3(namespace, name)?.0))
}

/// Version 4: random.
#[pyfunction]
#[inline]
pub fn uuid4() -> Result<AsObject> {
    mint(|minter| minter.uuid4()).map(AsObject)
}

/// `uuid4` as text.
#[pyfunction]
pub fn uuid4_string() -> Result<AsText> {
    Ok(AsText(uuid4()?.0))
}

/// Version 5: the SHA-1 of a name.
#[pyfunction]
#[inline]
pub fn uuid5(namespace: &Bound<'_, PyAny>, name: &Bound<'_, PyAny>) -> Result<AsObject> {
    hash_name(NameHasher::v5(uuids::namespace(&input(namespace)?)?), name).map(AsObject)
}

/// `uuid5` as text.
#[pyfunction]
pub fn uuid5_string(namespace: &Bound<'_, PyAny>, name: &Bound<'_, PyAny>) -> Result<AsText> {
    Ok(AsText(uuid5(namespace, name)?.0))
}

/// Version 6: as version 1, sorting by time.
#[pyfunction]
#[pyo3(signature = (*, node = None))]
#[inline]
pub fn uuid6(py: Python<'_>, node: Option<&Bound<'_, PyAny>>) -> Result<AsObject> {
    let node = uuids::node(&optional(node)?)?;
    mint_now(py, |minter, now| minter.uuid6(now, node)).map(AsObject)
}

/// `uuid6` as text.
#[pyfunction]
#[pyo3(signature = (*, node = None))]
pub fn uuid6_string(py: Python<'_>, node: Option<&Bound<'_, PyAny>>) -> Result<AsText> {
    Ok(AsText(uuid6(py, node)?.0))
}

/// Version 7: milliseconds, then random bits.
#[pyfunction]
#[pyo3(signature = (time = None))]
#[inline]
pub fn uuid7(py: Python<'_>, time: Option<&Bound<'_, PyAny>>) -> Result<AsObject> {
    let Some(time) = time else { return mint_now(py, |minter, now| minter.uuid7(now)).map(AsObject) };
    let time = input(time)?.time()?;
    mint(|minter| minter.uuid7_at(time)).map(AsObject)
}

/// `uuid7` as text.
#[pyfunction]
#[pyo3(signature = (time = None))]
pub fn uuid7_string(py: Python<'_>, time: Option<&Bound<'_, PyAny>>) -> Result<AsText> {
    Ok(AsText(uuid7(py, time)?.0))
}

/// Version 8: your own 16 bytes.
#[pyfunction]
#[inline]
pub fn uuid8(data: &Bound<'_, PyAny>) -> Result<AsObject> {
    Ok(AsObject(snowmint::uuid8(uuids::data(&input(data)?)?)))
}

/// `uuid8` as text.
#[pyfunction]
pub fn uuid8_string(data: &Bound<'_, PyAny>) -> Result<AsText> {
    Ok(AsText(uuid8(data)?.0))
}

/// `(low, high)` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`.
#[pyfunction]
pub fn uuid7_bounds(start: &Bound<'_, PyAny>, end: &Bound<'_, PyAny>) -> Result<(AsObject, AsObject)> {
    let range = snowmint::uuid7_bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((AsObject(range.start), AsObject(range.end)))
}

/// Reads a UUID of any version.
#[pyfunction]
pub fn decode_uuid<'py>(value: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    static RESULT: LazyResult = LazyResult::new(
        "DecodedUuid",
        |value| Ok(DecodedUuid::from(uuids::uuid(value)?).time),
        |value| uuids::uuid(value).map(uuids::describe),
    );
    RESULT.decode(value)
}

/// Whether `decode_uuid` would succeed.
#[pyfunction]
pub fn is_uuid(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    check(value, |value| uuids::uuid(value).is_ok())
}
