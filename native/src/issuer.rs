//! Applies the issuing rule to each kind of state, and takes integers from segments.
//!
//! Nothing here blocks. Disks and stores are dealt with on other threads, so every kind of caller waits in the same way:
//! it polls, pauses for as long as it is told, and polls again.

use crate::deadline::{Deadline, Obstacle};
use crate::host::slot::Claim;
use crate::host::{HostState, folder};
use crate::process::{ProcessState, following};
use crate::remote::segments::Allocator;
use crate::{Lease, Status, clock};
use once_cell::race::OnceRef;
use snowmint_core::snowflake::issuing::{ManualIssuer, Options, Rule, Run, State, Tick};
use snowmint_core::{Layout, Result, Time, error};
use std::{ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

/// A test's clock. With `None`, the caller reads it and uses [`Issuer::claim_at`].
pub type TestClock = Option<Box<dyn Fn() -> Time + Send + Sync>>;

/// A rule and the state that it is applied to. Generators that differ only in field values share one.
///
/// It trusts the field bits that it is given, so only `IdSource`, which checks them, may call it. State is found at first
/// use, so that making a generator touches nothing.
pub enum Issuer {
    Host { rule: Rule, folder: Option<PathBuf>, variable: Option<OsString>, state: OnceRef<'static, HostState> },
    Process(Rule, OnceRef<'static, ProcessState>),
    Leased(Rule, Lease),
    Manual(ManualIssuer, TestClock),
    Segments(Arc<Allocator>),
}

/// The answer to a poll.
pub enum Poll {
    /// These IDs are the caller's.
    Ready(Run),
    /// Nothing was taken. Let this much time pass, then poll again.
    Blocked(Obstacle, Duration),
}

impl Issuer {
    /// An issuer on host or process state. `variable` is SNOWMINT_STATE_DIR as a Node worker thread sees it, since
    /// that has an environment of its own.
    pub fn local(layout: &Layout, options: &Options, variable: Option<OsString>) -> Result<Self> {
        let rule = Rule::new(layout, options.policy)?;
        let folder = options.state_dir.as_deref().map(folder::from_option).transpose()?;
        Ok(match options.state {
            Some(State::Process) => Self::Process(rule, OnceRef::new()),
            _ => Self::Host { rule, folder, variable, state: OnceRef::new() },
        })
    }

    /// An issuer that fills in one field from `lease`, which must be bound to that field before the first claim. The bits
    /// that it is given must be 0 there.
    pub fn leased(layout: &Layout, options: &Options, lease: Lease) -> Result<Self> {
        if options.state.is_some() || options.state_dir.is_some() {
            return Err(error!(InvalidOption, "a lease keeps its own state: drop `state` and `state_dir`"));
        }
        Ok(Self::Leased(Rule::new(layout, options.policy)?, lease))
    }

    /// Takes up to `want` IDs with the field values `bits`, if they can be had at once. If not, use [`Issuer::poll`].
    #[inline(always)]
    pub fn try_claim(&self, bits: u64, want: usize) -> Option<Run> {
        let issued = |claim| if let Ok(Claim::Issued(run)) = claim { Some(run) } else { None };
        match self {
            Self::Host { rule, state, .. } => admitted(rule, state.get()?.try_claim(rule, bits, want)?),
            Self::Process(rule, state) => {
                admitted(rule, issued(state.get()?.table()?.claim(rule, clock::now, bits, want))?)
            }
            Self::Leased(rule, lease) => admitted(rule, issued(lease.claim(rule, bits, want))?),
            Self::Manual(..) => None,
            Self::Segments(segments) => segments.take(want),
        }
    }

    /// Takes up to `want` IDs, or sets in motion whatever they need. It fails once the call has waited too long.
    pub fn poll(&self, bits: u64, want: usize, deadline: &mut Deadline) -> Result<Poll> {
        deadline.resume();
        match self {
            Self::Host { rule, folder, variable, state } => {
                let state = host_state(rule, folder, variable, state)?;
                let claim = state.claim(rule, bits, want).map_err(|error| state.explain(error, rule, bits))?;
                // Each success starts the timeout afresh. A batch that borrows far ahead needs thousands of syncs, and
                // no option could give it time for them all.
                if let Claim::Issued(_) = claim {
                    *deadline = Deadline::default();
                }
                answer(rule, claim, deadline, Obstacle::Disk, |tick, deadline| state.request(tick, deadline))
            }
            Self::Process(rule, state) => {
                let table = state.get_or_init(|| ProcessState::find(rule.space())).open(rule)?;
                let claim = table.claim(rule, clock::now, bits, want)?;
                answer(rule, claim, deadline, Obstacle::Disk, |_, _| unreachable!("process state has no ceiling"))
            }
            Self::Leased(rule, lease) => {
                let claim = lease.claim(rule, bits, want)?;
                // A batch that has borrowed all that a lease allows is waiting for the clock, and not for the store.
                if matches!(claim, Claim::Issued(run) if run.tick > rule.space().tick_at(clock::now())) {
                    *deadline = Deadline::default();
                }
                answer(rule, claim, deadline, Obstacle::Store, |tick, deadline| lease.request(tick, deadline))
            }
            Self::Manual(issuer, Some(clock)) => issuer.claim(clock(), bits, want).map(Poll::Ready),
            Self::Manual(_, None) => Err(error!(InvalidOption, "this generator needs a reading of its `clock`")),
            Self::Segments(segments) => Ok(match segments.take(want) {
                Some(run) => Poll::Ready(run),
                None => Poll::Blocked(Obstacle::Store, segments.request(deadline)?),
            }),
        }
    }

    /// Takes up to `want` IDs at the time that a test's clock gave.
    pub fn claim_at(&self, now: Time, bits: u64, want: usize) -> Result<Run> {
        match self {
            Self::Manual(issuer, _) => issuer.claim(now, bits, want),
            _ => Err(error!(InvalidOption, "this generator was made without a `clock`")),
        }
    }

    /// Takes up to `want` IDs for `follow_clock`. It gives `None` if its IDs have no time, or it has a clock of its own.
    pub fn claim_followed(&self, now: Time, bits: u64, want: usize) -> Option<Result<Run>> {
        match self {
            Self::Host { rule, .. } | Self::Process(rule, _) => Some(following::claim(rule, now, bits, want)),
            Self::Leased(rule, lease) => Some(following::claim(rule, now, bits | lease.lowest_bits(), want)),
            Self::Manual(..) | Self::Segments(_) => None,
        }
    }

    /// Its status but for the fields, and the bits of a leased worker that it holds. When `follows_clock`, a generator
    /// needs no state and no store, and none is touched.
    pub fn status(&self, bits: u64, follows_clock: bool) -> (Status, Option<u64>) {
        let fault = match self {
            Self::Segments(segments) => return (segments.status(), None),
            Self::Leased(_, lease) if follows_clock => return (Status::local(None), Some(lease.lowest_bits())),
            Self::Leased(rule, lease) => return lease.status(rule, bits),
            Self::Host { rule, folder, variable, state } if !follows_clock => {
                host_state(rule, folder, variable, state).map_or_else(Some, |state| state.fault(rule, bits))
            }
            Self::Process(rule, state) if !follows_clock => {
                let table = state.get_or_init(|| ProcessState::find(rule.space())).open(rule);
                table.map_or_else(Some, |table| table.fault(rule, bits))
            }
            _ => None,
        };
        (Status::local(fault), None)
    }

    /// Releases its lease and its connection to a store, if it has them.
    pub fn close(&self) {
        match self {
            Self::Leased(_, lease) => lease.close(),
            Self::Segments(segments) => segments.close(),
            Self::Host { .. } | Self::Process(..) | Self::Manual(..) => {}
        }
    }
}

#[inline(always)]
fn admitted(rule: &Rule, run: Run) -> Option<Run> {
    following::admits(rule.space(), run).then_some(run)
}

fn host_state(
    rule: &Rule,
    folder: &Option<PathBuf>,
    variable: &Option<OsString>,
    state: &OnceRef<'static, HostState>,
) -> Result<&'static HostState> {
    state.get_or_try_init(|| {
        rule.check_years(clock::now())?;
        Ok(HostState::find(folder::chosen(folder.clone(), variable.clone())?, rule.space()))
    })
}

/// At a ceiling, `request` asks the `obstacle` for a higher one, and gives the time to pause.
fn answer(
    rule: &Rule,
    claim: Claim,
    deadline: &mut Deadline,
    obstacle: Obstacle,
    request: impl FnOnce(Tick, &mut Deadline) -> Result<Duration>,
) -> Result<Poll> {
    Ok(match claim {
        Claim::Issued(run) if following::admits(rule.space(), run) => Poll::Ready(run),
        Claim::Issued(_) => Poll::Blocked(Obstacle::FullTick, Duration::ZERO),
        Claim::Full(wait) => Poll::Blocked(Obstacle::FullTick, deadline.pause_for_tick(wait)?),
        Claim::AtCeiling(tick) => Poll::Blocked(obstacle, request(tick, deadline)?),
    })
}
