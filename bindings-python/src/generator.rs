//! `IdGenerator`.

use crate::errors::Result;
use crate::inputs::{field_values, input, named};
use crate::layout::Layout;
use crate::pickling::{self, Reduced, StorePickle};
use crate::source::{Source, issuing_methods, status_object};
use crate::stores::{LEASES, Lease};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};
use snowmint_bindings::{Input, Named, generators, generators::batch_size, layouts};
use snowmint_core::snowflake::issuing::Policy;
use std::sync::Arc;

/// Makes Snowflake IDs that are unique across every thread and process of a host.
#[pyclass(frozen, module = "snowmint")]
pub struct IdGenerator {
    /// The layout of its IDs.
    #[pyo3(get)]
    layout: Py<Layout>,
    inner: snowmint::IdGenerator,
    source: Source,
    leased: Option<Leased>,
}

/// What the pickle of a leased generator holds, beside its layout and its other fields.
#[derive(Clone)]
struct Leased {
    field: String,
    lease: Arc<snowmint::Lease>,
    policy: Policy,
}

/// Takes out the first field whose value is a `Lease`.
fn take_lease(fields: Option<&Bound<'_, PyAny>>, values: &mut Vec<Named>) -> Option<(String, Arc<snowmint::Lease>)> {
    let mut objects = values.iter().enumerate().filter(|(_, (_, value))| matches!(value, Input::Other(_)));
    let (index, lease) = objects.find_map(|(index, (name, _))| {
        Some((index, fields?.get_item(name.as_str()).ok()?.cast_into::<Lease>().ok()?.get().0.clone()))
    })?;
    Some((values.remove(index).0, lease))
}

/// Whether multiprocessing started this process. While a worker is importing the main module, only its command line says so.
fn is_spawned_worker(py: Python<'_>) -> PyResult<bool> {
    let sys = py.import("sys")?;
    let has_parent = match sys.getattr("modules")?.get_item("multiprocessing") {
        Ok(module) => !module.call_method0("parent_process")?.is_none(),
        Err(_) => false,
    };
    Ok(has_parent || sys.getattr("orig_argv")?.contains("--multiprocessing-fork")?)
}

impl IdGenerator {
    fn build(
        layout: &Bound<'_, Layout>,
        values: &[Named],
        options: &[Named],
        lease: Option<(String, Arc<snowmint::Lease>)>,
        clock: Option<Py<PyAny>>,
    ) -> Result<Self> {
        let mut builder = generators::builder(&layout.get().inner, values, options)?;
        let policy = generators::options(options)?.policy;
        if let Some((field, lease)) = &lease {
            builder = builder.lease(field, snowmint::Lease::clone(lease));
        }
        if clock.is_some() {
            builder = builder.callers_clock();
        }
        let inner = builder.build()?;
        let from_url = || {
            let (field, _) = inner.field_values().find(|(_, value)| value.is_none())?;
            Some((field.into(), LEASES.add(inner.source().lease()?.clone())))
        };
        let leased = lease.or_else(from_url).map(|(field, lease)| Leased { field, lease, policy });
        if leased.is_some() {
            crate::lease_release::install_hooks(layout.py());
        }
        if inner.source().has_process_state() && is_spawned_worker(layout.py()).unwrap_or(false) {
            snowmint::internal::fork::mark_sibling("a worker that multiprocessing started");
        }
        Ok(Self { layout: layout.clone().unbind(), source: Source::new(inner.source(), clock), inner, leased })
    }

    /// Why one that has no lease can't be pickled.
    fn refusal(&self) -> PyErr {
        let reason = match self.source.clock {
            Some(_) => {
                "it has a test's `clock`, and so private state, and a copy would repeat its IDs. Drop `clock` and \
                        lease a field"
            }
            None => "its worker is fixed, so a copy on another host would repeat its IDs. Lease a field",
        };
        PyTypeError::new_err(format!(
            "cannot pickle {}: {reason}, as in {{\"worker\": Lease(url)}}, or make the generator in the process that uses it",
            self.__repr__()
        ))
    }
}

issuing_methods! {
    impl IdGenerator {
        #[new]
        #[pyo3(
            signature = (layout, fields = None, **options),
            text_signature = "(layout, fields=None, *, max_rollback_ms=10000, borrow_ms=0, sequence_start='random', \
                              state=None, state_dir=None, clock=None)"
        )]
        fn new(
            layout: &Bound<'_, PyAny>,
            fields: Option<&Bound<'_, PyAny>>,
            options: Option<&Bound<'_, PyDict>>,
        ) -> Result<Self> {
            let layout = Layout::from_argument(layout)?;
            let clock = options.and_then(|options| options.get_item("clock").ok()?).filter(|clock| clock.is_callable());
            let mut named = named(options)?;
            named.retain(|(name, _)| name != "clock" || clock.is_none());
            let mut values = field_values(fields)?;
            let lease = take_lease(fields, &mut values);
            Self::build(&layout, &values, &named, lease, clock.map(Bound::unbind))
        }

        fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
            crate::daemon_threads::guard_thread();
            let (py, this) = (slf.py(), slf.get());
            let Leased { field, lease, policy } = this.leased.as_ref().ok_or_else(|| this.refusal())?;
            let lease = pickling::from_lease(py, lease)?;
            let fixed = this.inner.field_values().filter_map(|(name, value)| Some((name, value?))).into_py_dict(py)?;
            pickling::reduced(slf.as_any(), (&this.layout, fixed, pickling::from_policy(py, policy)?, field, lease))
        }

        /// The lease comes as settings and not as a `Lease`, since only here is it known which layout it must serve.
        #[classmethod]
        fn _unpickle(
            _class: &Bound<'_, PyType>,
            layout: &Bound<'_, Layout>,
            fixed: &Bound<'_, PyAny>,
            options: &Bound<'_, PyDict>,
            field: &str,
            lease: StorePickle<'_>,
        ) -> Result<Self> {
            let (values, options) = (field_values(Some(fixed))?, named(Some(options))?);
            LEASES.share(pickling::to_lease(&lease)?, |lease| {
                Self::build(layout, &values, &options, Some((field.into(), lease.clone())), None)
            })
        }

        /// A generator with the same layout, options and state, and some field values changed.
        fn with_fields(&self, fields: &Bound<'_, PyAny>) -> Result<Self> {
            let (py, given) = (fields.py(), field_values(Some(fields))?);
            let inner = self.inner.with_fields(layouts::field_values(&given))?;
            let source = Source::new(inner.source(), self.source.clock.as_ref().map(|clock| clock.clone_ref(py)));
            Ok(Self { layout: self.layout.clone_ref(py), inner, source, leased: self.leased.clone() })
        }

        /// Whether an ID can be had now. It never blocks.
        fn status<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
            status_object(py, self.inner.status_under(crate::following::is_on()))
        }

        /// A test clock is often a method of the object that holds the generator.
        fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
            visit.call(&self.source.clock)
        }

        fn __repr__(&self) -> String {
            let fields = self.inner.field_values().map(|(name, value)| match value {
                Some(value) => format!("'{name}': {value}"),
                None => format!("'{name}': Lease(...)"),
            });
            format!("IdGenerator('{}', {{{}}})", self.inner.layout(), fields.collect::<Vec<_>>().join(", "))
        }
    }
}
