//! Where `IdGenerator` and `Segments` get their IDs, and the methods that both have.

use crate::errors::{Failure, Result};
use crate::inputs::input;
use crate::{daemon_threads::guard_thread, following, gevent};
use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCFunction, PyDict, PyList, PyTuple};
use snowmint::Status;
use snowmint::internal::{Deadline, IdSource, Obstacle, Poll};
use snowmint_bindings::generators::clock_reading;
use snowmint_core::snowflake::issuing::Run;
use std::{sync::OnceLock, thread, time::Duration};

/// Sleeps with the GIL released. Where gevent has patched `time.sleep`, only that lets other greenlets run.
fn sleep(py: Python<'_>, pause: Duration) -> PyResult<()> {
    if gevent::notice(py)? {
        return py.import("time")?.call_method1("sleep", (pause.as_secs_f64(),)).map(drop);
    }
    py.detach(|| thread::sleep(pause));
    Ok(())
}

/// A `snowmint.Status`.
pub fn status_object(py: Python<'_>, status: Status) -> Result<Bound<'_, PyAny>> {
    gevent::notice(py)?;
    let error = status.last_error.map(|error| PyErr::from(Failure::from(error)).into_value(py));
    let valid_for_ms = status.valid_for.map(|left| left.as_millis() as u64);
    let attributes = PyDict::new(py);
    attributes.set_item("ready", status.ready)?;
    attributes.set_item("fields", status.fields.into_py_dict(py)?)?;
    attributes.set_item("valid_for_ms", valid_for_ms)?;
    attributes.set_item("last_error", error)?;
    Ok(py.import("snowmint._results")?.call_method("Status", (), Some(&attributes))?)
}

/// An `IdSource`, with Python's ways of waiting.
pub struct Source {
    ids: IdSource,
    /// A test's `clock` function.
    pub clock: Option<Py<PyAny>>,
}

impl Source {
    pub fn new(ids: &IdSource, clock: Option<Py<PyAny>>) -> Self {
        Self { ids: ids.clone(), clock }
    }

    fn poll(&self, py: Python<'_>, want: usize, deadline: &mut Deadline) -> Result<Poll> {
        guard_thread();
        if let Some(clock) = &self.clock {
            let claim = || Ok(Poll::Ready(self.ids.claim_at(clock_reading(&input(&clock.bind(py).call0()?)?)?, want)?));
            // Threads take turns, for the reason that `following::with_now` gives.
            return pyo3::sync::critical_section::with_critical_section(clock.bind(py), claim);
        }
        if following::is_on()
            && let Some(run) = self.ids.claim_followed(following::now(py)?, want)
        {
            return Ok(Poll::Ready(run?));
        }
        Ok(self.ids.poll(want, deadline)?)
    }

    /// Takes up to `want` IDs. Waits release the GIL and answer signals.
    #[cold]
    fn claim(&self, py: Python<'_>, want: usize, deadline: &mut Deadline) -> Result<Run> {
        loop {
            match self.poll(py, want, deadline)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(_, pause) => sleep(py, pause)?,
            }
            py.check_signals()?;
        }
    }

    /// One new ID.
    #[inline(always)]
    pub fn next(&self, py: Python<'_>) -> Result<u64> {
        let at_once = if following::is_on() { None } else { self.ids.try_claim(1) };
        Ok(at_once.map_or_else(|| self.claim(py, 1, &mut Deadline::default()), Ok)?.first)
    }

    /// The status of segments, which have no fields.
    pub fn status(&self) -> Status {
        self.ids.status(false).0
    }

    /// Releases its lease and its connection to a store, if it has them.
    pub fn close(&self, py: Python<'_>) {
        py.detach(|| self.ids.close());
    }

    /// `count` new IDs in an `array("q")`.
    pub fn array<'py>(&self, py: Python<'py>, count: usize) -> Result<Bound<'py, PyAny>> {
        static ARRAY: OnceLock<Py<PyAny>> = OnceLock::new();
        let array = crate::caches::imported(py, &ARRAY, "array", "array")?.call1(("q", (0,)))?.mul(count)?;
        if count > 0 {
            let buffer = PyBuffer::<i64>::get(&array)?;
            // SAFETY: the buffer holds `count` aligned 64-bit integers, and no other code has seen the array yet.
            let mut ids = unsafe { std::slice::from_raw_parts_mut(buffer.buf_ptr().cast(), count) };
            let mut deadline = Deadline::default();
            while !ids.is_empty() {
                ids = self.claim(py, ids.len(), &mut deadline)?.write(ids);
            }
        }
        Ok(array)
    }

    /// What one async call in `snowmint._waiting` polls.
    pub fn poller(&self, py: Python<'_>) -> Poller {
        let source = Self::new(&self.ids, self.clock.as_ref().map(|clock| clock.clone_ref(py)));
        Poller { source, deadline: Deadline::default() }
    }
}

