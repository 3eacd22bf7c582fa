//! UUIDs, as `uuid.UUID` and as text.

use crate::errors::Result;
use crate::inputs::{check, input, optional};
use crate::minting::{mint, mint_now};
use crate::outputs::{ResultClass, ascii, uuid_class, uuid_object};
use crate::uuid_names::hash_name;
use pyo3::prelude::*;
use pyo3::types::PyString;
use snowmint_bindings::{formats, uuids};
use snowmint_core::Minter;
use snowmint_core::formats::uuid::{AnyUuid, NameHasher, to_ascii};

type Given<'a, 'py> = &'a Bound<'py, PyAny>;

/// Declares a function that gives a `uuid.UUID`, and its twin that gives text, from a body that gives a `Result<Uuid>`.
macro_rules! twins {
    ($(#[$attribute:meta])* fn $name:ident, $twin:ident($py:ident $(, $argument:ident: $type:ty)*) $body:block) => {
        #[pyfunction]
        $(#[$attribute])*
        pub fn $name<'py>($py: Python<'py> $(, $argument: $type)*) -> Result<Bound<'py, PyAny>> {
            Ok(uuid_object($py, $body?)?)
        }

        #[pyfunction]
        $(#[$attribute])*
        /// It is given as text.
        pub fn $twin<'py>($py: Python<'py> $(, $argument: $type)*) -> Result<Bound<'py, PyString>> {
            ascii($py, &to_ascii($body?))
        }
    };
}

twins! {
    /// Version 1: a time and a node, random unless given.
    #[pyo3(signature = (*, node = None))]
    fn uuid1, uuid1_string(py, node: Option<Given<'_, '_>>) {
        let node = uuids::node(&optional(node)?)?;
        mint_now(py, |minter, now| minter.uuid1(now, node))
    }
}

twins! {
    /// Version 2, DCE Security: 64 values in 7 minutes.
    #[pyo3(signature = (domain, local_id, *, node = None))]
    fn uuid2, uuid2_string(py, domain: Given<'_, '_>, local_id: Given<'_, '_>, node: Option<Given<'_, '_>>) {
        let (domain, local_id) = (uuids::domain(&input(domain)?)?, uuids::local_id(&input(local_id)?)?);
        let node = uuids::node(&optional(node)?)?;
        mint_now(py, |minter, now| minter.uuid2(now, domain, local_id, node))
    }
}

twins! {
    /// Version 3: the MD5 of a name.
    fn uuid3, uuid3_string(py, namespace: Given<'_, '_>, name: Given<'_, '_>) {
        hash_name(NameHasher::v3(input(namespace)?.optional(uuids::namespace)?), name)
    }
}

twins! {
    /// Version 4: random.
    fn uuid4, uuid4_string(py) {
        mint(Minter::uuid4)
    }
}

twins! {
    /// Version 5: the SHA-1 of a name.
    fn uuid5, uuid5_string(py, namespace: Given<'_, '_>, name: Given<'_, '_>) {
        hash_name(NameHasher::v5(uuids::namespace(&input(namespace)?)?), name)
    }
}

twins! {
    /// Version 6: as version 1, sorting by time.
    #[pyo3(signature = (*, node = None))]
    fn uuid6, uuid6_string(py, node: Option<Given<'_, '_>>) {
        let node = uuids::node(&optional(node)?)?;
        mint_now(py, |minter, now| minter.uuid6(now, node))
    }
}

twins! {
    /// Version 7: milliseconds, then random bits.
    #[pyo3(signature = (time = None))]
    fn uuid7, uuid7_string(py, time: Option<Given<'_, '_>>) {
        match time {
            None => mint_now(py, |minter, now| minter.uuid7(now)),
            Some(time) => Ok(snowmint::uuid7_at(input(time)?.time()?)?),
        }
    }
}

twins! {
    /// Version 8: your own 16 bytes.
    fn uuid8, uuid8_string(py, data: Given<'_, '_>) {
        uuids::data(&input(data)?).map(snowmint::uuid8)
    }
}

/// `(low, high)` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`.
#[pyfunction]
pub fn uuid7_bounds<'py>(start: Given<'_, 'py>, end: Given<'_, 'py>) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    let range = snowmint::uuid7_bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((uuid_object(start.py(), range.start)?, uuid_object(start.py(), range.end)?))
}

/// Reads a UUID of any version.
#[pyfunction]
pub fn decode_uuid<'py>(value: Given<'_, 'py>) -> Result<Bound<'py, PyAny>> {
    static DECODED: ResultClass = ResultClass::new("DecodedUuid");
    DECODED.of_id(value.py(), &formats::parse::<AnyUuid>(&input(value)?)?)
}

/// Whether a database's UUID column takes it as it is: a `uuid.UUID`, or 36 characters in either case.
#[pyfunction]
pub fn is_uuid(value: Given<'_, '_>) -> PyResult<bool> {
    Ok(check(value, uuids::is_uuid)? || value.get_type().is_subclass(uuid_class(value.py())?)?)
}
