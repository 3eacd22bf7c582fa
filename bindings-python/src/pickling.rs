//! What a pickle holds: a constructor's arguments, which are checked again when it is loaded. It never holds a worker or a
//! range, so it may be loaded any number of times.

use crate::daemon_threads::guard_thread;
use crate::errors::Result;
use crate::inputs::{input, named};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use snowmint::{Lease, Segments, SequenceStart};
use snowmint_bindings::stores;
use snowmint_core::{Quoted, error, snowflake::issuing::Policy};

/// What `__reduce__` returns: a function and its arguments.
pub type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// A store's URL, the keyword options, and for an SQLite file the name of the host that has it.
pub type StorePickle<'py> = (Bound<'py, PyAny>, Bound<'py, PyDict>, Option<String>);

/// Has pickle call the `_unpickle` of `object`'s class. Pickles outlive releases, so its arguments may only be added to.
pub fn reduced<'py>(
    object: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Reduced<'py>> {
    Ok((object.get_type().getattr("_unpickle")?, arguments.into_pyobject(object.py())?))
}

pub fn from_lease<'py>(py: Python<'py>, lease: &Lease) -> PyResult<StorePickle<'py>> {
    guard_thread();
    let (settings, options) = (lease.settings(), PyDict::new(py));
    options.set_item("namespace", settings.namespace)?;
    options.set_item("range", settings.range)?;
    options.set_item("ttl_ms", settings.ttl_ms)?;
    options.set_item("timeout_ms", settings.timeout_ms)?;
    store_pickle(settings.url, options)
}

pub fn to_lease((url, options, host): &StorePickle<'_>) -> Result<Lease> {
    let lease = stores::lease(&input(url)?, &named(Some(options))?)?;
    check_host(url.py(), host.as_deref(), &lease)?;
    Ok(lease)
}

pub fn from_segments<'py>(py: Python<'py>, segments: &Segments) -> PyResult<StorePickle<'py>> {
    guard_thread();
    let (settings, options) = (segments.settings(), PyDict::new(py));
    options.set_item("offset", settings.offset)?;
    options.set_item("stride", settings.stride)?;
    options.set_item("timeout_ms", settings.timeout_ms)?;
    if let Some(dating) = settings.dating {
        options.set_item("period", dating.period.to_string())?;
        options.set_item("digits", dating.digits)?;
        options.set_item("zone", &dating.zone)?;
    }
    store_pickle(settings.url, options)
}

pub fn to_segments((url, options, host): &StorePickle<'_>, tag: &Bound<'_, PyAny>) -> Result<Segments> {
    let segments = stores::segments(&input(url)?, &input(tag)?, &named(Some(options))?)?;
    check_host(url.py(), host.as_deref(), &segments)?;
    Ok(segments)
}

/// A generator's keyword options.
pub fn from_policy<'py>(py: Python<'py>, policy: &Policy) -> PyResult<Bound<'py, PyDict>> {
    let (Policy { max_rollback, borrow, sequence_start }, options) = (*policy, PyDict::new(py));
    options.set_item("max_rollback_ms", max_rollback.as_ms())?;
    options.set_item("borrow_ms", borrow.as_ms())?;
    options.set_item("sequence_start", if sequence_start == SequenceStart::Zero { "zero" } else { "random" })?;
    Ok(options)
}

fn store_pickle<'py>(url: &str, options: Bound<'py, PyDict>) -> PyResult<StorePickle<'py>> {
    let py = options.py();
    let is_file = url.get(.."sqlite".len()).is_some_and(|scheme| scheme.eq_ignore_ascii_case("sqlite"));
    Ok((url.into_pyobject(py)?.into_any(), options, is_file.then(|| host_name(py)).transpose()?))
}

/// On another host the same path is another store, which would silently grant the same workers and ranges.
fn check_host(py: Python<'_>, pickled_on: Option<&str>, shown: &dyn std::fmt::Display) -> Result<()> {
    let Some(there) = pickled_on else { return Ok(()) };
    let here = host_name(py)?;
    if here == there {
        return Ok(());
    }
    let (here, there) = (Quoted(&here), Quoted(there));
    Err(error!(
        InvalidOption,
        "{shown} was pickled on the host {there}, and here on {here} that path may be another file, which would repeat \
         IDs: use a store that every host reaches, such as Redis or PostgreSQL"
    )
    .into())
}

fn host_name(py: Python<'_>) -> PyResult<String> {
    py.import("socket")?.call_method0("gethostname")?.extract()
}

/// The result of `__dask_tokenize__`.
pub fn dask_token<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    guard_thread();
    object.py().import("snowmint._dask")?.call_method1("token", (object,))
}