impl Drop for Source {
    /// Dropping a test's clock may run its finalizer.
    fn drop(&mut self) {
        guard_thread();
    }
}

/// The state of one async call.
#[pyclass(module = "snowmint._snowmint")]
pub struct Poller {
    source: Source,
    deadline: Deadline,
}

#[pymethods]
impl Poller {
    /// Gives some IDs, the seconds to pause, or a function that pauses in a thread.
    fn __call__(&mut self, py: Python<'_>, want: usize) -> Result<Py<PyAny>> {
        Ok(match self.source.poll(py, want, &mut self.deadline)? {
            Poll::Ready(run) => PyList::new(py, run.ids())?.into_any().unbind(),
            // A disk answers soon, even in a test that has frozen the loop's timers. A store or a tick can take long,
            // and a timer leaves the executor free.
            Poll::Blocked(Obstacle::Disk, pause) => {
                let sleep = move |arguments: &Bound<'_, PyTuple>, _: Option<&Bound<'_, PyDict>>| {
                    arguments.py().detach(|| thread::sleep(pause));
                };
                PyCFunction::new_closure(py, None, None, sleep)?.into_py_any(py)?
            }
            Poll::Blocked(_, pause) => pause.as_secs_f64().into_py_any(py)?,
        })
    }
}

/// The `#[pymethods]` of a class with a field `source`: those given, and the issuing ones. A shared base
/// class would do, but CPython calls an inherited method by a slower route.
macro_rules! issuing_methods {
    (impl $class:ty { $($own:tt)* }) => {
        #[pymethods]
        impl $class {
            $($own)*

            /// A new ID.
            fn next(&self, py: Python<'_>) -> Result<i64> {
                Ok(self.source.next(py)? as i64)
            }

            /// A new ID as decimal text.
            fn next_string<'py>(&self, py: Python<'py>) -> Result<Bound<'py, pyo3::types::PyString>> {
                let id = self.source.next(py)?;
                Ok(pyo3::types::PyString::new(py, snowmint_core::Encoding::Decimal.format_into(id, &mut Default::default())))
            }

            /// `count` new IDs, in increasing order.
            fn batch<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                let (py, count) = (count.py(), batch_size(&input(count)?, false)?);
                Ok(self.source.array(py, count)?.call_method0("tolist")?)
            }

            /// `count` new IDs in an `array("q")`.
            fn batch_array<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                self.source.array(count.py(), batch_size(&input(count)?, true)?)
            }

            /// As `next`, leaving the event loop free.
            fn next_async<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                crate::daemon_threads::guard_thread();
                py.import("snowmint._waiting")?.call_method1("one", (self.source.poller(py),))
            }

            /// As `batch`, leaving the event loop free.
            fn batch_async<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                let (py, count) = (count.py(), batch_size(&input(count)?, false)?);
                Ok(py.import("snowmint._waiting")?.call_method1("many", (self.source.poller(py), count))?)
            }

            /// Releases its lease and its connection to a store, if it has them.
            fn close(&self, py: Python<'_>) {
                self.source.close(py);
            }

            /// A copy would share all its state, so it is its own copy.
            fn __copy__(slf: Py<Self>) -> Py<Self> {
                slf
            }

            fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
                slf
            }

            fn __dask_tokenize__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
                crate::pickling::dask_token(slf.as_any())
            }

            fn __enter__(slf: Py<Self>) -> Py<Self> {
                slf
            }

            #[pyo3(signature = (*exception))]
            fn __exit__(&self, exception: &Bound<'_, PyTuple>) {
                self.close(exception.py());
            }
        }
    };
}
pub(crate) use issuing_methods;
