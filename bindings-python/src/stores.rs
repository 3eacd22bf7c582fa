//! `Lease`, `Segments`, `host_ordinal` and `after_restore`: IDs across hosts.

use crate::errors::Result;
use crate::inputs::{input, named, optional};
use crate::pickling::{self, Reduced, StorePickle};
use crate::shared_stores::Registry;
use crate::source::{Source, issuing_methods, status_object};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use snowmint_bindings::{generators::batch_size, stores};
use std::sync::Arc;

pub static LEASES: Registry<snowmint::Lease> = Registry::new(|one, other| one.settings() == other.settings());
static SEGMENTS: Registry<snowmint::Segments> = Registry::new(|one, other| one.settings() == other.settings());

/// A field value that is leased from a store.
#[pyclass(frozen, module = "snowmint")]
pub struct Lease(pub Arc<snowmint::Lease>);

#[pymethods]
impl Lease {
    #[new]
    #[pyo3(
        signature = (url, **options),
        text_signature = "(url, *, namespace='default', range=None, ttl_ms=10000, timeout_ms=15000)"
    )]
    fn new(url: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        Ok(Self(LEASES.add(stores::lease(&input(url)?, &named(options)?)?)))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduced(slf.as_any(), (pickling::from_lease(slf.py(), &slf.get().0)?,))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, pickle: StorePickle<'_>) -> Result<Self> {
        LEASES.share(pickling::to_lease(&pickle)?, |lease| Ok(Self(lease.clone())))
    }

    /// A copy would share its worker, so it is its own copy.
    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    fn __dask_tokenize__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        pickling::dask_token(slf.as_any())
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
    inner: Arc<snowmint::Segments>,
    source: Source,
}

impl Segments {
    fn on(inner: &Arc<snowmint::Segments>) -> Self {
        Self { inner: inner.clone(), source: Source::new(inner.source(), None) }
    }
}

issuing_methods! {
    impl Segments {
        #[new]
        #[pyo3(
            signature = (url, tag, **options),
            text_signature = "(url, tag, *, offset=None, stride=None, period=None, digits=None, zone=None, timeout_ms=15000)"
        )]
        fn new(url: &Bound<'_, PyAny>, tag: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> Result<Self> {
            let segments = stores::segments(&input(url)?, &input(tag)?, &named(options)?)?;
            Ok(Self::on(&SEGMENTS.add(segments)))
        }

        fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
            let inner = &slf.get().inner;
            pickling::reduced(slf.as_any(), (pickling::from_segments(slf.py(), inner)?, inner.settings().tag))
        }

        #[classmethod]
        fn _unpickle(_class: &Bound<'_, PyType>, pickle: StorePickle<'_>, tag: &Bound<'_, PyAny>) -> Result<Self> {
            SEGMENTS.share(pickling::to_segments(&pickle, tag)?, |segments| Ok(Self::on(segments)))
        }

        /// Whether an ID can be had now. It never blocks.
        fn status<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
            status_object(py, self.source.status())
        }

        fn __repr__(&self) -> String {
            self.inner.to_string()
        }
    }
}

/// The number that ends a StatefulSet pod's name; by default, this host's.
#[pyfunction]
#[pyo3(signature = (name = None))]
pub fn host_ordinal(name: Option<&Bound<'_, PyAny>>) -> Result<u64> {
    Ok(stores::host_ordinal(&optional(name)?)?)
}

/// Makes a restored snapshot start afresh, as a forked child does.
#[pyfunction]
pub fn after_restore() {
    snowmint::after_restore();
}
