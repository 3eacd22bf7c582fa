//! Snowflake IDs and segments, for `bindings-js/js/source.ts`, and back-fills.
//!
//! An issuer here is an `IdSource`. Generators that differ only in their field values share one, so each call brings the
//! issuer and then the field bits, which are checked.

use snowmint::Backfill;
use snowmint::internal::{Deadline, IdSource, Obstacle, Poll};
use snowmint_bindings::generators::{self, clock_reading};
use snowmint_bindings::{
    Input, Value,
    layouts::{self, field_values},
};
use snowmint_core::Result;
use snowmint_js::{Call, Function};
use std::{cell::RefCell, ffi::OsString};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "newIssuer" => new_issuer,
        "newDeadline" => |call| call.keep(RefCell::<Deadline>::default()),
        "claim" => |call| poll(call, |source, want, deadline| source.claim(want, deadline).map(Poll::Ready)),
        "poll" => |call| poll(call, IdSource::poll),
        "claimAt" => |call| call.give_run(source(call)?.claim_at(clock_reading(&call.at(3))?, want(call))?),
        "status" => status,
        "newBackfill" => |call| {
            let backfill =
                Backfill::new(call.argument(0).kept::<snowmint::Layout>()?, field_values(&call.argument(1).named()))?;
            call.keep(backfill.state_variable(state_variable(&call.at(2))))
        },
        "backfill" => |call| call.give_id(call.argument(0).kept::<Backfill>()?.next_id(call.at(1).time()?)?),
        _ => return None,
    })
}

/// A worker thread has a `process.env` of its own, so JavaScript passes SNOWMINT_STATE_DIR.
fn state_variable(value: &Input) -> OsString {
    if let Input::Text(path) = value { path.as_ref().into() } else { OsString::new() }
}

/// Gives the issuer, and then whether its state is in the memory of this copy of the addon.
fn new_issuer(call: &mut Call) -> Result<()> {
    let [layout, fields, options, rest] = std::array::from_fn(|index| call.argument(index));
    let [has_clock, variable, leased_field, lease] = rest.items().collect::<Vec<_>>()[..] else {
        unreachable!("`partsOf` passes four")
    };
    let mut builder =
        generators::builder(&layouts::layout(&layout.input())?, &fields.named(), &options.named_options()?)?;
    if let Input::Text(name) = leased_field.input() {
        builder = builder.lease(&name, lease.kept::<snowmint::Lease>()?.clone());
    }
    if has_clock.input() == Input::Flag(true) {
        builder = builder.callers_clock();
    }
    let generator = builder.state_variable(state_variable(&variable.input())).build()?;
    call.keep(generator.source().clone())?;
    call.give_flag(generator.source().has_process_state())
}

fn source(call: &Call) -> Result<IdSource> {
    call.argument(0).kept::<IdSource>()?.with_bits(call.at(1).id()?)
}

fn want(call: &Call) -> usize {
    call.argument(2).number()
}

/// Gives a run. If there is none yet, it gives 0, the milliseconds to pause, and whether that is for the disk.
fn poll(call: &mut Call, take: fn(&IdSource, usize, &mut Deadline) -> Result<Poll>) -> Result<()> {
    let source = source(call)?;
    if let Some(run) = call.followed()?.and_then(|now| source.claim_followed(now, want(call))) {
        return call.give_run(run?);
    }
    match take(&source, want(call), &mut call.argument(3).kept::<RefCell<_>>()?.borrow_mut())? {
        Poll::Ready(run) => call.give_run(run),
        Poll::Blocked(obstacle, pause) => {
            call.give_number(0)?;
            call.give(Value::Float(pause.as_secs_f64() * 1_000.0))?;
            call.give_flag(obstacle == Obstacle::Disk)
        }
    }
}

fn status(call: &mut Call) -> Result<()> {
    let (status, worker_bits) = source(call)?.status(call.followed()?.is_some());
    call.give_flag(status.ready)?;
    call.give(worker_bits.map(|bits| Value::Big(bits.into())).into())?;
    call.give(status.valid_for.map(|left| Value::Integer(left.as_millis() as i64)).into())?;
    call.give_error(status.last_error.as_ref())
}
