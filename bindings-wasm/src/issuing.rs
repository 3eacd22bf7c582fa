//! Snowflake IDs, for `bindings-js/js/source.ts`. No call waits, since some runtimes freeze the clock while code runs.
//!
//! Each call brings an issuer, then the field bits, and then how many IDs it wants.

use crate::instance::Instance;
use snowmint_bindings::generators::{clock_reading, options};
use snowmint_bindings::{Input, Value, layouts};
use snowmint_core::snowflake::issuing::{
    FollowedTicks, ManualIssuer, MemorySlots, Options, Rule, Run, Space, State, Step,
};
use snowmint_core::{Result, Time, error};
use snowmint_js::{Call, Function, Platform};
use std::cell::{Cell, RefCell};
use std::ops::Range;

thread_local! {
    /// Shared by every generator of this instance, so that a generator made for each ID is safe.
    static SLOTS: RefCell<MemorySlots> = const { RefCell::new(MemorySlots::new()) };
    /// For `followClock`: the ticks that it has used, and when ordinary IDs have reached the upper half of a tick.
    static FOLLOWED: RefCell<(FollowedTicks, Option<Range<Time>>)> = const { RefCell::new((FollowedTicks::new(), None)) };
    /// Whether another copy of the package was the first here to keep process state.
    static IS_SIBLING: Cell<bool> = const { Cell::new(false) };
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

/// A [`Subject`](snowmint_js::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "newIssuer" => new_issuer,
        "markSibling" => |_| {
            IS_SIBLING.set(true);
            Ok(())
        },
        "next" => |call| match call.followed()? {
            None if let Step::Issue(_, run) = call.argument(0).kept::<Issuer>()?.step(call.at(1).id()?, 1)? => {
                call.give_id(run.first)
            }
            _ => Ok(()),
        },
        // Nothing waits here, so all that a call remembers is whether the timers are fake.
        "newDeadline" => |call| call.keep(call.at(0) == Input::Flag(true)),
        "claim" => |call| claim(call, false),
        "poll" => |call| claim(call, true),
        "claimAt" => |call| {
            let issuer: &ManualIssuer = call.argument(0).kept()?;
            call.give_run(issuer.claim(clock_reading(&call.at(3))?, call.at(1).id()?, want(call))?)
        },
        "status" => |call| {
            let issuer = call.argument(0).kept::<Issuer>().ok().filter(|_| call.followed() == Ok(None));
            let fault = issuer.and_then(|issuer| issuer.check().err());
            [Value::Flag(fault.is_none()), Value::Nothing, Value::Nothing]
                .into_iter()
                .try_for_each(|it| call.give(it))?;
            call.give_error(fault.as_ref())
        },
        _ => return None,
    })
}

/// Issues by `Date.now()`.
struct Issuer {
    rule: Rule,
    /// `state`, which is the user's word that no other instance has these field values.
    state: Option<State>,
}

fn new_issuer(call: &mut Call) -> Result<()> {
    // Every member is named, so that a new option can't be ignored here unnoticed.
    let Options { policy, state, state_dir } = options(&call.argument(2).named_options()?)?;
    let layout = &layouts::layout(&call.at(0))?;
    if call.argument(3).list().first() == Some(&Input::Flag(true)) {
        call.keep(ManualIssuer::new(layout, policy)?)?;
    } else if state == Some(State::Host) || state_dir.is_some() {
        let fix = "drop `state` and `state_dir`, or make the IDs on a server";
        return Err(error!(InvalidOption, "wasm has no host state, only memory: {fix}"));
    } else {
        call.keep(Issuer { rule: Rule::new(layout, policy)?, state })?;
    }
    call.give_flag(state.is_some())
}

impl Issuer {
    /// Fails unless it may issue by the real clock. This comes at the first ID, since a test may follow a clock by then.
    fn check(&self) -> Result<()> {
        let fix = "If each has field values of its own, pass { state: \"process\" }. Otherwise use `uuid7`";
        match self.state {
            Some(_) if IS_SIBLING.get() => Err(error!(
                StateUnavailable,
                "`state` is \"process\", but this is a second copy of snowmint or snowmint-wasm, which would repeat the \
                 first one's IDs. Import every generator from one copy"
            )),
            Some(_) => Ok(()),
            None => Err(error!(
                StateUnavailable,
                "wasm has no host state, so another page, isolate or process with these field values would repeat its \
                 IDs. {fix}"
            )),
        }
    }

    fn step(&self, bits: u64, want: usize) -> Result<Step> {
        self.check()?;
        let now = Instance::now();
        loop {
            match SLOTS.with_borrow_mut(|slots| slots.claim(&self.rule, now, bits, want))? {
                Step::Issue(_, run) if !admits(self.rule.space(), run) => {}
                step => return Ok(step),
            }
        }
    }

    fn follow(&self, now: Time, bits: u64, want: usize) -> Result<Run> {
        FOLLOWED.with_borrow_mut(|(ticks, busy)| {
            ticks.claim(&self.rule, (now, busy.clone().unwrap_or(now..now)), bits, want)
        })
    }
}

fn want(call: &Call) -> usize {
    call.argument(2).number()
}

/// Gives a run. When the tick is full it fails or, if the caller `can_wait`, gives 0 and the milliseconds to pause.
fn claim(call: &mut Call, can_wait: bool) -> Result<()> {
    let (issuer, bits, want): (&Issuer, _, _) = (call.argument(0).kept()?, call.at(1).id()?, want(call));
    if let Some(now) = call.followed()? {
        return call.give_run(issuer.follow(now, bits, want)?);
    }
    let timers_are_fake: bool = *call.argument(3).kept()?;
    match issuer.step(bits, want)? {
        Step::Issue(_, run) => call.give_run(run),
        // Fake timers stop the clock too, so the next tick would never come.
        Step::Wait(_) if timers_are_fake => call.give_run(issuer.follow(Instance::now(), bits, want)?),
        Step::Wait(time) if can_wait => [Value::Integer(0), Value::Float(time.0 as f64 / 1_000.0), Value::Flag(false)]
            .into_iter()
            .try_for_each(|value| call.give(value)),
        Step::Wait(_) => {
            Err(error!(SequenceExhausted, "{}. `batch_async` and `next_async` do wait", issuer.rule.exhausted()))
        }
    }
}
