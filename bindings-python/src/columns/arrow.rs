//! Arrow's C data interface, as its PyCapsule protocol carries it. The three structs are a frozen ABI; the arrow crates
//! would add megabytes to the wheel for them.

use super::cells::Cells;
use super::chunk::{Chunk, Values};
use super::limits::{over_the_limit, row_limit};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyCapsule;
use snowmint_core::columns::out_of_memory;
use snowmint_core::{Quoted, error};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::{mem, ptr, sync::Arc};

#[repr(C)]
struct Schema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *mut *mut Schema,
    dictionary: *mut Schema,
    release: Option<unsafe extern "C" fn(*mut Schema)>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *const *const u8,
    children: *mut *mut Array,
    dictionary: *mut Array,
    release: Option<unsafe extern "C" fn(*mut Array)>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Stream {
    get_schema: Option<unsafe extern "C" fn(*mut Stream, *mut Schema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Stream, *mut Array) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Stream) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Stream)>,
    private_data: *mut c_void,
}

/// Each struct is released by its own callback when dropped, and is moved out of a capsule by leaving a released one.
macro_rules! owned {
    ($($struct:ident $capsule:literal),*) => {$(
        impl $struct {
            fn released() -> Self {
                // SAFETY: every field is an integer, a raw pointer or an optional function, for which zero is valid.
                unsafe { mem::zeroed() }
            }

            fn take(capsule: &Bound<'_, PyAny>) -> PyResult<Self> {
                let pointer = capsule.cast::<PyCapsule>()?.pointer_checked(Some($capsule))?;
                // SAFETY: a capsule with this name holds this struct, which the protocol lets a consumer move.
                // The lock keeps two threads from both moving it, where there is no GIL to do so.
                let taken = with_critical_section(capsule, || unsafe { pointer.cast::<Self>().replace(Self::released()) });
                taken.release.map(|_| taken).ok_or_else(|| PyRuntimeError::new_err("the Arrow data was already consumed"))
            }
        }

        impl Drop for $struct {
            fn drop(&mut self) {
                // SAFETY: a struct that still has its callback has not been released.
                self.release.inspect(|release| unsafe { release(self) });
            }
        }

        // SAFETY: the interface lets any thread release them.
        unsafe impl Send for $struct {}
    )*};
}
owned!(Schema c"arrow_schema", Array c"arrow_array", Stream c"arrow_array_stream");

/// A column that another library has lent.
pub struct Imported {
    schema: Schema,
    arrays: Vec<Array>,
}

impl Imported {
    /// The capsules of an object that has the protocol.
    pub fn export(object: &Bound<'_, PyAny>) -> PyResult<Option<Py<PyAny>>> {
        for method in ["__arrow_c_array__", "__arrow_c_stream__"] {
            if object.hasattr(method)? {
                return Ok(Some(object.call_method0(method)?.unbind()));
            }
        }
        Ok(None)
    }

    /// Takes over what [`Imported::export`] gave for `object`.
    pub fn new(object: &Bound<'_, PyAny>, exported: &Bound<'_, PyAny>) -> crate::errors::Result<Self> {
        /// The least that a stream's batch counts for, in rows. Even an empty one takes about as much memory as these.
        const BATCH_COST: usize = 100;

        if let Ok((schema, array)) = exported.extract::<(Bound<'_, PyAny>, Bound<'_, PyAny>)>() {
            return Ok(Self { schema: Schema::take(&schema)?, arrays: vec![Array::take(&array)?] });
        }
        let (mut stream, mut imported) =
            (Stream::take(exported)?, Self { schema: Schema::released(), arrays: Vec::new() });
        let check = |status| match status {
            Some(0) => Ok(()),
            _ => Err(PyRuntimeError::new_err("the Arrow stream failed")),
        };
        // Each chunk of a column that has a length may be as small as a row.
        let mut rows_left = row_limit(object.len().unwrap_or(0).saturating_mul(BATCH_COST));
        // SAFETY: the stream is live, and each call is given a released struct to fill.
        unsafe {
            check(stream.get_schema.map(|get| get(&mut stream, &mut imported.schema)))?;
            // A table is going to be refused, and may be large.
            if *imported.schema.format == b'+' as c_char {
                return Ok(imported);
            }
            loop {
                let mut array = Array::released();
                check(stream.get_next.map(|get| get(&mut stream, &mut array)))?;
                if array.release.is_none() {
                    return Ok(imported);
                }
                rows_left = rows_left.checked_sub(BATCH_COST.max(array.length as usize)).ok_or_else(over_the_limit)?;
                object.py().check_signals()?;
                imported.arrays.try_reserve(1).map_err(|_| out_of_memory())?;
                imported.arrays.push(array);
            }
        }
    }

    /// Its IDs, or `None` for a column of categories or decimals, whose values are simpler to read as objects.
    pub fn chunks(&self) -> snowmint_core::Result<Option<Vec<Chunk<'_>>>> {
        // SAFETY: a live schema has a format, which is a C string.
        let format = unsafe { CStr::from_ptr(self.schema.format) }.to_bytes();
        // SAFETY: a dictionary, if there is one, is a live schema too.
        let categories =
            unsafe { self.schema.dictionary.as_ref().map(|values| CStr::from_ptr(values.format).to_bytes()) };
        match format {
            _ if matches!(categories, Some(b"e" | b"f")) => {
                Ok(Some(self.arrays.iter().map(|array| Chunk::of_other_floats(array.length as usize)).collect()))
            }
            _ if categories.is_some() => Ok(None),
            [b'd', ..] => Ok(None),
            b"+s" => Err(error!(InvalidId, "the IDs are a table: pass one of its columns")),
            [b'+', ..] => Err(error!(InvalidId, "the IDs are nested: pass one column of integers or strings")),
            _ => {
                let arrays = self.arrays.iter().filter(|array| array.length > 0);
                // SAFETY: the arrays were exported with this schema, and are released only when `self` is dropped.
                arrays.map(|array| unsafe { chunk_of(array, format) }).collect::<Result<_, _>>().map(Some)
            }
        }
    }
}

