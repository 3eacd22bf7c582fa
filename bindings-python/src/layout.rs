//! Layouts, decoded IDs and encodings.

use crate::daemon_threads::guard_thread;
use crate::datetimes::datetime;
use crate::errors::Result;
use crate::inputs::{check, field_values, flag, id_input, input, optional};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyString, PyType};
use snowmint_bindings::layouts;
use snowmint_core::{self as core, IdKind, Time, snowflake::IdText};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// What the bits of a Snowflake ID mean: a preset's name or a spec.
#[pyclass(frozen, module = "snowmint")]
pub struct Layout {
    pub inner: core::Layout,
    /// The keys of `Decoded.fields`, made once.
    names: Vec<Py<PyString>>,
}

impl Layout {
    /// Takes a `Layout` as it is, and parses anything else.
    pub fn from_argument<'py>(layout: &Bound<'py, PyAny>) -> Result<Bound<'py, Self>> {
        match layout.cast::<Self>() {
            Ok(layout) => Ok(layout.clone()),
            Err(_) => Ok(Bound::new(layout.py(), Self::new(layout)?)?),
        }
    }
}

#[pymethods]
impl Layout {
    #[new]
    fn new(spec: &Bound<'_, PyAny>) -> Result<Self> {
        let inner = match spec.cast::<Self>() {
            Ok(layout) => layout.get().inner.clone(),
            Err(_) => layouts::layout(&input(spec)?)?,
        };
        let names = inner.value_fields().map(|field| PyString::intern(spec.py(), &field.name).unbind()).collect();
        Ok(Self { inner, names })
    }

    /// The name of every preset, aliases included.
    #[staticmethod]
    fn presets() -> Vec<&'static str> {
        core::Layout::preset_names().collect()
    }

    /// Works out the layout of IDs from the times at which their rows were made.
    #[staticmethod]
    fn infer<'py>(ids: &Bound<'py, PyAny>, times: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        crate::inference::infer(ids.py().get_type::<Self>(), ids, times)
    }

    /// Reads the time and the fields of an ID.
    fn decode(slf: Py<Self>, id: &Bound<'_, PyAny>) -> Result<Decoded> {
        let (py, id, Self { inner, names }) = (id.py(), id_input(id)?.id()?, slf.get());
        let (time, fields) = (inner.time_of(id)?, PyDict::new(py));
        for (name, field) in names.iter().zip(inner.value_fields()) {
            fields.set_item(name, field.read(id) as i64)?;
        }
        Ok(Decoded { id, time, unix_ms: PyInt::new(py, time.unix_ms()).unbind(), fields: fields.unbind(), layout: slf })
    }

    /// Whether it is an ID of this layout that a BIGINT column takes as it is: an integer, or digits alone.
    fn is_valid(&self, id: &Bound<'_, PyAny>) -> PyResult<bool> {
        check(id, |id| layouts::is_valid(&self.inner, id))
    }

    /// The time of an ID in Unix milliseconds.
    #[pyo3(signature = (id, *, allow_rounded = None), text_signature = "($self, id, *, allow_rounded=False)")]
    fn unix_ms(&self, id: &Bound<'_, PyAny>, allow_rounded: Option<&Bound<'_, PyAny>>) -> Result<i64> {
        Ok(layouts::time_of(&self.inner, &id_input(id)?, flag(allow_rounded, "allow_rounded")?)?.unix_ms())
    }

    /// Decodes a whole column of IDs into a dict of int64 columns: `unix_ms` and each field.
    #[pyo3(
        signature = (ids, columns = None, errors = None, *, allow_rounded = None, signed = None),
        text_signature = "($self, ids, columns=None, errors='raise', *, allow_rounded=False, signed=False)"
    )]
    fn decode_many<'py>(
        &self,
        ids: &Bound<'py, PyAny>,
        columns: Option<&Bound<'py, PyAny>>,
        errors: Option<&Bound<'py, PyAny>>,
        allow_rounded: Option<&Bound<'py, PyAny>>,
        signed: Option<&Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyDict>> {
        crate::columns::decode(IdKind::Snowflake(self.inner.clone()), ids, columns, errors, allow_rounded, signed)
    }

    /// The ID with this time, floored to the tick, and these values. Nothing makes it unique.
    #[pyo3(signature = (time, fields = None))]
    fn compose(&self, time: &Bound<'_, PyAny>, fields: Option<&Bound<'_, PyAny>>) -> Result<u64> {
        Ok(self.inner.compose(input(time)?.time()?, layouts::field_values(&field_values(fields)?))?)
    }

    /// `(low, high)` such that `low <= id < high` for exactly the IDs with `start <= time < end`.
    fn bounds(&self, start: &Bound<'_, PyAny>, end: &Bound<'_, PyAny>) -> Result<(u128, u128)> {
        let range = self.inner.bounds(input(start)?.time()?, input(end)?.time()?)?;
        Ok((range.start, range.end))
    }

    /// A SQL expression for the time, or another `part`, of the IDs in a column.
    #[pyo3(signature = (column, dialect, part = None), text_signature = "($self, column, dialect, part='time')")]
    fn sql(
        &self,
        column: &Bound<'_, PyAny>,
        dialect: &Bound<'_, PyAny>,
        part: Option<&Bound<'_, PyAny>>,
    ) -> Result<String> {
        Ok(snowmint_bindings::sql::expression(&self.inner, &input(column)?, &input(dialect)?, &optional(part)?)?)
    }

    /// The start of the last tick that a generator can use, or None after the year 9999.
    #[getter]
    fn expires_at<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        self.inner.expires_at().in_calendar().ok().map(|time| datetime(py, time)).transpose()
    }

    /// The most IDs a second for one set of field values, or None without a sequence.
    #[getter]
    fn ids_per_second(&self) -> Option<Rate> {
        self.inner
            .ids_per_second()
            .map(|rate| if rate.fract() == 0.0 { Rate::Whole(rate as u128) } else { Rate::Other(rate) })
    }

    /// The width of each field, from high bits to low.
    #[getter]
    fn field_bits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.inner.fields().iter().map(|field| (&field.name, field.bits)).into_py_dict(py)
    }

    /// How many bits lie below each field.
    #[getter]
    fn field_shifts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.inner.fields().iter().map(|field| (&field.name, field.shift)).into_py_dict(py)
    }

    /// The time at which the time field is 0.
    #[getter]
    fn epoch<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        datetime(py, self.inner.epoch())
    }

    /// The microseconds in one step of the time field.
    #[getter]
    fn tick_us(&self) -> i64 {
        self.inner.tick_micros().0
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Layout('{}')", self.inner)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner == other.inner
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.inner)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}

