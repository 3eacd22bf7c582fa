//! A column of results, which NumPy, pandas, polars and pyarrow take without copying.

use super::{arrow, cells::Cells};
use crate::daemon_threads::guard_thread;
use crate::datetimes::datetime;
use pyo3::exceptions::{PyBufferError, PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList, PyMemoryView, PySlice};
use pyo3::{IntoPyObjectExt, ffi};
use snowmint_core::Time;
use snowmint_core::columns::{NOT_A_TIME, TIME};
use std::{ffi::c_int, ptr, sync::Arc};

/// What a column's cells count.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Field,
    UnixMs,
    /// Unix microseconds, which are shown as timestamps.
    Time,
}

impl Meaning {
    const NAMES: [(&str, Self); 2] = [("unix_ms", Self::UnixMs), (TIME, Self::Time)];

    fn of(column: &str) -> Self {
        Self::NAMES.iter().find(|(name, _)| *name == column).map_or(Self::Field, |(_, meaning)| *meaning)
    }

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, meaning)| *meaning == self).map_or("", |(name, _)| name)
    }
}

/// A read-only column of int64 values or of timestamps in UTC, some of which may be null.
#[pyclass(frozen, sequence, generic, module = "snowmint")]
pub struct Column {
    meaning: Meaning,
    cells: Arc<Cells>,
    validity: Arc<Vec<u8>>,
    /// How many rows are null.
    #[pyo3(get)]
    null_count: usize,
    /// The buffer protocol wants this and the stride by address.
    length: isize,
}

impl Column {
    pub fn new(name: &str, cells: Cells, validity: Arc<Vec<u8>>) -> Self {
        let null_count = validity.iter().map(|bits| bits.count_zeros() as usize).sum();
        let (meaning, length) = (Meaning::of(name), cells.as_slice().len() as isize);
        Self { meaning, length, cells: Arc::new(cells), validity, null_count }
    }

    fn get(&self, row: usize) -> Option<i64> {
        let is_valid = self.validity.get(row / 8).is_none_or(|bits| bits >> (row % 8) & 1 == 1);
        is_valid.then(|| self.cells.as_slice()[row])
    }

    fn is_time(&self) -> bool {
        self.meaning == Meaning::Time
    }

    /// A row as Python shows it. As in `decode_uuid`, a time that no datetime holds is None.
    fn object<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, PyAny>> {
        match self.get(row) {
            Some(us) if self.is_time() => match Time::from_unix_us(us).in_calendar() {
                Ok(time) => Ok(datetime(py, time)?),
                Err(_) => Ok(py.None().into_bound(py)),
            },
            value => value.into_bound_py_any(py),
        }
    }

    fn list<'py>(&self, py: Python<'py>, rows: impl Iterator<Item = usize>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for row in rows {
            list.append(self.object(py, row)?)?;
        }
        Ok(list)
    }
}

#[pymethods]
impl Column {
    fn __len__(&self) -> usize {
        self.length as usize
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        guard_thread();
        if let Ok(slice) = index.cast::<PySlice>() {
            let rows = slice.indices(self.length)?;
            let row = |count: usize| (rows.start + count as isize * rows.step) as usize;
            return Ok(self.list(index.py(), (0..rows.slicelength).map(row))?.into_any());
        }
        match index.extract::<isize>()? {
            row if !(-self.length..self.length).contains(&row) => {
                Err(PyIndexError::new_err("column index out of range"))
            }
            row => self.object(index.py(), row.rem_euclid(self.length) as usize),
        }
    }

