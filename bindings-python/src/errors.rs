//! From a coded error to a Python exception.

use crate::daemon_threads::guard_thread;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use snowmint_core::Error;

/// Either kind of error, so that `?` works on both.
pub struct Failure(Box<PyErr>);

impl Failure {
    pub fn is_memory_error(&self, py: Python<'_>) -> bool {
        self.0.is_instance_of::<PyMemoryError>(py)
    }
}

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
        guard_thread();
        let class = if error.code().blames_input() { "InputError" } else { "SnowmintError" };
        let arguments = (error.code().as_str(), error.message());
        Python::attach(|py| {
            let raised = py.import("snowmint._errors").and_then(|errors| errors.call_method1(class, arguments));
            raised.map_or_else(Self::from, |raised| PyErr::from_value(raised).into())
        })
    }
}
