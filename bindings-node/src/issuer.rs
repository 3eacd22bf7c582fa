//! The sources of IDs behind `IdGenerator`.

use crate::convert::{Coded, input, inputs};
use crate::raw_napi;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::issuing::{self, Run};
use snowmint_core::{Encoding, IdText, Layout};
use snowmint_native::{self as native, Obstacle, Poll};
use std::{sync::Arc, thread, time::Duration};

/// The waits of one call.
#[napi]
#[derive(Default)]
pub struct Deadline {
    inner: native::Deadline,
}

#[napi]
impl Deadline {
    /// One that has not waited yet.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// Issues by the system clock.
#[napi]
pub struct Issuer {
    inner: Arc<native::Issuer>,
}

impl From<native::Issuer> for Issuer {
    fn from(issuer: native::Issuer) -> Self {
        Self { inner: Arc::new(issuer) }
    }
}

#[napi]
impl Issuer {
    /// Checks the options.
    #[napi(constructor, catch_unwind)]
    pub fn new(spec: String, options: Vec<Unknown<'_>>, state_variable: String) -> Result<Self> {
        let options = snowmint_js::options(&inputs(options)?).coded()?;
        let issuer = native::Issuer::new(&Layout::parse(&spec).coded()?, &options).coded()?;
        Ok(issuer.with_state_variable(state_variable.into()).into())
    }

    /// A function that swaps the field bits in `scratch` for an ID and returns true, if it can at once.
    #[napi]
    pub fn bind_next<'env>(&self, env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let issuer = self.inner.clone();
        raw_napi::function(env, scratch, move |call, scratch| {
            let Some(run) = issuer.try_claim(scratch.id, 1) else { return raw_napi::UNDEFINED };
            scratch.id = run.first;
            call.yes()
        })
    }

    /// A function that returns an ID for the field bits in `scratch` as text, if it can at once.
    #[napi]
    pub fn bind_next_string<'env>(&self, env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let issuer = self.inner.clone();
        raw_napi::function(env, scratch, move |call, scratch| {
            let Some(run) = issuer.try_claim(scratch.id, 1) else { return raw_napi::UNDEFINED };
            call.ascii(Encoding::Decimal.format(run.first, &mut IdText::default()))
        })
    }

    /// Fills the start of `ids` if it can at once, and says how many it filled.
    #[napi(catch_unwind)]
    pub fn try_claim(&self, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> u32 {
        self.inner.try_claim(bits.get_u64().1, ids.len()).map_or(0, |run| write(run, ids))
    }

    /// Fills the start of `ids`, blocking if it must.
    #[napi(catch_unwind)]
    pub fn claim(&self, bits: BigInt, ids: BigUint64ArraySlice<'_>, deadline: &mut Deadline) -> Result<u32> {
        Ok(write(self.inner.claim(bits.get_u64().1, ids.len(), &mut deadline.inner).coded()?, ids))
    }

    /// As `claim`, or else what to wait for: negated milliseconds, or milliseconds to pass to [`pause`].
    #[napi(catch_unwind)]
    pub fn poll(
        &self,
        bits: BigInt,
        ids: BigUint64ArraySlice<'_>,
        deadline: &mut Deadline,
    ) -> Result<Either<f64, [f64; 1]>> {
        Ok(match self.inner.poll(bits.get_u64().1, ids.len(), &mut deadline.inner).coded()? {
            Poll::Ready(run) => Either::A(write(run, ids).into()),
            // A disk answers soon, even in a test that has faked the timers. A store or a tick can take long, and a busy
            // libuv thread would hold up other work.
            Poll::Blocked(Obstacle::Disk, pause) => Either::B([pause.as_secs_f64() * 1_000.0]),
            Poll::Blocked(_, pause) => Either::A(pause.as_secs_f64() * -1_000.0),
        })
    }

    /// Whether its state is in the memory of this copy of the addon.
    #[napi]
    pub fn has_process_state(&self) -> bool {
        self.inner.has_process_state()
    }

    /// Releases its lease and its connection to a store, if it has them.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.inner.close();
    }
}

/// Sleeps on libuv's thread pool.
#[napi]
pub fn pause(ms: f64) -> AsyncTask<Pause> {
    AsyncTask::new(Pause(Duration::from_secs_f64(ms / 1_000.0)))
}

/// The task of [`pause`].
pub struct Pause(Duration);

impl Task for Pause {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> Result<()> {
        thread::sleep(self.0);
        Ok(())
    }

    fn resolve(&mut self, _env: Env, (): ()) -> Result<()> {
        Ok(())
    }
}

/// Issues by a test's clock.
#[napi]
pub struct ManualIssuer {
    inner: issuing::ManualIssuer,
}

#[napi]
impl ManualIssuer {
    /// Checks the options.
    #[napi(constructor, catch_unwind)]
    pub fn new(spec: String, options: Vec<Unknown<'_>>) -> Result<Self> {
        let policy = snowmint_js::options(&inputs(options)?).coded()?.policy;
        Ok(Self { inner: issuing::ManualIssuer::new(&Layout::parse(&spec).coded()?, policy).coded()? })
    }

    /// Fills the start of `ids`.
    #[napi(catch_unwind)]
    pub fn claim(&self, reading: Unknown<'_>, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> Result<u32> {
        Ok(write(self.inner.claim(&input(reading)?, bits.get_u64().1, ids.len()).coded()?, ids))
    }
}

fn write(run: Run, mut ids: BigUint64ArraySlice<'_>) -> u32 {
    // SAFETY: the array is the package's own, not shared memory, and no JavaScript runs during the write.
    run.write(unsafe { ids.as_mut() });
    run.count as u32
}
