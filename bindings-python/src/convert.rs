//! Python values in, and times and errors out.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyMapping, PyString};
use snowmint_core::{Error, Input, Named, Time, error};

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
        Ok(Input::Text(text.to_string_lossy()))
    } else if let Some(Ok(integer)) = value.is_exact_instance_of::<PyInt>().then(|| value.extract::<u64>()) {
        Ok(integer.into())
    } else {
        rare_input(value)
    }
}

fn rare_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    let py = value.py();
    Ok(if value.is_none() {
        Input::Nothing
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Input::Flag(flag.is_true())
    } else if let Ok(float) = value.cast::<PyFloat>() {
        Input::Float(float.value(), value.str()?.to_string())
    } else if let Ok(integer) = value.call_method0("__index__") {
        Input::Integer(integer.extract().unwrap_or(if integer.lt(0)? { i128::MIN } else { i128::MAX }))
    } else {
        let time = py.import("snowmint._time")?.call_method1("unix_us", (value,))?;
        time.extract().map_or_else(|_| Input::Other(time.to_string()), |us| Input::Time(Time::from_unix_us(us)))
    })
}

/// As [`input`], for a value that does not outlive the call.
pub fn owned_input(value: &Bound<'_, PyAny>) -> PyResult<Input<'static>> {
    Ok(input(value)?.into_owned())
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