    /// Comparing with a number or a time would give one False, where a NumPy user expects a mask.
    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        guard_thread();
        match other.cast::<Self>().map(Bound::get) {
            Ok(other) => {
                let is_alike = self.length == other.length && self.is_time() == other.is_time();
                Ok(is_alike && (0..self.__len__()).all(|row| self.get(row) == other.get(row)))
            }
            Err(_) if other.hasattr("__float__")? || self.is_time() && other.hasattr("isoformat")? => {
                Err(PyTypeError::new_err("to compare each value, use numpy.asarray(column)"))
            }
            Err(_) => self.tolist(other.py())?.as_any().eq(other),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.tolist(py)?.try_iter()?.into_any())
    }

    /// The values as ints or aware datetimes, with None for a null.
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        guard_thread();
        self.list(py, 0..self.__len__())
    }

    /// NumPy has no null integer, so a column with any becomes exact objects rather than zeros or floats.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        slf: &Bound<'py, Self>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        guard_thread();
        let (py, has_nulls) = (slf.py(), slf.get().null_count > 0);
        if let column @ Self { meaning: Meaning::Time, length, .. } = slf.get() {
            let cells = column.cells.clone();
            let plain =
                Self { meaning: Meaning::Field, cells, validity: Arc::default(), null_count: 0, length: *length };
            return py.import("snowmint._columns")?.call_method1("datetimes", (plain, dtype, copy));
        }
        if has_nulls && copy.as_ref().map(Bound::is_truthy).transpose()? == Some(false) {
            return Err(PyValueError::new_err("a column with nulls can't become a NumPy array without a copy"));
        }
        let values = if has_nulls { slf.get().tolist(py)?.into_any() } else { PyMemoryView::from(slf)?.into_any() };
        py.import("snowmint._columns")?.call_method1("array", (values, dtype, copy))
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        slf: &Bound<'py, Self>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        guard_thread();
        let (py, column) = (slf.py(), slf.get());
        if let Some(schema) = requested_schema {
            if !schema.is_instance_of::<PyCapsule>() {
                return Err(PyTypeError::new_err("`requested_schema` must be the result of `__arrow_c_schema__()`"));
            }
            let arguments = (slf, schema, column.meaning == Meaning::UnixMs);
            let capsules = py.import("snowmint._columns")?.call_method1("cast", arguments)?;
            if !capsules.is_none() {
                return Ok(capsules);
            }
        }
        let format = if column.is_time() { c"tsu:UTC" } else { c"l" };
        arrow::lend(py, format, column.cells.clone(), column.validity.clone(), column.null_count)?.into_bound_py_any(py)
    }

    unsafe fn __getbuffer__(slf: Bound<'_, Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
        let column = slf.get();
        // NumPy would prefer a buffer to `__array__`, and so get integers.
        if column.is_time() {
            return Err(PyBufferError::new_err("a column of times has no plain buffer: use numpy.asarray() or Arrow"));
        }
        if column.null_count > 0 {
            return Err(PyBufferError::new_err("a column with nulls has no plain buffer: use tolist() or Arrow"));
        }
        let cells = column.cells.as_slice().as_ptr().cast_mut().cast();
        // SAFETY: Python passes a view to fill. It holds a reference to the frozen column, which keeps the cells and
        // `length` in place. FillInfo has pointed the strides, if wanted, at the item size.
        unsafe {
            if ffi::PyBuffer_FillInfo(view, slf.as_ptr(), cells, column.length * 8, 1, flags) != 0 {
                return Err(PyErr::fetch(slf.py()));
            }
            let view = &mut *view;
            view.itemsize = 8;
            if !view.format.is_null() {
                view.format = if size_of::<std::ffi::c_long>() == 8 { c"l" } else { c"q" }.as_ptr().cast_mut();
            }
            if !view.shape.is_null() {
                view.shape = ptr::from_ref(&column.length).cast_mut();
            }
        }
        Ok(())
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        guard_thread();
        let column = slf.get();
        let values = PyList::new(slf.py(), (0..column.__len__()).map(|row| column.get(row)))?;
        (slf.getattr("_from_list")?, (values, column.meaning.name())).into_bound_py_any(slf.py())
    }

    /// A stored pickle may hold no name.
    #[staticmethod]
    #[pyo3(signature = (values, name = ""))]
    fn _from_list(values: Vec<Option<i64>>, name: &str) -> Self {
        let mut validity = vec![0xff; values.len().div_ceil(8)];
        for (row, _) in values.iter().enumerate().filter(|(_, value)| value.is_none()) {
            validity[row / 8] &= !(1 << (row % 8));
        }
        let null = if name == TIME { NOT_A_TIME } else { 0 };
        Self::new(
            name,
            Cells::Heap(values.into_iter().map(|value| value.unwrap_or(null)).collect()),
            Arc::new(validity),
        )
    }

    fn __repr__(&self) -> String {
        let show = |value: i64| if self.is_time() { Time::from_unix_us(value).to_string() } else { value.to_string() };
        let head = (0..self.__len__().min(5)).map(|row| self.get(row).map_or("None".into(), show));
        let more = if self.length > 5 { ", ..." } else { "" };
        format!("Column([{}{more}], length={})", head.collect::<Vec<_>>().join(", "), self.length)
    }
}
