//! A column of results, which NumPy, pandas, polars and pyarrow take without copying.

use super::{arrow, cells::Cells};
use crate::exiting::guard_thread;
use pyo3::exceptions::{PyBufferError, PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList, PyMemoryView, PySlice};
use pyo3::{IntoPyObjectExt, ffi};
use std::{ffi::c_int, ptr, sync::Arc};

/// A read-only column of int64 values, some of which may be null.
#[pyclass(frozen, sequence, module = "snowmint")]
pub struct Column {
    cells: Arc<Cells>,
    validity: Arc<Vec<u8>>,
    /// How many rows are null.
    #[pyo3(get)]
    null_count: usize,
    /// The buffer protocol wants this and the stride by address.
    length: isize,
}

impl Column {
    pub fn new(cells: Cells, validity: Arc<Vec<u8>>) -> Self {
        let null_count = validity.iter().map(|bits| bits.count_zeros() as usize).sum();
        Self { length: cells.as_slice().len() as isize, cells: Arc::new(cells), validity, null_count }
    }

    fn get(&self, row: usize) -> Option<i64> {
        let is_valid = self.validity.get(row / 8).is_none_or(|bits| bits >> (row % 8) & 1 == 1);
        is_valid.then(|| self.cells.as_slice()[row])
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
            let row = |count: usize| self.get((rows.start + count as isize * rows.step) as usize);
            return Ok(PyList::new(index.py(), (0..rows.slicelength).map(row))?.into_any());
        }
        match index.extract::<isize>()? {
            row if !(-self.length..self.length).contains(&row) => {
                Err(PyIndexError::new_err("column index out of range"))
            }
            row => self.get(row.rem_euclid(self.length) as usize).into_bound_py_any(index.py()),
        }
    }

    /// Comparing with a number would give one False, where a NumPy user expects a mask.
    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        guard_thread();
        match other.cast::<Self>().map(Bound::get) {
            Ok(other) => {
                Ok(self.length == other.length && (0..self.__len__()).all(|row| self.get(row) == other.get(row)))
            }
            Err(_) if other.hasattr("__float__")? => {
                Err(PyTypeError::new_err("to compare each value, use numpy.asarray(column)"))
            }
            Err(_) => self.tolist(other.py())?.as_any().eq(other),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.tolist(py)?.try_iter()?.into_any())
    }

    /// The values as ints, with None for a null.
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        guard_thread();
        PyList::new(py, (0..self.__len__()).map(|row| self.get(row)))
    }

    /// NumPy has no null, so a column with any becomes exact objects rather than zeros or floats.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        slf: &Bound<'py, Self>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        guard_thread();
        let (py, has_nulls) = (slf.py(), slf.get().null_count > 0);
        if has_nulls && copy == Some(false) {
            return Err(PyValueError::new_err("a column with nulls can't become a NumPy array without a copy"));
        }
        let values = if has_nulls { slf.get().tolist(py)?.into_any() } else { PyMemoryView::from(slf)?.into_any() };
        let options = PyDict::new(py);
        options.set_item("dtype", dtype)?;
        py.import("numpy")?.call_method(if copy == Some(true) { "array" } else { "asarray" }, (values,), Some(&options))
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        #[allow(unused_variables, reason = "the protocol lets a producer ignore it")] requested_schema: Option<
            Bound<'py, PyAny>,
        >,
    ) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
        guard_thread();
        arrow::lend(py, self.cells.clone(), self.validity.clone(), self.null_count)
    }

    unsafe fn __getbuffer__(slf: Bound<'_, Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
        let column = slf.get();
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

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyList>,))> {
        guard_thread();
        Ok((slf.getattr("_from_list")?, (slf.get().tolist(slf.py())?,)))
    }

    #[staticmethod]
    fn _from_list(values: Vec<Option<i64>>) -> Self {
        let mut validity = vec![0xff; values.len().div_ceil(8)];
        for (row, _) in values.iter().enumerate().filter(|(_, value)| value.is_none()) {
            validity[row / 8] &= !(1 << (row % 8));
        }
        Self::new(Cells::Heap(values.into_iter().map(Option::unwrap_or_default).collect()), Arc::new(validity))
    }

    fn __repr__(&self) -> String {
        let head = (0..self.__len__().min(5)).map(|row| self.get(row).map_or("None".into(), |value| value.to_string()));
        let more = if self.length > 5 { ", ..." } else { "" };
        format!("Column([{}{more}], length={})", head.collect::<Vec<_>>().join(", "), self.length)
    }
}
