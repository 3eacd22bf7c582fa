//! Where `IdGenerator` and `Segments` get their IDs, and the methods that both have.

use crate::convert::{Failure, Result, input};
use crate::exiting::guard_thread;
use pyo3::IntoPyObjectExt;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCFunction, PyFloat, PyList, PyType};
use snowmint_core::issuing::{ManualIssuer, Run};
use snowmint_native::{Issuer, Obstacle, Poll};
use std::{sync::Arc, time::Instant};

/// What a generator shares with those that `with_fields` makes from it.
pub enum Source {
    Native(Issuer),
    TestClock(ManualIssuer, Py<PyAny>),
}

impl Source {
    #[inline(always)]
    fn poll(&self, py: Python<'_>, bits: u64, want: usize) -> Result<Poll> {
        Ok(match self {
            Self::Native(issuer) => issuer.poll(bits, want)?,
            Self::TestClock(issuer, clock) => {
                guard_thread();
                Poll::Ready(issuer.claim(&input(&clock.bind(py).call0()?)?, bits, want)?)
            }
        })
    }

    #[cold]
    fn overcome(&self, py: Python<'_>, obstacle: Obstacle) -> Result<()> {
        guard_thread();
        let Self::Native(issuer) = self else { return Ok(()) };
        let since = Instant::now();
        loop {
            let done = py.detach(|| issuer.work_on(obstacle, since))?;
            py.check_signals()?;
            if done {
                return Ok(());
            }
        }
    }

    /// Takes up to `want` IDs. Waits release the GIL and answer signals.
    #[inline(always)]
    pub fn claim(&self, py: Python<'_>, bits: u64, want: usize) -> Result<Run> {
        loop {
            match self.poll(py, bits, want)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(obstacle) => self.overcome(py, obstacle)?,
            }
        }
    }

    /// `count` new IDs in an `array("q")`.
    pub fn array<'py>(&self, py: Python<'py>, bits: u64, count: usize) -> Result<Bound<'py, PyAny>> {
        static ARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let array = ARRAY.import(py, "array", "array")?.call1(("q", (0,)))?.mul(count)?;
        if count > 0 {
            let buffer = PyBuffer::<i64>::get(&array)?;
            // SAFETY: the buffer holds `count` aligned 64-bit integers, and no other code has seen the array yet.
            let mut ids = unsafe { std::slice::from_raw_parts_mut(buffer.buf_ptr().cast(), count) };
            while !ids.is_empty() {
                ids = self.claim(py, bits, ids.len())?.write(ids);
            }
        }
        Ok(array)
    }

    /// One step for `snowmint._waiting`: some IDs, the seconds to wait, or a function to call until it returns
    /// true, with whether it blocks.
    pub fn step<'py>(self: &Arc<Self>, py: Python<'py>, bits: u64, want: usize) -> Result<Bound<'py, PyAny>> {
        guard_thread();
        Ok(match self.poll(py, bits, want.max(1))? {
            Poll::Ready(run) => PyList::new(py, run.ids())?.into_any(),
            Poll::Blocked(Obstacle::Wait(time)) => PyFloat::new(py, time.as_secs_f64()).into_any(),
            Poll::Blocked(obstacle) => {
                let (source, since) = (self.clone(), Instant::now());
                let check = PyCFunction::new_closure(py, None, None, move |args, _| match &*source {
                    Self::Native(issuer) => Ok::<_, Failure>(args.py().detach(|| issuer.check_on(obstacle, since))?),
                    Self::TestClock(..) => Ok(true),
                });
                let blocks = !matches!(&**self, Self::Native(issuer) if issuer.has_own_thread());
                (check?, blocks).into_bound_py_any(py)?
            }
        })
    }
}

/// The `#[pymethods]` of a class with the fields `source` and `bits`: those given, and the issuing ones. A shared base
/// class would do, but CPython calls an inherited method by a slower route.
macro_rules! issuing_methods {
    (impl $class:ty { $($own:tt)* }) => {
        #[pymethods]
        impl $class {
            $($own)*

            /// A new ID.
            fn next(&self, py: Python<'_>) -> Result<i64> {
                Ok(self.source.claim(py, self.bits, 1)?.first as i64)
            }

            /// A new ID as decimal text.
            fn next_string<'py>(&self, py: Python<'py>) -> Result<Bound<'py, pyo3::types::PyString>> {
                let id = self.source.claim(py, self.bits, 1)?.first;
                Ok(pyo3::types::PyString::new(py, snowmint_core::Encoding::Decimal.format(id, &mut Default::default())))
            }

            /// `count` new IDs, in increasing order.
            fn batch<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                let (py, count) = (count.py(), batch_size(&input(count)?, false)?);
                Ok(self.source.array(py, self.bits, count)?.call_method0("tolist")?)
            }

            /// `count` new IDs in an `array("q")`.
            fn batch_array<'py>(&self, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                self.source.array(count.py(), self.bits, batch_size(&input(count)?, true)?)
            }

            /// As `next`, leaving the event loop free.
            fn next_async<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
                crate::exiting::guard_thread();
                slf.py().import("snowmint._waiting")?.call_method1("one", (slf.getattr("_step")?,))
            }

            /// As `batch`, leaving the event loop free.
            fn batch_async<'py>(slf: &Bound<'py, Self>, count: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
                crate::exiting::guard_thread();
                let arguments = (slf.getattr("_step")?, batch_size(&input(count)?, false)?);
                Ok(slf.py().import("snowmint._waiting")?.call_method1("many", arguments)?)
            }

            fn _step<'py>(&self, py: Python<'py>, want: usize) -> Result<Bound<'py, PyAny>> {
                self.source.step(py, self.bits, want)
            }
        }
    };
}
pub(crate) use issuing_methods;
