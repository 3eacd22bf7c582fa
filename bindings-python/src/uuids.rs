//! UUIDs, as `uuid.UUID` and as text.

use crate::convert::{Result, input, optional, result};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use pyo3::{ffi, intern};
use snowmint_core::{Uuid, uuids};
use snowmint_native::{clock, minter};

type Argument<'a, 'py> = &'a Bound<'py, PyAny>;

fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static UUID: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    UUID.import(py, "uuid", "UUID")
}

/// The value of a `uuid.UUID`.
pub fn from_object(value: &Bound<'_, PyAny>) -> PyResult<Option<Uuid>> {
    if !value.is_instance(class(value.py())?)? {
        return Ok(None);
    }
    Ok(Some(Uuid::from_u128(value.getattr(intern!(value.py(), "int"))?.extract()?)))
}

/// Sets the two attributes that unpickling sets, since `UUID.__init__` takes several times as long as all the rest.
fn object(py: Python<'_>, uuid: Uuid) -> PyResult<Bound<'_, PyAny>> {
    static UNKNOWN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let unknown = UNKNOWN
        .get_or_try_init(py, || py.import("uuid")?.getattr("SafeUUID")?.getattr("unknown").map(Bound::unbind))?;
    let integer = uuid.as_u128().into_pyobject(py)?;
    // SAFETY: these are the C forms of `object.__new__` and `object.__setattr__`, given live objects, with their
    // failures checked.
    unsafe {
        let object = Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(class(py)?.as_type_ptr(), 0))?;
        for (name, value) in [(intern!(py, "int"), integer.as_ptr()), (intern!(py, "is_safe"), unknown.as_ptr())] {
            if ffi::PyObject_GenericSetAttr(object.as_ptr(), name.as_ptr(), value) != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        Ok(object)
    }
}

/// Defines a function that returns a `uuid.UUID`, and its twin that returns text. Arguments are converted before the
/// minter is locked: converting may run Python code, and with it another thread that wants the lock.
macro_rules! twins {
    ($doc:literal, $name:ident, $twin:ident, $signature:tt, ($($argument:ident: $type:ty),*) => $make:expr) => {
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = $signature)]
        pub fn $name<'py>(py: Python<'py>, $($argument: $type),*) -> Result<Bound<'py, PyAny>> {
            let uuid = $make?;
            Ok(object(py, uuid)?)
        }

        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = $signature)]
        pub fn $twin<'py>(py: Python<'py>, $($argument: $type),*) -> Result<Bound<'py, PyString>> {
            let uuid = $make?;
            Ok(PyString::new(py, uuid.hyphenated().encode_lower(&mut [0; 36])))
        }
    };
}

twins!("Version 1: a time and a node, random unless given.", uuid1, uuid1_string, (*, node = None),
    (node: Option<Argument<'_, 'py>>) => optional(node).map(|node| minter().uuid1(clock::now(), &node))?);
twins!("Version 2, DCE Security: 64 values in 7 minutes.", uuid2, uuid2_string, (domain, local_id, *, node = None),
    (domain: Argument<'_, 'py>, local_id: Argument<'_, 'py>, node: Option<Argument<'_, 'py>>) => {
        let (domain, local_id, node) = (input(domain)?, input(local_id)?, optional(node)?);
        minter().uuid2(clock::now(), &domain, &local_id, &node)
    }
);
twins!("Version 3: the MD5 of a name.", uuid3, uuid3_string, (namespace, name),
    (namespace: Argument<'_, 'py>, name: Argument<'_, 'py>) => uuids::v3(&input(namespace)?, &input(name)?));
twins!("Version 4: random.", uuid4, uuid4_string, (), () => minter().uuid4());
twins!("Version 5: the SHA-1 of a name.", uuid5, uuid5_string, (namespace, name),
    (namespace: Argument<'_, 'py>, name: Argument<'_, 'py>) => uuids::v5(&input(namespace)?, &input(name)?));
twins!("Version 6: as version 1, sorting by time.", uuid6, uuid6_string, (*, node = None),
    (node: Option<Argument<'_, 'py>>) => optional(node).map(|node| minter().uuid6(clock::now(), &node))?);
twins!("Version 7: milliseconds, then random bits.", uuid7, uuid7_string, (time = None),
    (time: Option<Argument<'_, 'py>>) => match time {
        None => minter().uuid7(clock::now()),
        Some(time) => input(time)?.time().and_then(|time| minter().uuid7_at(time)),
    }
);
twins!("Version 8: your own 16 bytes.", uuid8, uuid8_string, (data),
    (data: Argument<'_, 'py>) => uuids::v8(&input(data)?));

/// `(low, high)` such that `low <= id < high` for the version 7 UUIDs with `start <= time < end`.
#[pyfunction]
pub fn uuid7_bounds<'py>(
    start: Argument<'_, 'py>,
    end: Argument<'_, 'py>,
) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    let (low, high) = uuids::v7_bounds(input(start)?.time()?, input(end)?.time()?)?;
    Ok((object(start.py(), low)?, object(start.py(), high)?))
}

/// Reads a UUID of any version.
#[pyfunction]
pub fn decode_uuid<'py>(value: Argument<'_, 'py>) -> Result<Bound<'py, PyAny>> {
    result(value.py(), "DecodedUuid", uuids::describe(uuids::parse(&input(value)?)?))
}
