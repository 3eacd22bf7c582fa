//! The sources of IDs behind `IdGenerator`. None waits, since some runtimes freeze the clock while code runs.

use super::Result;
use snowmint_bindings::Input;
use snowmint_bindings::generators::clock_reading;
use snowmint_core::snowflake::issuing::{self, FollowedTicks, MemorySlots, Options, Rule, Run, Space, State, Step};
use snowmint_core::{Layout, Time, error};
use snowmint_wasm::{now, take_arguments};
use std::{cell::RefCell, ops::Range};
use wasm_bindgen::prelude::*;

thread_local! {
    /// Shared by every generator of this instance, so that a generator made for each ID is safe.
    static SLOTS: RefCell<MemorySlots> = const { RefCell::new(MemorySlots::new()) };
    /// For `followClock`: the ticks that it has used, and the times in which ordinary IDs were many.
    static FOLLOWED: RefCell<(FollowedTicks, Option<Range<Time>>)> = const { RefCell::new((FollowedTicks::new(), None)) };
}

/// Whether an ordinary run may be handed out; see [`FollowedTicks`].
fn admits(space: &Space, run: Run) -> bool {
    !space.reaches_upper_half(run)
        || FOLLOWED.with_borrow_mut(|(ticks, busy)| {
            let Range { start, end } = space.span_of(run.tick);
            *busy = Some(busy.take().map_or(start..end, |busy| busy.start.min(start)..busy.end.max(end)));
            !ticks.has_used(space, run.first, run.tick)
        })
}

fn write(run: Run, ids: &mut [u64]) -> f64 {
    run.write(ids);
    run.count as f64
}

/// Issues by `Date.now()`.
#[wasm_bindgen]
pub struct Issuer {
    rule: Rule,
    /// `state`, which is the user's word that no other instance has these field values.
    state: Option<State>,
}

#[wasm_bindgen]
impl Issuer {
    /// Checks the options, which have been passed.
    #[wasm_bindgen(constructor)]
    pub fn new(spec: &str) -> Result<Self> {
        // Every member is named, so that a new option can't be ignored here unnoticed.
        let Options { policy, state, state_dir } = snowmint_js::options(&take_arguments())?;
        if state == Some(State::Host) || state_dir.is_some() {
            let fix = "drop `state` and `state_dir`, or use the snowmint package in Node";
            return Err(error!(InvalidOption, "snowmint-wasm has no host state, only memory: {fix}").into());
        }
        Ok(Self { rule: Rule::new(&Layout::parse(spec)?, policy)?, state })
    }

    /// Fails unless it may issue by the real clock. This comes at the first ID, since a test may follow a clock by then.
    pub fn check(&self) -> Result<()> {
        let fix = "If each has field values of its own, pass { state: \"process\" }. Otherwise use `uuid7`";
        match self.state {
            Some(_) => Ok(()),
            None => Err(error!(
                StateUnavailable,
                "wasm has no host state, so another page, isolate or process with these field values would repeat its \
                 IDs. {fix}"
            )
            .into()),
        }
    }

    fn step(&self, bits: u64, want: usize) -> Result<Step> {
        self.check()?;
        let now = now();
        loop {
            match SLOTS.with_borrow_mut(|slots| slots.claim(&self.rule, now, bits, want))? {
                Step::Issue(_, run) if !admits(self.rule.space(), run) => {}
                step => return Ok(step),
            }
        }
    }

    /// Fills the start of `ids` for `followClock`.
    #[wasm_bindgen(js_name = claimFollowed)]
    pub fn claim_followed(&self, bits: u64, ids: &mut [u64]) -> Result<f64> {
        let now = now();
        let claim = |(ticks, busy): &mut (FollowedTicks, Option<Range<Time>>)| {
            ticks.claim(&self.rule, (now, busy.clone().unwrap_or(now..now)), bits, ids.len())
        };
        Ok(write(FOLLOWED.with_borrow_mut(claim)?, ids))
    }

    /// An ID, or -1 if there is none to be had now.
    pub fn next(&self, bits: u64) -> i64 {
        if let Ok(Step::Issue(_, run)) = self.step(bits, 1) { run.first as i64 } else { -1 }
    }

    /// Fills the start of `ids`. When the tick is full it throws or, if the caller `can_wait`, gives the negated
    /// milliseconds until the next.
    pub fn poll(&self, bits: u64, ids: &mut [u64], can_wait: bool) -> Result<f64> {
        match self.step(bits, ids.len())? {
            Step::Issue(_, run) => Ok(write(run, ids)),
            Step::Wait(time) if can_wait => Ok(time.0 as f64 / -1_000.0),
            Step::Wait(_) => {
                Err(error!(SequenceExhausted, "{}. `batch_async` and `next_async` do wait", self.rule.exhausted())
                    .into())
            }
        }
    }
}

/// Issues by a test's clock.
#[wasm_bindgen]
pub struct ManualIssuer(issuing::ManualIssuer);

#[wasm_bindgen]
impl ManualIssuer {
    /// Checks the options, which have been passed.
    #[wasm_bindgen(constructor)]
    pub fn new(spec: &str) -> Result<Self> {
        Ok(Self(issuing::ManualIssuer::new(&Layout::parse(spec)?, snowmint_js::options(&take_arguments())?.policy)?))
    }

    /// Fills the start of `ids`. The clock's reading has been passed.
    pub fn claim(&self, bits: u64, ids: &mut [u64]) -> Result<f64> {
        let reading = clock_reading(take_arguments().first().unwrap_or(&Input::Nothing))?;
        Ok(write(self.0.claim(reading, bits, ids.len())?, ids))
    }
}
