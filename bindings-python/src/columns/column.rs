//! A column of results, which NumPy, pandas, polars and pyarrow take without copying.

use super::arrow;
use crate::exiting::guard_thread;
use memmap2::MmapMut;
use pyo3::exceptions::{PyBufferError, PyIndexError, PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList, PyMemoryView, PySlice};
use pyo3::{IntoPyObjectExt, ffi};
use std::{ffi::c_int, ptr, slice, sync::Arc};

/// From this many cells on, a column gets pages of its own.
const MAPPED_FROM: usize = 1 << 19;
/// Linux aligns a mapping to huge pages only if it is a whole number of them.
const HUGE_PAGE: usize = 2 << 20;

/// A column's memory. Most of the time for a large one goes on page faults, so it asks for huge pages, as NumPy does.
pub enum Cells {
    Heap(Vec<i64>),
    /// A mapping, and how many cells are at its start.
    Mapped(MmapMut, usize),
}

impl Cells {
    pub fn zeroed(length: usize) -> PyResult<Self> {
        if length < MAPPED_FROM {
            return Ok(Self::Heap(vec![0; length]));
        }
        let map = MmapMut::map_anon(
            length.checked_mul(8).and_then(|size| size.checked_next_multiple_of(HUGE_PAGE)).unwrap_or(usize::MAX),
        )
        .map_err(|cause| PyMemoryError::new_err(cause.to_string()))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map, length))
    }

    fn as_slice(&self) -> &[i64] {
        match self {
            Self::Heap(cells) => cells,
            // SAFETY: the mapping is page-aligned and has room for them, and any bytes are a valid i64.
            Self::Mapped(map, length) => unsafe { slice::from_raw_parts(map.as_ptr().cast(), *length) },
        }
    }

    pub fn as_mut_slice(&mut self) -> &mut [i64] {
        match self {
            Self::Heap(cells) => cells,
            // SAFETY: as in `as_slice`.
            Self::Mapped(map, length) => unsafe { slice::from_raw_parts_mut(map.as_mut_ptr().cast(), *length) },
        }
    }
}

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
        arrow::lend(
            py,
            (self.cells.clone(), self.validity.clone()),
            (self.cells.as_slice(), &self.validity, self.null_count),
        )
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
