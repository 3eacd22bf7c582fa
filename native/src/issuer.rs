//! The source of IDs behind every generator that runs on the system clock.

use crate::clock;
use crate::slot::Claim;
use crate::state::{HostState, ProcessState, folder};
use once_cell::race::OnceRef;
use snowmint_core::issuing::{Options, Rule, Run, StateKind, Tick};
use snowmint_core::{Code, Error, Layout, Result, error};
use std::{ffi::OsString, path::PathBuf, thread, time::Duration};

/// The longest single wait. Between waits a caller notices signals, and a clock that has been set.
const WAIT_SLICE: Duration = Duration::from_millis(20);

/// A rule and the state that it is applied to. Generators that differ only in field values share one.
pub struct Issuer {
    rule: Rule,
    state: State,
}

/// State is found at first use, so that making a generator touches nothing.
enum State {
    Host { folder: Option<PathBuf>, variable: Option<OsString>, state: OnceRef<'static, HostState> },
    Process(OnceRef<'static, ProcessState>),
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

impl Issuer {
    /// Checks the options. It does no I/O.
    pub fn new(layout: &Layout, options: &Options) -> Result<Self> {
        let rule = Rule::new(layout, options.policy)?;
        let state = match options.state.unwrap_or(StateKind::Host) {
            StateKind::Process => State::Process(OnceRef::new()),
            StateKind::Host => State::Host {
                folder: options.state_dir.as_deref().map(folder::from_option).transpose()?,
                variable: None,
                state: OnceRef::new(),
            },
        };
        Ok(Self { rule, state })
    }

    /// Takes SNOWMINT_STATE_DIR to be `value`. In a Node worker thread, the variables are not those of the process.
    pub fn with_state_variable(mut self, value: OsString) -> Self {
        if let State::Host { variable, .. } = &mut self.state {
            *variable = Some(value);
        }
        self
    }

    /// Takes up to `want` IDs with the field values `bits`, without blocking.
    #[inline(always)]
    pub fn poll(&self, bits: u64, want: usize) -> Result<Poll> {
        let table = match &self.state {
            State::Host { state, .. } => state.get().and_then(HostState::table),
            State::Process(state) => state.get().and_then(ProcessState::table),
        };
        let Some(table) = table else { return self.first_poll(bits, want) };
        Ok(match table.claim(&self.rule, bits, want).map_err(|error| self.advise(error))? {
            Claim::Issued(run) => Poll::Ready(run),
            Claim::Full(time) => Poll::Blocked(Obstacle::Wait(Duration::from_micros(time.0 as u64).min(WAIT_SLICE))),
            Claim::AtCeiling(tick) => Poll::Blocked(Obstacle::Prepare(Some(tick))),
        })
    }

    #[cold]
    #[inline(never)]
    fn first_poll(&self, bits: u64, want: usize) -> Result<Poll> {
        let space = self.rule.space();
        self.rule.check_years(clock::now())?;
        match &self.state {
            State::Host { folder, variable, state } => {
                let find =
                    || folder::chosen(folder.clone(), variable.clone()).map(|folder| HostState::find(folder, space));
                if state.get_or_try_init(find)?.table().is_none() {
                    return Ok(Poll::Blocked(Obstacle::Prepare(None)));
                }
            }
            State::Process(state) => state.get_or_init(|| ProcessState::find(space)).open()?,
        }
        self.poll(bits, want)
    }

    /// Blocks until it is worth polling again.
    pub fn overcome(&self, obstacle: Obstacle) -> Result<()> {
        match (obstacle, &self.state) {
            (Obstacle::Wait(time), _) => thread::sleep(time),
            (Obstacle::Prepare(tick), State::Host { state, .. }) => {
                state.get().map_or(Ok(()), |state| state.prepare(tick))?;
            }
            (Obstacle::Prepare(_), State::Process(_)) => {}
        }
        Ok(())
    }

    /// Takes up to `want` IDs, blocking as long as it must.
    #[inline(always)]
    pub fn claim(&self, bits: u64, want: usize) -> Result<Run> {
        loop {
            match self.poll(bits, want)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(obstacle) => self.overcome(obstacle)?,
            }
        }
    }

    #[cold]
    fn advise(&self, error: Error) -> Error {
        match (error.code(), &self.state) {
            (Code::ClockMovedBackwards, State::Host { .. }) => error!(
                ClockMovedBackwards,
                "{error}. If the clock is right now and was once far ahead, see \"snowmint state reset\""
            ),
            _ => error,
        }
    }
}