/// `array` must be live and of the type `format`. It then has the buffers that the format calls for, and they cover
/// `offset + length` rows.
unsafe fn chunk_of<'a>(array: &'a Array, format: &[u8]) -> snowmint_core::Result<Chunk<'a>> {
    let (length, offset) = (array.length as usize, array.offset as usize);
    // SAFETY: each arm below asks only for a buffer that its format has.
    let buffer = |index| unsafe { *array.buffers.add(index) };
    let binary = matches!(format, [.., b'z' | b'Z']);
    let values = match format {
        _ if let Some((size, signed)) = integer_type(format) => {
            Values::Integers { start: buffer(1).wrapping_add(offset * size), stride: size as isize, size, signed }
        }
        b"u" | b"z" => {
            Values::Strings { offsets: buffer(1).wrapping_add(offset * 4), wide: false, text: buffer(2), binary }
        }
        b"U" | b"Z" => {
            Values::Strings { offsets: buffer(1).wrapping_add(offset * 8), wide: true, text: buffer(2), binary }
        }
        b"vu" | b"vz" => {
            let views = buffer(1).wrapping_add(offset * 16);
            let sizes = buffer(array.n_buffers as usize - 1);
            Values::Views { views, buffers: array.buffers.wrapping_add(2), sizes, binary }
        }
        [b'w', b':', size @ ..] if let Ok(size) = String::from_utf8_lossy(size).parse::<usize>() => {
            Values::Fixed { start: buffer(1).wrapping_add(offset * size), stride: size as isize, size, raw: true }
        }
        b"n" => Values::Nulls,
        b"g" => Values::Floats { start: buffer(1).wrapping_add(offset * 8), stride: 8 },
        b"e" | b"f" => Values::OtherFloats,
        _ => {
            let (format, fix) = (String::from_utf8_lossy(format), "pass one column of integers or strings");
            return Err(error!(InvalidId, "the IDs have the Arrow type {}: {fix}", Quoted(&format)));
        }
    };
    // A column of nothing but nulls has no buffers at all.
    let validity = if array.null_count == 0 || format == b"n" { ptr::null() } else { buffer(0) };
    // SAFETY: by this function's contract, the pointers cover the rows for as long as the array is borrowed.
    Ok(unsafe { Chunk::new(length, values, (validity, offset)) })
}

/// The size in bytes of the integers that an Arrow format names, and whether they are signed.
fn integer_type(format: &[u8]) -> Option<(usize, bool)> {
    let size = match format {
        b"c" | b"C" => 1,
        b"s" | b"S" => 2,
        b"i" | b"I" => 4,
        b"l" | b"L" => 8,
        _ => return None,
    };
    Some((size, format[0].is_ascii_lowercase()))
}

/// The addresses of a lent array's buffers, and what keeps those in place.
struct Loan {
    buffers: [*const u8; 2],
    _cells: Arc<Cells>,
    _validity: Arc<Vec<u8>>,
}

/// The schema and array capsules of a column whose 64-bit cells have the Arrow type `format`. `validity`
/// has a bit for each row, unless there are no `nulls`.
pub fn lend<'py>(
    py: Python<'py>,
    format: &'static CStr,
    cells: Arc<Cells>,
    validity: Arc<Vec<u8>>,
    nulls: usize,
) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
    const NULLABLE: i64 = 2;

    unsafe extern "C" fn release_schema(schema: *mut Schema) {
        // SAFETY: the caller passes the struct that holds this callback.
        unsafe { (*schema).release = None };
    }

    unsafe extern "C" fn release_array(array: *mut Array) {
        // SAFETY: as above; its private data is the box made below, and clearing the callback keeps this from rerunning.
        unsafe {
            drop(Box::from_raw((*array).private_data.cast::<Loan>()));
            (*array).release = None;
        }
    }

    let mut schema = Schema::released();
    (schema.format, schema.name, schema.flags) = (format.as_ptr(), c"".as_ptr(), NULLABLE);
    schema.release = Some(release_schema);
    let rows = cells.as_slice().len();
    assert!(nulls == 0 || validity.len() >= rows.div_ceil(8), "the borrower would read past the validity bits");
    let buffers = [if nulls == 0 { ptr::null() } else { validity.as_ptr() }, cells.as_slice().as_ptr().cast()];
    let loan = Box::leak(Box::new(Loan { buffers, _cells: cells, _validity: validity }));
    let mut array = Array::released();
    (array.length, array.null_count, array.n_buffers, array.buffers) =
        (rows as i64, nulls as i64, 2, loan.buffers.as_ptr());
    array.private_data = ptr::from_mut(loan).cast();
    array.release = Some(release_array);
    Ok((PyCapsule::new_with_value(py, schema, c"arrow_schema")?, PyCapsule::new_with_value(py, array, c"arrow_array")?))
}
