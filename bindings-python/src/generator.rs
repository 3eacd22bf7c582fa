//! `IdGenerator`.

use crate::convert::{Result, field_values, input, named};
use crate::layout::Layout;
use crate::source::{Source, issuing_methods};
use crate::stores::Lease;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use snowmint_core::issuing::{ManualIssuer, Options, StateKind, batch_size};
use snowmint_core::{Input, Named};
use snowmint_native::Issuer;
use std::sync::Arc;

/// Makes Snowflake IDs that are unique across every thread and process of a host.
#[pyclass(frozen, module = "snowmint")]
pub struct IdGenerator {
    /// The layout of its IDs.
    #[pyo3(get)]
    layout: Py<Layout>,
    source: Arc<Source>,
    bits: u64,
    /// The field whose value comes from a lease.
    leased: Option<String>,
}

impl Drop for IdGenerator {
    /// Dropping a test clock may run its finalizer.
    fn drop(&mut self) {
        crate::exiting::guard_thread();
    }
}

/// Finds the first field whose value is a `Lease`, and leaves 0 in its place.
fn take_lease(fields: Option<&Bound<'_, PyAny>>, values: &mut [Named]) -> Option<(String, Py<Lease>)> {
    values.iter_mut().filter(|(_, value)| matches!(value, Input::Other(_))).find_map(|(name, value)| {
        let lease = fields?.get_item(name.as_str()).ok()?.cast_into::<Lease>().ok()?;
        *value = 0.into();
        Some((name.clone(), lease.unbind()))
    })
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
            let inner = &layout.get().inner;
            let clock = options.and_then(|options| options.get_item("clock").ok()?).filter(|clock| clock.is_callable());
            let mut named = named(options)?;
            named.retain(|(name, _)| name != "clock" || clock.is_none());
            let options = Options::parse(&named)?;

            let mut values = field_values(fields)?;
            let lease = if clock.is_none() { take_lease(fields, &mut values) } else { None };
            let source = match (clock, &lease) {
                (Some(clock), _) => Source::TestClock(ManualIssuer::new(inner, options.policy)?, clock.unbind()),
                (_, Some((name, lease))) => Source::Native(Issuer::leased(inner, &options, name, lease.get().0.clone())?),
                _ => Source::Native(Issuer::new(inner, &options)?),
            };
            if options.state == Some(StateKind::Process) && is_spawned_worker(py).unwrap_or(false) {
                snowmint_native::fork::mark_spawned_worker();
            }
            let bits = inner.generator_bits(None, &values)?;
            Ok(Self { layout, source: Arc::new(source), bits, leased: lease.map(|(name, _)| name) })
        }

        /// A generator with the same layout, options and state, and some field values changed.
        fn with_fields(&self, fields: &Bound<'_, PyAny>) -> Result<Self> {
            let (layout, leased) = (self.layout.clone_ref(fields.py()), self.leased.clone());
            let bits = layout.get().inner.changed_bits(self.bits, leased.as_deref(), &field_values(Some(fields))?)?;
            Ok(Self { layout, source: self.source.clone(), bits, leased })
        }

        /// A test clock is often a method of the object that holds the generator. Copies share one reference to it,
        /// which only a sole owner may report.
        fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
            match &*self.source {
                Source::TestClock(_, clock) if Arc::strong_count(&self.source) == 1 => visit.call(clock),
                _ => Ok(()),
            }
        }

        fn __repr__(&self) -> String {
            let layout = &self.layout.get().inner;
            let fields = layout.user_fields().map(|field| match self.leased.as_ref() == Some(&field.name) {
                true => format!("'{}': Lease(...)", field.name),
                false => format!("'{}': {}", field.name, field.read(self.bits)),
            });
            format!("IdGenerator('{layout}', {{{}}})", fields.collect::<Vec<_>>().join(", "))
        }
    }
}
