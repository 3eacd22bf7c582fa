//! The source of IDs behind every generator that runs on the system clock, and behind segments.
//!
//! Nothing here blocks. Disks and stores are dealt with on other threads, so every kind of caller waits in the same way:
//! it polls, pauses for as long as it is told, and polls again.

use crate::deadline::{Deadline, Obstacle};
use crate::host::slot::Claim;
use crate::host::{HostState, folder};
use crate::process::ProcessState;
use crate::{Lease, Segments, clock};
use once_cell::race::OnceRef;
use snowmint_core::issuing::{Options, Rule, Run, StateKind, Tick};
use snowmint_core::{Layout, Result, error};
use std::{ffi::OsString, path::PathBuf, sync::Arc, thread, time::Duration};

/// A rule and the state that it is applied to. Generators that differ only in field values share one.
pub struct Issuer(Source);

/// State is found at first use, so that making a generator touches nothing.
enum Source {
    Host { rule: Rule, folder: Option<PathBuf>, variable: Option<OsString>, state: OnceRef<'static, HostState> },
    Process(Rule, OnceRef<'static, ProcessState>),
    Leased(Rule, Arc<Lease>),
    Segments(Segments),
}

/// The answer of [`Issuer::poll`].
pub enum Poll {
    /// These IDs are the caller's.
    Ready(Run),
    /// Nothing was taken. Let this much time pass, then poll again.
    Blocked(Obstacle, Duration),
}

impl From<Segments> for Issuer {
    fn from(segments: Segments) -> Self {
        Self(Source::Segments(segments))
    }
}

impl Issuer {
    /// Checks the options. It does no I/O.
    pub fn new(layout: &Layout, options: &Options) -> Result<Self> {
        let rule = Rule::new(layout, options.policy)?;
        let folder = options.state_dir.as_deref().map(folder::from_option).transpose()?;
        Ok(Self(match options.state.unwrap_or(StateKind::Host) {
            StateKind::Process => Source::Process(rule, OnceRef::new()),
            StateKind::Host => Source::Host { rule, folder, variable: None, state: OnceRef::new() },
        }))
    }

    /// An issuer that fills in the field `name` from `lease`. The bits that it is given must be 0 there.
    pub fn leased(layout: &Layout, options: &Options, name: &str, lease: Arc<Lease>) -> Result<Self> {
        if options.state.is_some() || options.state_dir.is_some() {
            return Err(error!(InvalidOption, "a lease keeps its own state: drop `state` and `state_dir`"));
        }
        let rule = Rule::new(layout, options.policy)?;
        lease.bind(rule.space(), layout.user_field(name)?)?;
        Ok(Self(Source::Leased(rule, lease)))
    }

    /// Takes SNOWMINT_STATE_DIR to be `value`. In a Node worker thread, the variables are not those of the process.
    pub fn with_state_variable(mut self, value: OsString) -> Self {
        if let Source::Host { variable, .. } = &mut self.0 {
            *variable = Some(value);
        }
        self
    }

    /// Whether its state is in this process's memory alone.
    pub fn has_process_state(&self) -> bool {
        matches!(self.0, Source::Process(..))
    }

    /// Takes up to `want` IDs with the field values `bits`, if they can be had at once. If not, use [`Issuer::poll`].
    #[inline(always)]
    pub fn try_claim(&self, bits: u64, want: usize) -> Option<Run> {
        let claim = match &self.0 {
            Source::Host { rule, state, .. } => state.get()?.claim(rule, bits, want),
            Source::Process(rule, state) => state.get()?.table()?.claim(rule, clock::now, bits, want),
            Source::Leased(rule, lease) => lease.claim(rule, bits, want),
            Source::Segments(segments) => return segments.take(want),
        };
        if let Ok(Claim::Issued(run)) = claim { Some(run) } else { None }
    }

    /// Takes up to `want` IDs, or sets in motion whatever they need. It fails once the call has waited too long.
    pub fn poll(&self, bits: u64, want: usize, deadline: &mut Deadline) -> Result<Poll> {
        deadline.resume();
        match &self.0 {
            Source::Host { rule, folder, variable, state } => {
                let state = state.get_or_try_init(|| {
                    rule.check_years(clock::now())?;
                    Ok(HostState::find(folder::chosen(folder.clone(), variable.clone())?, rule.space()))
                })?;
                let claim = state.claim(rule, bits, want).map_err(|error| state.explain(error, rule, bits))?;
                // A batch that borrows far ahead needs thousands of syncs, and has no option that would allow for them.
                if let Claim::Issued(_) = claim {
                    *deadline = Deadline::default();
                }
                answer(claim, deadline, Obstacle::Disk, |tick, deadline| state.request(tick, deadline))
            }
            Source::Process(rule, state) => {
                let table = state.get_or_init(|| ProcessState::find(rule.space())).open(rule)?;
                let claim = table.claim(rule, clock::now, bits, want)?;
                answer(claim, deadline, Obstacle::Disk, |_, _| unreachable!("process state has no ceiling"))
            }
            Source::Leased(rule, lease) => {
                let claim = lease.claim(rule, bits, want)?;
                // A batch that has borrowed all that a lease allows is waiting for the clock, and not for the store.
                if matches!(claim, Claim::Issued(run) if run.tick > rule.space().tick_at(clock::now())) {
                    *deadline = Deadline::default();
                }
                answer(claim, deadline, Obstacle::Store, |tick, deadline| lease.request(tick, deadline))
            }
            Source::Segments(segments) => Ok(match segments.take(want) {
                Some(run) => Poll::Ready(run),
                None => Poll::Blocked(Obstacle::Store, segments.request(deadline)?),
            }),
        }
    }

    /// Takes up to `want` IDs, sleeping between polls.
    pub fn claim(&self, bits: u64, want: usize, deadline: &mut Deadline) -> Result<Run> {
        loop {
            match self.poll(bits, want, deadline)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(_, pause) => thread::sleep(pause),
            }
        }
    }

    /// Releases its lease and its connection to a store, if it has them.
    pub fn close(&self) {
        match &self.0 {
            Source::Leased(_, lease) => lease.close(),
            Source::Segments(segments) => segments.close(),
            Source::Host { .. } | Source::Process(..) => {}
        }
    }
}

/// At a ceiling, `request` asks the `obstacle` for a higher one, and gives the time to pause.
fn answer(
    claim: Claim,
    deadline: &mut Deadline,
    obstacle: Obstacle,
    request: impl FnOnce(Tick, &mut Deadline) -> Result<Duration>,
) -> Result<Poll> {
    Ok(match claim {
        Claim::Issued(run) => Poll::Ready(run),
        Claim::Full(wait) => Poll::Blocked(Obstacle::FullTick, deadline.pause_for_tick(wait)?),
        Claim::AtCeiling(tick) => Poll::Blocked(obstacle, request(tick, deadline)?),
    })
}
