//! The source of IDs behind every generator that runs on the system clock, and behind segments.

use crate::desk::WAIT_SLICE;
use crate::slot::Claim;
use crate::state::{HostState, ProcessState, folder};
use crate::{Lease, Segments, clock};
use once_cell::race::OnceRef;
use snowmint_core::issuing::{Options, Rule, Run, StateKind, Tick};
use snowmint_core::{Code, Error, Layout, Result, error};
use std::time::{Duration, Instant};
use std::{ffi::OsString, path::PathBuf, sync::Arc, thread};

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
    /// Nothing was taken. Get past this, then poll again.
    Blocked(Obstacle),
}

/// Why there is no ID yet.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// The tick is full. Any way of letting this much time pass will do.
    Wait(Duration),
    /// The state must be opened, or its ceiling raised above this tick. Only [`Issuer::overcome`] does that.
    Prepare(Option<Tick>),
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

    /// Takes up to `want` IDs with the field values `bits`, without blocking.
    #[inline(always)]
    pub fn poll(&self, bits: u64, want: usize) -> Result<Poll> {
        let (rule, table) = match &self.0 {
            Source::Host { rule, state, .. } => (rule, state.get().and_then(HostState::table)),
            Source::Process(rule, state) => (rule, state.get().and_then(ProcessState::table)),
            Source::Leased(rule, lease) => return lease.claim(rule, bits, want).map(Poll::from),
            Source::Segments(segments) => {
                return Ok(segments.take(want).map_or(Poll::Blocked(Obstacle::Prepare(None)), Poll::Ready));
            }
        };
        match table {
            Some(table) => table.claim(rule, bits, want).map(Poll::from).map_err(|error| self.advise(error)),
            None => self.first_poll(rule, bits, want),
        }
    }

    #[cold]
    #[inline(never)]
    fn first_poll(&self, rule: &Rule, bits: u64, want: usize) -> Result<Poll> {
        rule.check_years(clock::now())?;
        if let Source::Host { folder, variable, state, .. } = &self.0 {
            let find =
                || folder::chosen(folder.clone(), variable.clone()).map(|folder| HostState::find(folder, rule.space()));
            if state.get_or_try_init(find)?.table().is_none() {
                return Ok(Poll::Blocked(Obstacle::Prepare(None)));
            }
        } else if let Source::Process(_, state) = &self.0 {
            state.get_or_init(|| ProcessState::find(rule.space())).open()?;
        }
        self.poll(bits, want)
    }

    /// Blocks for a moment, and says whether it is worth polling again. If not, call it again with the same `since`,
    /// the time when the obstacle was met. In between, a caller can attend to signals.
    pub fn work_on(&self, obstacle: Obstacle, since: Instant) -> Result<bool> {
        self.work_for(WAIT_SLICE, obstacle, since)
    }

    /// Whether its I/O is done by a thread of its own, so that [`Issuer::check_on`] never blocks.
    pub fn has_own_thread(&self) -> bool {
        matches!(self.0, Source::Leased(..) | Source::Segments(_))
    }

    /// As [`Issuer::work_on`], but without waiting for a store.
    pub fn check_on(&self, obstacle: Obstacle, since: Instant) -> Result<bool> {
        self.work_for(Duration::ZERO, obstacle, since)
    }

    fn work_for(&self, slice: Duration, obstacle: Obstacle, since: Instant) -> Result<bool> {
        match (obstacle, &self.0) {
            (Obstacle::Wait(time), _) => thread::sleep(time),
            (Obstacle::Prepare(tick), Source::Host { state, .. }) => {
                state.get().map_or(Ok(()), |state| state.prepare(tick))?
            }
            (Obstacle::Prepare(_), Source::Process(..)) => {}
            (Obstacle::Prepare(tick), Source::Leased(_, lease)) => {
                return lease.wait(tick.unwrap_or_default(), since, slice);
            }
            (Obstacle::Prepare(_), Source::Segments(segments)) => return segments.wait(since, slice),
        }
        Ok(true)
    }

    /// Blocks until it is worth polling again.
    pub fn overcome(&self, obstacle: Obstacle, since: Instant) -> Result<()> {
        while !self.work_on(obstacle, since)? {}
        Ok(())
    }

    /// Takes up to `want` IDs, blocking as long as it must.
    #[inline(always)]
    pub fn claim(&self, bits: u64, want: usize) -> Result<Run> {
        loop {
            match self.poll(bits, want)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(obstacle) => self.overcome(obstacle, Instant::now())?,
            }
        }
    }

    /// Releases its lease, if it has one.
    pub fn close(&self) {
        if let Source::Leased(_, lease) = &self.0 {
            lease.close();
        }
    }

    #[cold]
    fn advise(&self, error: Error) -> Error {
        match (error.code(), &self.0) {
            (Code::ClockMovedBackwards, Source::Host { .. }) => error!(
                ClockMovedBackwards,
                "{error}. If the clock is right now and was once far ahead, see \"snowmint state reset\""
            ),
            _ => error,
        }
    }
}

impl From<Claim> for Poll {
    #[inline(always)]
    fn from(claim: Claim) -> Self {
        match claim {
            Claim::Issued(run) => Self::Ready(run),
            Claim::Full(time) => Self::Blocked(Obstacle::Wait(Duration::from_micros(time.0 as u64).min(WAIT_SLICE))),
            Claim::AtCeiling(tick) => Self::Blocked(Obstacle::Prepare(Some(tick))),
        }
    }
}
