//! `Lease`, `Segments`, `host_ordinal` and `after_restore`: IDs across hosts.

use crate::convert::{Result, input, named, optional};
use crate::source::{Source, emit_warnings, issuing_methods, status_object};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use snowmint_bindings::{generators::batch_size, stores};

/// A field value that is leased from a store.
#[pyclass(frozen, module = "snowmint")]
pub struct Lease(pub snowmint::Lease);

#[pymethods]
impl Lease {
    #[new]
    #[pyo3(
        signature = (url, **options),
        text_signature = "(url, *, namespace='default', range=None, ttl_ms=10000, timeout_ms=15000)"
    )]
    fn new(url: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        Ok(Self(stores::lease(&input(url)?, &named(options)?)?))
    }

    /// Gives the worker back. Later use takes one again.
    fn close(&self, py: Python<'_>) {
        py.detach(|| self.0.close());
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&self, exception: &Bound<'_, PyTuple>) {
        self.close(exception.py());
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

/// Plain increasing integers, claimed a range at a time from a store.
#[pyclass(frozen, module = "snowmint")]
pub struct Segments {
    source: Source,
    shown: String,
}

issuing_methods! {
    impl Segments {
        #[new]
        #[pyo3(
            signature = (url, tag, **options),
            text_signature = "(url, tag, *, offset=None, stride=None, timeout_ms=15000)"
        )]
        fn new(url: &Bound<'_, PyAny>, tag: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> Result<Self> {
            let segments = stores::segments(&input(url)?, &input(tag)?, &named(options)?)?;
            Ok(Self { shown: segments.to_string(), source: Source::new(segments.source(), None) })
        }

        /// Whether an ID can be had now. It never blocks.
        fn status<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
            status_object(py, self.source.status())
        }

        fn __repr__(&self) -> &str {
            &self.shown
        }
    }
}

/// The number that ends a StatefulSet pod's name; by default, this host's.
#[pyfunction]
#[pyo3(signature = (name = None))]
pub fn host_ordinal(py: Python<'_>, name: Option<&Bound<'_, PyAny>>) -> Result<u64> {
    let ordinal = stores::host_ordinal(&optional(name)?)?;
    emit_warnings(py)?;
    Ok(ordinal)
}

/// Makes a restored snapshot start afresh, as a forked child does.
#[pyfunction]
pub fn after_restore() {
    snowmint::after_restore();
}
