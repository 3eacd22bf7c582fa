//! The sources of IDs behind `IdGenerator`.

use crate::convert::{Coded, input, inputs, output};
use crate::{raw_napi, stores::Lease};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint::internal::{self, IdSource, Obstacle, Poll};
use snowmint_bindings::Value;
use snowmint_bindings::generators::{self, clock_reading, followed_time};
use snowmint_core::snowflake::{IdText, issuing::Run};
use snowmint_core::{Encoding, Layout};
use snowmint_js::{named, named_options};
use std::{thread, time::Duration};

/// The waits of one call.
#[napi]
#[derive(Default)]
pub struct Deadline {
    inner: internal::Deadline,
}

#[napi]
impl Deadline {
    /// One that has not waited yet.
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// The IDs of a generator or of segments. Each call brings a generator's field values as `bits`, which are checked.
#[napi]
pub struct Issuer {
    inner: IdSource,
}

impl From<&IdSource> for Issuer {
    fn from(source: &IdSource) -> Self {
        Self { inner: source.clone() }
    }
}

/// Builds a generator. With `has_clock`, its IDs come from `claim_at`.
#[napi(catch_unwind)]
pub fn generator(
    spec: String,
    fields: Vec<Unknown<'_>>,
    options: Vec<Unknown<'_>>,
    has_clock: bool,
    state_variable: String,
    leased_field: Option<String>,
    lease: Option<&Lease>,
) -> Result<Issuer> {
    let (layout, options) = (Layout::parse(&spec).coded()?, named_options(&inputs(options)?).coded()?);
    let mut builder = generators::builder(&layout, &named(&inputs(fields)?), &options).coded()?;
    if let Some((name, lease)) = leased_field.zip(lease) {
        builder = builder.lease(&name, lease.inner.clone());
    }
    if has_clock {
        builder = builder.callers_clock();
    }
    Ok(builder.state_variable(state_variable.into()).build().coded()?.source().into())
}

#[napi]
impl Issuer {
    fn with(&self, bits: BigInt) -> Result<IdSource> {
        self.inner.with_bits(bits.get_u64().1).coded()
    }

    /// A function that swaps the field bits in `scratch` for an ID and returns true, if it can at once.
    #[napi(catch_unwind)]
    pub fn bind_next<'env>(&self, env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let issuer = self.inner.clone();
        raw_napi::function(env, scratch, move |call, scratch| {
            let Some(run) = issuer.try_claim_with(scratch.id, 1) else { return raw_napi::UNDEFINED };
            scratch.id = run.first;
            call.yes()
        })
    }

    /// A function that returns an ID for the field bits in `scratch` as text, if it can at once.
    #[napi(catch_unwind)]
    pub fn bind_next_string<'env>(&self, env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
        let issuer = self.inner.clone();
        raw_napi::function(env, scratch, move |call, scratch| {
            let Some(run) = issuer.try_claim_with(scratch.id, 1) else { return raw_napi::UNDEFINED };
            call.ascii(Encoding::Decimal.format_into(run.first, &mut IdText::default()))
        })
    }

    /// Fills the start of `ids` if it can at once, and says how many it filled.
    #[napi(catch_unwind)]
    pub fn try_claim(&self, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> u32 {
        self.inner.try_claim_with(bits.get_u64().1, ids.len()).map_or(0, |run| write(run, ids))
    }

    /// Fills the start of `ids`, blocking if it must.
    #[napi(catch_unwind)]
    pub fn claim(&self, bits: BigInt, ids: BigUint64ArraySlice<'_>, deadline: &mut Deadline) -> Result<u32> {
        Ok(write(self.with(bits)?.claim(ids.len(), &mut deadline.inner).coded()?, ids))
    }

    /// As `claim`, or else what to wait for: negated milliseconds, or milliseconds to pass to [`pause`].
    #[napi(catch_unwind)]
    pub fn poll(
        &self,
        bits: BigInt,
        ids: BigUint64ArraySlice<'_>,
        deadline: &mut Deadline,
    ) -> Result<Either<f64, [f64; 1]>> {
        Ok(match self.with(bits)?.poll(ids.len(), &mut deadline.inner).coded()? {
            Poll::Ready(run) => Either::A(write(run, ids).into()),
            // A disk answers soon, even in a test that has faked the timers. A store or a tick can take long, and a busy
            // libuv thread would hold up other work.
            Poll::Blocked(Obstacle::Disk, pause) => Either::B([pause.as_secs_f64() * 1_000.0]),
            Poll::Blocked(_, pause) => Either::A(pause.as_secs_f64() * -1_000.0),
        })
    }

    /// Fills the start of `ids`, at the time that a test's clock returned.
    #[napi(catch_unwind)]
    pub fn claim_at(&self, reading: Unknown<'_>, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> Result<u32> {
        let now = clock_reading(&input(reading)?).coded()?;
        Ok(write(self.with(bits)?.claim_at(now, ids.len()).coded()?, ids))
    }

    /// Fills the start of `ids` at the time of `Date.now()`, unless it is a source that doesn't follow the clock.
    #[napi(catch_unwind)]
    pub fn claim_followed(&self, ms: f64, bits: BigInt, ids: BigUint64ArraySlice<'_>) -> Result<Option<u32>> {
        let run = self.with(bits)?.claim_followed(followed_time(ms * 1_000.0).coded()?, ids.len());
        Ok(run.transpose().coded()?.map(|run| write(run, ids)))
    }

    /// Its status, as `RawStatus` in `bindings-js/js/engine.ts` has it.
    #[napi(catch_unwind)]
    pub fn status<'env>(&self, env: &'env Env, bits: BigInt, follows_clock: bool) -> Result<Unknown<'env>> {
        let (status, worker_bits) = self.with(bits)?.status(follows_clock);
        let parts = [
            ("ready", Value::Flag(status.ready)),
            ("workerBits", worker_bits.map(|bits| Value::Big(bits.into())).into()),
            ("validForMs", status.valid_for.map(|left| Value::Integer(left.as_millis() as i64)).into()),
            ("thrown", status.last_error.map(|error| Value::Text(snowmint_js::thrown(&error))).into()),
        ];
        output(env, Value::map(parts))
    }

    /// Whether its state is in the memory of this copy of the addon.
    #[napi(catch_unwind)]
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
#[napi(catch_unwind)]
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

fn write(run: Run, mut ids: BigUint64ArraySlice<'_>) -> u32 {
    // SAFETY: the array is the package's own, not shared memory, and no JavaScript runs during the write.
    run.write(unsafe { ids.as_mut() });
    run.count as u32
}