#[derive(IntoPyObject)]
enum Rate {
    Whole(u128),
    Other(f64),
}

/// A Snowflake ID with its time and fields.
#[pyclass(frozen, module = "snowmint")]
pub struct Decoded {
    layout: Py<Layout>,
    /// The ID itself.
    #[pyo3(get)]
    id: u64,
    time: Time,
    // Stored objects, unlike computed attributes, are read without a call into this module.
    /// The start of its tick in Unix milliseconds.
    #[pyo3(get)]
    unix_ms: Py<PyInt>,
    /// The value of every field but time.
    #[pyo3(get)]
    fields: Py<PyDict>,
}

impl Drop for Decoded {
    /// The program may have put its own objects in `fields`, and dropping them runs their finalizers.
    fn drop(&mut self) {
        guard_thread();
    }
}

#[pymethods]
impl Decoded {
    /// The start of its tick, in UTC.
    #[getter]
    fn time<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        datetime(py, self.time)
    }

    /// The label of each field whose value has one.
    #[getter]
    fn labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = self.layout.get().inner.value_fields();
        fields.filter_map(|field| Some((&field.name, field.label(self.id)?))).into_py_dict(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        guard_thread();
        Ok(format!("Decoded(id={}, time='{}', fields={})", self.id, self.time, self.fields.bind(py)))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.id == other.id && self.layout.get().inner == other.layout.get().inner
    }

    fn __hash__(&self) -> u64 {
        self.id
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u64,))> {
        Ok((self.layout.bind(py).getattr("decode")?, (self.id,)))
    }
}

/// Writes an ID in an encoding.
#[pyfunction]
pub fn format_id<'py>(id: &Bound<'py, PyAny>, encoding: &Bound<'py, PyAny>) -> Result<Bound<'py, PyString>> {
    Ok(PyString::new(
        id.py(),
        layouts::encoding(&input(encoding)?)?.format_into(id_input(id)?.id()?, &mut IdText::default()),
    ))
}

/// Reads an ID that is written in an encoding.
#[pyfunction]
#[pyo3(signature = (text, encoding = None), text_signature = "(text, encoding='decimal')")]
pub fn parse_id(text: &Bound<'_, PyAny>, encoding: Option<&Bound<'_, PyAny>>) -> Result<u64> {
    Ok(layouts::parse_id(&input(text)?, &optional(encoding)?)?)
}
