//! UUIDs, as `uuid.UUID` and as text.

use crate::convert::{Result, byte_count, input, optional, result};
use crate::exiting::guard_thread;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PySlice, PyString, PyType};
use pyo3::{PyTypeInfo, ffi, intern};
use snowmint_core::uuids::{self, NameHasher};
use snowmint_core::{Input, MAX_LENGTH, Uuid, error};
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
    guard_thread();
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

/// A name is the one argument that may have any length. A long one is read a piece at a time.
#[inline]
fn hash_name(mut hasher: NameHasher, name: Argument<'_, '_>) -> Result<Uuid> {
    let is_bytes = || {
        name.is_instance_of::<PyBytes>()
            || name.is_instance_of::<PyByteArray>()
            || name.is_instance_of::<PyMemoryView>()
    };
    match input(name)? {
        Input::Other(_) if let Ok(text) = name.cast::<PyString>() => {
            hash_slices::<PyString>(&mut hasher, text, text.code_point_len()?)?;
        }
        Input::Other(_) if is_bytes() => {
            hash_slices::<PyMemoryView>(&mut hasher, &flat_view(name)?, byte_count(name)?)?
        }
        whole => hasher.update(&whole)?,
    }
    Ok(hasher.finish())
}

/// Slices by the method of the built-in class `T`, since a subclass's own could give other contents.
#[cold]
fn hash_slices<T: PyTypeInfo>(hasher: &mut NameHasher, name: Argument<'_, '_>, length: usize) -> Result<()> {
    let get_item = name.py().get_type::<T>().getattr("__getitem__")?;
    for start in (0..length).step_by(MAX_LENGTH) {
        let slice = PySlice::new(name.py(), start as isize, (start + MAX_LENGTH) as isize, 1);
        hasher.update(&input(&get_item.call1((name, slice))?)?)?;
    }
    Ok(())
}

/// A memoryview of single bytes. Only a view with gaps needs a copy for that.
#[cold]
fn flat_view<'py>(bytes: Argument<'_, 'py>) -> Result<Bound<'py, PyAny>> {
    let view = PyMemoryView::from(bytes)?;
    view.call_method1("cast", ("B",)).or_else(|_| {
        let copy = view.call_method0("tobytes").map_err(|_| {
            error!(InvalidField, "the name is a view with gaps, whose copy is over the limit of this process's memory")
        })?;
        Ok(PyMemoryView::from(&copy)?.into_any())
    })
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
    (namespace: Argument<'_, 'py>, name: Argument<'_, 'py>) => hash_name(NameHasher::v3(&input(namespace)?)?, name));
twins!("Version 4: random.", uuid4, uuid4_string, (), () => minter().uuid4());
twins!("Version 5: the SHA-1 of a name.", uuid5, uuid5_string, (namespace, name),
    (namespace: Argument<'_, 'py>, name: Argument<'_, 'py>) => hash_name(NameHasher::v5(&input(namespace)?)?, name));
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
