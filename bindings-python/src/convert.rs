//! Python values in, and results and errors out.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PyMemoryView, PyString, PyTuple,
};
use snowmint_core::{Error, Input, Named, Time, Value, decimal, error};

/// Either kind of error, so that `?` works on both.
pub struct Failure(Box<PyErr>);

pub type Result<T> = std::result::Result<T, Failure>;

impl From<PyErr> for Failure {
    #[cold]
    fn from(error: PyErr) -> Self {
        Self(Box::new(error))
    }
}

impl From<Failure> for PyErr {
    #[cold]
    fn from(failure: Failure) -> Self {
        *failure.0
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let class = if error.code().blames_input() { "InputError" } else { "SnowmintError" };
        let arguments = (error.code().as_str(), error.message());
        Python::attach(|py| {
            let raised = py.import("snowmint._errors").and_then(|errors| errors.call_method1(class, arguments));
            raised.map_or_else(Self::from, |raised| PyErr::from_value(raised).into())
        })
    }
}

/// Sorts a value for the core to check.
#[inline]
pub fn input<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Input<'a>> {
    if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_str().map_or_else(|_| Input::Other("text with a lone surrogate".into()), Input::from))
    } else if let Some(Ok(integer)) = value.is_exact_instance_of::<PyInt>().then(|| value.extract::<u64>()) {
        Ok(integer.into())
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        Ok(Input::Bytes(bytes.as_bytes().into()))
    } else {
        rare_input(value)
    }
}

/// Reads an ID. Plain digits, the usual case, go straight to the parser.
#[inline(always)]
pub fn id_from(value: &Bound<'_, PyAny>) -> Result<u64> {
    let digits = value.cast_exact::<PyString>().ok().and_then(|text| decimal::parse(text.to_str().ok()?.as_bytes()));
    digits.map_or_else(|| Ok(input(value)?.id()?), Ok)
}

fn rare_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    let py = value.py();
    Ok(if value.is_none() {
        Input::Nothing
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Input::Flag(flag.is_true())
    } else if let Ok(float) = value.cast::<PyFloat>() {
        Input::Float(float.value(), value.str()?.to_string())
    } else if let Some(uuid) = crate::uuids::from_object(value)? {
        Input::Bytes(uuid.as_bytes().to_vec().into())
    } else if value.is_instance_of::<PyByteArray>() || value.is_instance_of::<PyMemoryView>() {
        Input::Bytes(PyByteArray::from(value)?.to_vec().into())
    } else if let Ok(integer) = value.call_method0("__index__") {
        Input::Integer(integer.extract().unwrap_or(if integer.lt(0)? { i128::MIN } else { i128::MAX }))
    } else {
        let time = py.import("snowmint._time")?.call_method1("unix_us", (value,))?;
        time.extract().map_or_else(|_| Input::Other(time.to_string()), |us| Input::Time(Time::from_unix_us(us)))
    })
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

/// Reads keyword options. A path stands for its text, and a tuple or list of two for a pair.
pub fn named(options: Option<&Bound<'_, PyDict>>) -> PyResult<Vec<Named<'static>>> {
    let option = |value: Bound<'_, PyAny>| match value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        true if value.len()? == 2 => {
            Ok(Input::Pair(Box::new([owned_input(&value.get_item(0)?)?, owned_input(&value.get_item(1)?)?])))
        }
        _ => owned_input(&value.call_method0("__fspath__").unwrap_or(value)),
    };
    options.into_iter().flatten().map(|(name, value)| Ok((name.to_string(), option(value)?))).collect()
}

/// Reads a mapping of field values. `None` is an empty one.
pub fn field_values(fields: Option<&Bound<'_, PyAny>>) -> Result<Vec<Named<'static>>> {
    let Some(fields) = fields else { return Ok(Vec::new()) };
    let Ok(mapping) = fields.cast::<PyMapping>() else {
        let given = input(fields)?;
        return Err(error!(InvalidField, "the fields are {given}, but must be a dict like {{\"worker\": 1}}").into());
    };
    let named = |item: Bound<'_, PyAny>| {
        let (name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
        Ok((name.to_string(), owned_input(&value)?))
    };
    mapping.items()?.iter().map(named).collect()
}

/// An aware datetime in UTC.
pub fn datetime(py: Python<'_>, time: Time) -> Result<Bound<'_, PyAny>> {
    static FROM_UNIX_US: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(FROM_UNIX_US.import(py, "snowmint._time", "from_unix_us")?.call1((time.in_calendar()?.unix_us(),))?)
}

fn output(py: Python<'_>, value: Value) -> Result<Bound<'_, PyAny>> {
    Ok(match value {
        Value::Time(time) if time.in_calendar().is_ok() => datetime(py, time)?,
        Value::Nothing | Value::Time(_) => py.None().into_bound(py),
        Value::Flag(flag) => flag.into_bound_py_any(py)?,
        Value::Integer(integer) => integer.into_bound_py_any(py)?,
        Value::Float(float) => float.into_bound_py_any(py)?,
        Value::Big(integer) => integer.into_bound_py_any(py)?,
        Value::Text(text) => text.into_bound_py_any(py)?,
        Value::List(items) => {
            items.into_iter().map(|item| output(py, item)).collect::<Result<Vec<_>>>()?.into_bound_py_any(py)?
        }
        Value::Map(entries) => {
            let dict = PyDict::new(py);
            for (name, value) in entries {
                dict.set_item(name, output(py, value)?)?;
            }
            dict.into_any()
        }
    })
}

/// An instance of the class `name` in `snowmint._results`, from a map of its attributes.
pub fn result<'py>(py: Python<'py>, name: &str, attributes: Value) -> Result<Bound<'py, PyAny>> {
    let attributes = output(py, attributes)?.cast_into::<PyDict>().map_err(PyErr::from)?;
    Ok(py.import("snowmint._results")?.call_method(name, (), Some(&attributes))?)
}
