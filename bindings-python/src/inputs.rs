//! Sorts Python's values into the `Input`s that `bindings-common` checks.

use crate::caches::{imported, interned};
use crate::{daemon_threads::guard_thread, datetimes, errors::Result, outputs::uuid_class};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMemoryView, PyString, PyTuple};
use snowmint_bindings::{Input, MAX_ENTRIES, MAX_LENGTH, Named};
use snowmint_core::{Time, error};
use std::sync::OnceLock;

/// Sorts a value for the core to check.
#[inline(always)]
pub fn input<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Input<'a>> {
    guard_thread();
    unguarded_input(value)
}

/// As [`input`], for a loop whose caller has called [`guard_thread`].
#[inline(always)]
pub fn unguarded_input<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Input<'a>> {
    if let Ok(text) = value.cast::<PyString>() {
        if text.code_point_len()? > MAX_LENGTH {
            return Ok(Input::too_long());
        }
        Ok(text.to_str().map_or_else(|_| Input::Other("text with a lone surrogate".into()), Input::from))
    } else if let Some(Ok(integer)) = is_integer(value).then(|| value.extract::<u64>()) {
        Ok(integer.into())
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        let bytes = bytes.as_bytes();
        Ok(if bytes.len() > MAX_LENGTH { Input::too_long() } else { Input::Bytes(bytes.into()) })
    } else {
        rare_input(value)
    }
}

#[inline(always)]
fn is_integer(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>() || value.is_instance_of::<PyInt>() && !value.is_instance_of::<PyBool>()
}

/// As [`input`], for an ID, which may be a `Decimal`. It refuses NumPy's and Arrow's floats with `UnsafeNumber`, as
/// `Input::id` does Python's own.
#[inline(always)]
pub fn id_input<'a>(value: &'a Bound<'_, PyAny>) -> Result<Input<'a>> {
    match input(value)? {
        Input::Other(_) if let Some(id) = decimal(value)? => Ok(id),
        Input::Other(shown) if foreign_float(value).is_some() => Err(error!(
            UnsafeNumber,
            "{shown} is a floating-point number, so digits of an ID are already lost. Pass the original as text or as an \
             exact integer"
        )
        .into()),
        id => Ok(id),
    }
}

/// Sorts a `Decimal`, which is how SQL drivers and Arrow hand over NUMERIC. It is exact at any scale, so only one with a
/// fraction or an exponent stays text, to be refused for that. Its NaN is a null.
#[cold]
pub fn decimal(value: &Bound<'_, PyAny>) -> PyResult<Option<Input<'static>>> {
    if value.get_type().name()? != "Decimal" {
        return Ok(None);
    }
    if value.call_method0("__sizeof__")?.extract::<usize>()? > MAX_LENGTH {
        return Ok(Some(Input::too_long()));
    }
    let text = value.to_string();
    let whole = match text.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        // This is how a zero is written, from a scale of 7 on.
        None if text.starts_with("0E-") => "0",
        None if text.contains("NaN") => return Ok(Some(Input::Nothing)),
        _ => &text,
    };
    Ok(Some(whole.parse().map(Input::Integer).unwrap_or_else(|_| Input::Text(whole.to_owned().into()))))
}

/// The value of a NumPy or Arrow scalar that is a float, but no subclass of Python's.
#[cold]
pub fn foreign_float(value: &Bound<'_, PyAny>) -> Option<f64> {
    let is_numpy_float = || value.getattr("dtype")?.getattr("kind")?.eq("f");
    match value.call_method0("as_py") {
        Ok(plain) => plain.cast::<PyFloat>().ok().map(PyFloatMethods::value),
        Err(_) => is_numpy_float().unwrap_or(false).then(|| value.extract().ok())?,
    }
}

fn rare_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    Ok(if value.is_none() {
        Input::Nothing
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Input::Flag(flag.is_true())
    } else if let Ok(float) = value.cast::<PyFloat>() {
        Input::Float(float.value(), format!("{:?}", float.value()).into())
    } else if let Some(time) = datetimes::from_plain(value) {
        Input::Time(time)
    } else if value.is_instance(uuid_class(value.py())?)? {
        Input::Bytes(value.getattr(interned!(value.py(), "int"))?.extract::<u128>()?.to_be_bytes().to_vec().into())
    } else if value.is_instance_of::<PyByteArray>() || value.is_instance_of::<PyMemoryView>() {
        match byte_count(value)? {
            ..=MAX_LENGTH => Input::Bytes(PyByteArray::from(value)?.to_vec().into()),
            _ => Input::too_long(),
        }
    } else if has_index(value)
        && let Ok(integer) = value.call_method0("__index__")
    {
        Input::Integer(saturated(&integer)?)
    } else {
        foreign_input(value)?
    })
}

/// Asking for a method that is missing would make an exception, which costs more than the rest of a call.
fn has_index(value: &Bound<'_, PyAny>) -> bool {
    // SAFETY: the object is alive.
    unsafe { pyo3::ffi::PyIndex_Check(value.as_ptr()) != 0 }
}

