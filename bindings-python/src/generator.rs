//! `IdGenerator`.

use crate::convert::{Result, field_values, input, owned_input};
use crate::layout::Layout;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCFunction, PyDict, PyFloat, PyList, PyString, PyType};
use pyo3::{PyTraverseError, PyVisit};
use snowmint_core::issuing::{ManualIssuer, Options, Run, batch_size};
use snowmint_core::{Encoding, IdText};
use snowmint_native::{Issuer, Obstacle, Poll};
use std::sync::Arc;

/// What a generator shares with those that `with_fields` makes from it.
enum Source {
    SystemClock(Issuer),
    TestClock(ManualIssuer, Py<PyAny>),
}

impl Source {
    fn new(layout: &Layout, options: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let (mut named, mut clock) = (Vec::new(), None);
        for (name, value) in options.into_iter().flatten() {
            let name = name.to_string();
            if name == "clock" && value.is_callable() {
                clock = Some(value.unbind());
            } else {
                named.push((name, owned_input(&value.call_method0("__fspath__").unwrap_or(value))?));
            }
        }
        let options = Options::parse(&named)?;
        Ok(match clock {
            Some(clock) => Self::TestClock(ManualIssuer::new(&layout.inner, options.policy)?, clock),
            None => Self::SystemClock(Issuer::new(&layout.inner, &options)?),
        })
    }

    #[inline(always)]
    fn poll(&self, py: Python<'_>, bits: u64, want: usize) -> Result<Poll> {
        Ok(match self {
            Self::SystemClock(issuer) => issuer.poll(bits, want)?,
            Self::TestClock(issuer, clock) => {
                Poll::Ready(issuer.claim(&input(&clock.bind(py).call0()?)?, bits, want)?)
            }
        })
    }

    #[cold]
    fn overcome(&self, py: Python<'_>, obstacle: Obstacle) -> Result<()> {
        if let Self::SystemClock(issuer) = self {
            py.detach(|| issuer.overcome(obstacle))?;
        }
        Ok(py.check_signals()?)
    }
}

/// Makes Snowflake IDs that are unique across every thread and process of a host.
#[pyclass(frozen, module = "snowmint")]
pub struct IdGenerator {
    /// The layout of its IDs.
    #[pyo3(get)]
    layout: Py<Layout>,
    source: Arc<Source>,
    bits: u64,
}

impl IdGenerator {
    #[inline(always)]
    fn claim(&self, py: Python<'_>, want: usize) -> Result<Run> {
        loop {
            match self.source.poll(py, self.bits, want)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(obstacle) => self.source.overcome(py, obstacle)?,
            }
        }
    }

    fn array<'py>(&self, py: Python<'py>, count: usize) -> Result<Bound<'py, PyAny>> {
        static ARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let array = ARRAY.import(py, "array", "array")?.call1(("q", (0,)))?.mul(count)?;
        if count > 0 {
            let buffer = PyBuffer::<i64>::get(&array)?;
            // SAFETY: the buffer holds `count` aligned 64-bit integers, and no other code has seen the array yet.
            let mut ids = unsafe { std::slice::from_raw_parts_mut(buffer.buf_ptr().cast(), count) };
            while !ids.is_empty() {
                ids = self.claim(py, ids.len())?.write(ids);
            }
        }
        Ok(array)
    }
}

#[pymethods]
impl IdGenerator {
    #[new]
    #[pyo3(
        signature = (layout, fields = None, **options),
        text_signature = "(layout, fields=None, *, max_rollback_ms=10000, borrow_ms=0, sequence_start='random', \
                          state='host', state_dir=None, clock=None)"
    )]
    fn new(
        layout: &Bound<'_, PyAny>,
        fields: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> Result<Self> {
        let layout = Layout::from_argument(layout)?.unbind();
        let source = Arc::new(Source::new(layout.get(), options)?);
        let bits = layout.get().inner.generator_bits(None, &field_values(fields)?)?;
        Ok(Self { layout, source, bits })
    }

    /// A new ID.
    fn next(&self, py: Python<'_>) -> Result<i64> {
        Ok(self.claim(py, 1)?.first as i64)
    }

    /// A new ID as decimal text.
    fn next_string<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyString>> {
        Ok(PyString::new(py, Encoding::Decimal.format(self.claim(py, 1)?.first, &mut IdText::default())))
    }

    /// `count` new IDs, in increasing order.
    fn batch<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let (py, count) = (count.py(), batch_size(&input(count)?, false)?);
        Ok(self.array(py, count)?.call_method0("tolist")?)
    }

    /// `count` new IDs in an `array("q")`.
    fn batch_array<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        self.array(count.py(), batch_size(&input(count)?, true)?)
    }

    /// As `next`, leaving the event loop free.
    fn next_async<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("snowmint._waiting")?.call_method1("one", (slf.getattr("_poll")?,))
    }

    /// As `batch`, leaving the event loop free.
    fn batch_async<'py>(slf: &Bound<'py, Self>, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let arguments = (slf.getattr("_poll")?, batch_size(&input(count)?, false)?);
        Ok(slf.py().import("snowmint._waiting")?.call_method1("many", arguments)?)
    }

    /// A generator with the same layout, options and state, and some field values changed.
    fn with_fields(&self, fields: &Bound<'_, PyAny>) -> Result<Self> {
        let bits = self.layout.get().inner.generator_bits(Some(self.bits), &field_values(Some(fields))?)?;
        Ok(Self { layout: self.layout.clone_ref(fields.py()), source: self.source.clone(), bits })
    }

    /// One step for `snowmint._waiting`: some IDs, the seconds to wait, or a blocking function to run first.
    fn _poll<'py>(&self, py: Python<'py>, want: usize) -> Result<Bound<'py, PyAny>> {
        Ok(match self.source.poll(py, self.bits, want.max(1))? {
            Poll::Ready(run) => PyList::new(py, run.ids())?.into_any(),
            Poll::Blocked(Obstacle::Wait(time)) => PyFloat::new(py, time.as_secs_f64()).into_any(),
            Poll::Blocked(obstacle) => {
                let source = self.source.clone();
                PyCFunction::new_closure(py, None, None, move |args, _| source.overcome(args.py(), obstacle))?
                    .into_any()
            }
        })
    }

    /// A test clock is often a method of the object that holds the generator. Copies share one reference to it, which
    /// only a sole owner may report.
    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        match &*self.source {
            Source::TestClock(_, clock) if Arc::strong_count(&self.source) == 1 => visit.call(clock),
            _ => Ok(()),
        }
    }

    fn __repr__(&self) -> String {
        let layout = &self.layout.get().inner;
        let fields: Vec<_> =
            layout.user_fields().map(|field| format!("'{}': {}", field.name, field.read(self.bits))).collect();
        format!("IdGenerator('{layout}', {{{}}})", fields.join(", "))
    }
}
