//! A lease's health, as a state machine that reports each change, so that a spell of trouble is reported once.

use super::{Lease, Pause};
use crate::events::report;
use crate::remote::JobError;
use crate::remote::halts::{self, Cause, Halt};
use log::Level;
use snowmint_stores::Failure;
use std::io::Write;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unused,
    Held,
    Failing,
    Lost,
}

pub struct Health {
    /// Which lease this is, without its password.
    name: String,
    namespace: String,
    state: State,
}

impl Health {
    pub fn new(lease: &Lease) -> Self {
        let name = format!("the lease in the namespace {} at {}", lease.0.namespace, lease.0.settings.address);
        Self { name, namespace: lease.0.namespace.clone(), state: State::Unused }
    }

    /// The store has granted or renewed `worker`.
    pub fn held(&mut self, worker: u64) {
        let name = &self.name;
        match std::mem::replace(&mut self.state, State::Held) {
            State::Held => {}
            State::Unused => report("lease_taken", Level::Info, format!("{name} holds worker {worker}")),
            State::Failing | State::Lost => {
                report("lease_regained", Level::Warn, format!("{name} works again, and holds worker {worker}"));
            }
        }
    }

    /// The namespace grants nothing for now. Gives the reason, for a caller who waits.
    pub fn paused(&mut self, Pause { rest, cause }: Pause) -> String {
        let (namespace, ms) = (&self.namespace, rest.as_ms());
        let ending = match cause {
            Cause::ClockWentBack => "If that clock is right now, run \"snowmint lease init\" to shorten the wait",
            _ => "By then, any lease that it forgot has run out",
        };
        let reason = format!("the namespace {namespace} grants no worker for {ms} ms more, since {cause}. {ending}");
        let until = Instant::now() + Duration::from_millis(ms as u64 + 1);
        if halts::begin(&self.name, Halt { cause, is_pause: true, until }) {
            match (self.state, cause) {
                // A new namespace's pause goes straight to standard error. Ten silent seconds would look like a hang, and
                // Node delivers no events while a call blocks.
                (State::Unused, Cause::Missing) => {
                    _ = std::io::stderr().write_all(format!("snowmint: {reason}\n").as_bytes())
                }
                _ => report("lease_paused", Level::Warn, reason.clone()),
            }
        }
        reason
    }

    /// A renewal has failed, with this much of the lease left.
    pub fn failed(&mut self, failure: &JobError, left_ms: i64) {
        let cause = match failure {
            JobError::Store(Failure { cause, .. }) | JobError::Retry(cause) => cause,
            JobError::Refused(error) => error.message(),
        };
        if left_ms <= 0 {
            self.lost(&format!("it ran out, and calls now wait for the store: {cause}"));
        } else if self.state == State::Held {
            self.state = State::Failing;
            let message = format!("{} can't be renewed, and has {left_ms} ms left: {cause}", self.name);
            report("lease_failing", Level::Warn, message);
        }
    }

    pub fn lost(&mut self, cause: &str) {
        if matches!(self.state, State::Held | State::Failing) {
            self.state = State::Lost;
            report("lease_lost", Level::Error, format!("{} is lost: {cause}", self.name));
        }
    }

    pub fn released(&mut self) {
        self.state = State::Unused;
    }
}