/// Sorts another library's ID object by its bytes, and a date or a datetime by its time.
fn foreign_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    // bson's ObjectId has `binary`; uuid-utils' UUID and python-ulid's ULID have `bytes`.
    for (name, length) in [("binary", 12), ("bytes", 16)] {
        if let Some(bytes) = value.getattr(name).ok().and_then(|bytes| bytes.cast_into::<PyBytes>().ok())
            && bytes.as_bytes().len() == length
        {
            return Ok(Input::Bytes(bytes.as_bytes().to_vec().into()));
        }
    }
    let time = value.py().import("snowmint._time")?.call_method1("unix_us", (value,))?;
    Ok(time.extract().map_or_else(|_| Input::Other(time.to_string().into()), |us| Input::Time(Time::from_unix_us(us))))
}

/// The size of a value that has the buffer protocol. A memoryview's `len` counts only its first dimension.
pub fn byte_count(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    PyMemoryView::from(value)?.getattr(interned!(value.py(), "nbytes"))?.extract()
}

/// Compares before it extracts, since extracting 128 bits copies the whole integer.
fn saturated(integer: &Bound<'_, PyAny>) -> PyResult<i128> {
    match integer.extract::<i64>() {
        Ok(small) => Ok(small.into()),
        Err(_) if integer.lt(i128::MIN)? => Ok(i128::MIN),
        Err(_) if integer.gt(i128::MAX)? => Ok(i128::MAX),
        Err(_) => integer.extract(),
    }
}

/// As [`input`], for an argument that may have been left out.
#[inline]
pub fn optional<'a>(value: Option<&'a Bound<'_, PyAny>>) -> PyResult<Input<'a>> {
    value.map_or(Ok(Input::Nothing), input)
}

/// Reads an option that is off unless given.
#[inline]
pub fn flag(value: Option<&Bound<'_, PyAny>>, option: &str) -> Result<bool> {
    value.map_or(Ok(false), |value| Ok(input(value)?.flag(option)?))
}

/// As [`input`], for a value that does not outlive the call.
pub fn owned_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    Ok(input(value)?.into_owned())
}

/// The name of a field or an option. One that is too long is described instead, and so refused as unknown.
fn name_from(key: &Bound<'_, PyAny>) -> PyResult<String> {
    let text =
        if key.is_instance_of::<PyBytes>() && byte_count(key)? > MAX_LENGTH { key } else { &key.str()?.into_any() };
    Ok(match input(text)? {
        Input::Text(name) => name.into_owned(),
        other => other.to_string(),
    })
}

/// Reads keyword options. A path stands for its text, and a tuple or list of two for a pair.
pub fn named(options: Option<&Bound<'_, PyDict>>) -> Result<Vec<Named<'static>>> {
    guard_thread();
    if options.is_some_and(|options| options.len() > MAX_ENTRIES) {
        return Err(error!(InvalidOption, "the options are over the limit of {MAX_ENTRIES} entries").into());
    }
    let option = |value: Bound<'_, PyAny>| match value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        true if value.len()? == 2 => {
            Ok(Input::Pair(Box::new([owned_input(&value.get_item(0)?)?, owned_input(&value.get_item(1)?)?])))
        }
        _ => owned_input(&value.call_method0("__fspath__").unwrap_or(value)),
    };
    options.into_iter().flatten().map(|(name, value)| Ok((name_from(&name)?, option(value)?))).collect()
}

/// Reads a mapping of field values. `None` is an empty one.
pub fn field_values(fields: Option<&Bound<'_, PyAny>>) -> Result<Vec<Named<'static>>> {
    static MAPPING: OnceLock<Py<PyAny>> = OnceLock::new();
    guard_thread();
    let Some(fields) = fields else { return Ok(Vec::new()) };
    let mapping = || imported(fields.py(), &MAPPING, "collections.abc", "Mapping");
    if !fields.is_instance_of::<PyDict>() && !fields.is_instance(mapping()?)? {
        let given = input(fields)?;
        return Err(error!(InvalidField, "the fields are {given}, but must be a dict like {{\"worker\": 1}}").into());
    }
    let mut values = Vec::new();
    for item in fields.call_method0(interned!(fields.py(), "items"))?.try_iter()? {
        if values.len() == MAX_ENTRIES {
            return Err(error!(InvalidField, "the fields are over the limit of {MAX_ENTRIES} entries").into());
        }
        let (name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item?.extract()?;
        values.push((name_from(&name)?, owned_input(&value)?));
    }
    Ok(values)
}

/// Makes a check that never raises: a value that fails as it is read is simply not valid. Ctrl-C still gets through.
#[inline(always)]
pub fn check(value: &Bound<'_, PyAny>, is_valid: impl FnOnce(&Input) -> bool) -> PyResult<bool> {
    // These are the rest of what JSON has. None is ever an ID, and sorting one would work out words for a message.
    if value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyList>()
        || value.is_exact_instance_of::<PyDict>()
    {
        return Ok(false);
    }
    match input(value) {
        Ok(input) => Ok(is_valid(&input)),
        Err(error) if error.is_instance_of::<PyException>(value.py()) => Ok(false),
        Err(interruption) => Err(interruption),
    }
}
