//! `IdCodec`.

use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use crate::inputs::{check, id_input, input, optional, owned_input};
use crate::outputs::{ascii, uuid_object};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};
use snowmint_bindings::{Input, codecs};
use snowmint_core::Uuid;
use snowmint_core::formats::codec::{Codec, Kind, MAX_KEYS};
use snowmint_core::formats::prefix::MAX_TEXT;

/// Turns a table's keys into opaque public IDs, and back.
#[pyclass(frozen, generic, module = "snowmint")]
pub struct IdCodec(Codec);

/// One key, or a list of them. One more than the limit is enough for the core to refuse it.
fn keys(key: &Bound<'_, PyAny>) -> PyResult<Vec<Input<'static>>> {
    guard_thread();
    if key.is_instance_of::<PyList>() || key.is_instance_of::<PyTuple>() {
        key.try_iter()?.take(MAX_KEYS + 1).map(|key| owned_input(&key?)).collect()
    } else {
        Ok(vec![owned_input(key)?])
    }
}

#[pymethods]
impl IdCodec {
    #[new]
    #[pyo3(signature = (prefix, key = None, *, kind = None), text_signature = "(prefix, key, *, kind='int')")]
    fn new(prefix: &Bound<'_, PyAny>, key: Option<&Bound<'_, PyAny>>, kind: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        let keys = key.map(keys).transpose()?.unwrap_or_default();
        Ok(Self(codecs::codec(&input(prefix)?, &optional(kind)?, Some(&keys))?))
    }

    /// A codec with no key, which hides nothing.
    #[staticmethod]
    #[pyo3(signature = (prefix, kind = None), text_signature = "(prefix, kind='int')")]
    fn plain(prefix: &Bound<'_, PyAny>, kind: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        Ok(Self(codecs::codec(&input(prefix)?, &optional(kind)?, None)?))
    }

    /// What its texts start with, before the underscore.
    #[getter]
    fn prefix(&self) -> &str {
        self.0.prefix()
    }

    /// What it encodes: "int" or "uuid".
    #[getter]
    fn kind(&self) -> &str {
        self.0.kind().as_str()
    }

    /// The public ID.
    fn encode<'py>(&self, id: &Bound<'py, PyAny>) -> Result<Bound<'py, PyString>> {
        ascii(id.py(), self.0.write(codecs::id(&self.0, &id_input(id)?)?, &mut [0; MAX_TEXT]))
    }

    /// The ID that a public one stands for.
    fn decode<'py>(&self, text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let (py, id) = (text.py(), codecs::decode(&self.0, &input(text)?)?);
        Ok(match self.0.kind() {
            Kind::Int => PyInt::new(py, id as u64).into_any(),
            Kind::Uuid => uuid_object(py, Uuid::from_u128(id))?,
        })
    }

    /// Whether `decode` would give a UUID, or an integer that a BIGINT holds.
    fn is_valid(&self, text: &Bound<'_, PyAny>) -> PyResult<bool> {
        check(text, |text| codecs::is_valid(&self.0, text))
    }

    fn __repr__(&self) -> String {
        let (prefix, kind) = (self.prefix(), self.kind());
        match self.0.is_keyed() {
            true => format!("IdCodec('{prefix}', <hidden key>, kind='{kind}')"),
            false => format!("IdCodec.plain('{prefix}', kind='{kind}')"),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&str, &str))> {
        if self.0.is_keyed() {
            let message =
                "cannot pickle a keyed IdCodec, which would store its key: make it in the process that uses it";
            return Err(PyTypeError::new_err(message));
        }
        Ok((py.get_type::<Self>().getattr("plain")?, (self.prefix(), self.kind())))
    }

    /// It never changes, so it is its own copy. Frameworks copy the arguments of their fields.
    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}
