//! `IdGenerator`.

use crate::convert::{Result, field_values, input, named};
use crate::layout::Layout;
use crate::source::{Source, issuing_methods, status_object};
use crate::stores::Lease;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use snowmint_bindings::{Input, Named, generators, generators::batch_size, layouts};

/// Makes Snowflake IDs that are unique across every thread and process of a host.
#[pyclass(frozen, module = "snowmint")]
pub struct IdGenerator {
    /// The layout of its IDs.
    #[pyo3(get)]
    layout: Py<Layout>,
    inner: snowmint::IdGenerator,
    source: Source,
}

impl Drop for IdGenerator {
    /// Dropping a test clock may run its finalizer.
    fn drop(&mut self) {
        crate::exiting::guard_thread();
    }
}

/// Takes out the first field whose value is a `Lease`.
fn take_lease(fields: Option<&Bound<'_, PyAny>>, values: &mut Vec<Named>) -> Option<(String, snowmint::Lease)> {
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
            let (py, layout) = (layout.py(), Layout::from_argument(layout)?.unbind());
            let clock = options.and_then(|options| options.get_item("clock").ok()?).filter(|clock| clock.is_callable());
            let mut named = named(options)?;
            named.retain(|(name, _)| name != "clock" || clock.is_none());
            let mut values = field_values(fields)?;
            let lease = take_lease(fields, &mut values);

            let mut builder = generators::builder(&layout.get().inner, &values, &named)?;
            if let Some((name, lease)) = lease {
                builder = builder.lease(&name, lease);
            }
            if clock.is_some() {
                builder = builder.callers_clock();
            }
            let inner = builder.build()?;
            if inner.source().has_process_state() && is_spawned_worker(py).unwrap_or(false) {
                snowmint::internal::fork::mark_spawned_worker();
            }
            Ok(Self { layout, source: Source::new(inner.source(), clock.map(Bound::unbind)), inner })
        }

        /// A generator with the same layout, options and state, and some field values changed.
        fn with_fields(&self, fields: &Bound<'_, PyAny>) -> Result<Self> {
            let (py, given) = (fields.py(), field_values(Some(fields))?);
            let inner = self.inner.with_fields(layouts::field_values(&given))?;
            let source = Source::new(inner.source(), self.source.clock.as_ref().map(|clock| clock.clone_ref(py)));
            Ok(Self { layout: self.layout.clone_ref(py), inner, source })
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
