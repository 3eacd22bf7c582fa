//! The sources of IDs behind `IdGenerator`.

use crate::bare;
use crate::convert::{Coded, input, inputs};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::issuing::{self, Run};
use snowmint_core::{Encoding, IdText, Layout};
use snowmint_native::{self as native, Obstacle, Poll};
use std::{sync::Arc, time::Instant};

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
        bare::function(env, scratch, move |call, scratch| {
            let Ok(Poll::Ready(run)) = issuer.poll(scratch.id, 1) else { return bare::UNDEFINED };
            scratch.id = run.first;
            call.yes()
        })
    }

    /// A function that returns an ID for the field bits in `scratch` as text, if it can at once.
    #[napi]
    pub fn bind_next_string<'env>(&self, env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let issuer = self.inner.clone();
        bare::function(env, scratch, move |call, scratch| {
            let Ok(Poll::Ready(run)) = issuer.poll(scratch.id, 1) else { return bare::UNDEFINED };
            call.ascii(Encoding::Decimal.format(run.first, &mut IdText::default()))
        })
    }

    /// Fills the start of `ids`, blocking if it must.
    #[napi(catch_unwind)]
    pub fn claim(&self, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> Result<u32> {
        Ok(write(self.inner.claim(bits.get_u64().1, ids.len()).coded()?, ids))
    }

    /// As `claim`, or else what to wait for: negated milliseconds, a promise, or a function to call until it gives true.
    #[napi(catch_unwind)]
    pub fn poll<'env>(
        &self,
        env: &'env Env,
        bits: BigInt,
        ids: BigUint64ArraySlice<'_>,
    ) -> Result<Either3<f64, AsyncTask<Overcome>, Function<'env, (), bool>>> {
        Ok(match self.inner.poll(bits.get_u64().1, ids.len()).coded()? {
            Poll::Ready(run) => Either3::A(write(run, ids).into()),
            Poll::Blocked(Obstacle::Wait(time)) => Either3::A(time.as_secs_f64() * -1_000.0),
            // A store may be away for long, and a busy libuv thread would hold up other work, and exiting.
            Poll::Blocked(obstacle) if self.inner.has_own_thread() => {
                let (issuer, since) = (self.inner.clone(), Instant::now());
                Either3::C(
                    env.create_function_from_closure("check", move |_| issuer.check_on(obstacle, since).coded())?,
                )
            }
            Poll::Blocked(obstacle) => {
                Either3::B(AsyncTask::new(Overcome(self.inner.clone(), obstacle, Instant::now())))
            }
        })
    }
}

/// Blocking work, run on libuv's thread pool.
pub struct Overcome(Arc<native::Issuer>, Obstacle, Instant);

impl Task for Overcome {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> Result<()> {
        self.0.overcome(self.1, self.2).coded()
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
