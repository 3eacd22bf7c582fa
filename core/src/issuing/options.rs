//! A generator's options, and the size of a batch.

use crate::{Error, Input, MAX_SAFE_INTEGER, Micros, Named, Quoted, Result, error};

/// The most IDs in a packed batch, and in a list, where each takes about 40 bytes. Either is 800 MB.
const MAX_PACKED: usize = 100_000_000;
const MAX_LISTED: usize = 20_000_000;

/// The options that steer the issuing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// How far behind its highest reading the clock may be.
    pub max_rollback: Micros,
    /// How far ahead of the clock a tick may be taken, rather than wait for it.
    pub borrow: Micros,
    /// Whether a new tick's sequence starts at a random value, rather than at 0.
    pub random_start: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { max_rollback: Micros::from_ms(10_000), borrow: Micros(0), random_start: true }
    }
}

/// Where a generator's slots live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    /// In a file that the whole host shares.
    Host,
    /// In this process's memory.
    Process,
}

/// A generator's options, but for `clock`, which only a binding can call.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For the rule.
    pub policy: Policy,
    /// `state`, if given.
    pub state: Option<StateKind>,
    /// `state_dir`, if given.
    pub state_dir: Option<String>,
}

impl Options {
    /// Reads options by name. An empty value stands for the default.
    pub fn parse(given: &[Named]) -> Result<Self> {
        let mut options = Self::default();
        for (name, value) in given {
            let set = *value != Input::Nothing;
            let refuse = |expected| error!(InvalidOption, "`{name}` is {value}, but must be {expected}");
            match name.as_str() {
                "max_rollback_ms" if set => {
                    options.policy.max_rollback = Micros::from_ms(value.within(name, 0..=MAX_SAFE_INTEGER)?)
                }
                "borrow_ms" if set => options.policy.borrow = Micros::from_ms(value.within(name, 0..=86_400_000)?),
                "sequence_start" if set => {
                    options.policy.random_start = value.choice(name, &[("random", true), ("zero", false)])?;
                }
                "state" if set => {
                    let kinds = [("host", StateKind::Host), ("process", StateKind::Process)];
                    options.state = Some(value.choice(name, &kinds)?);
                }
                "state_dir" if set => match value {
                    Input::Text(path) if !path.is_empty() => options.state_dir = Some(path.to_string()),
                    _ => return Err(refuse("the path of a folder")),
                },
                // A binding keeps a clock that it can call, so this one is not callable.
                "clock" if set => return Err(refuse("a function that returns Unix milliseconds")),
                "max_rollback_ms" | "borrow_ms" | "sequence_start" | "state" | "state_dir" | "clock" => {}
                _ => return Err(Self::unknown(name)),
            }
        }
        if options.state == Some(StateKind::Process) && options.state_dir.is_some() {
            return Err(error!(InvalidOption, "`state_dir` has no use when `state` is \"process\": drop one of them"));
        }
        Ok(options)
    }

    /// The error for a name that is not an option.
    fn unknown(name: &str) -> Error {
        error!(
            InvalidOption,
            "{} is not an option; the options are `max_rollback_ms`, `borrow_ms`, `sequence_start`, `state`, `state_dir` \
         and `clock`",
            Quoted(name)
        )
    }
}

/// Reads the size of a batch, which is `packed` in an array of 64-bit integers or else a list.
pub fn batch_size(count: &Input, packed: bool) -> Result<usize> {
    let limit = if packed { MAX_PACKED } else { MAX_LISTED };
    match *count {
        Input::Integer(count) if (0..=limit as i128).contains(&count) => Ok(count as usize),
        _ => Err(error!(
            InvalidOption,
            "the batch size is {count}, but must be a whole number from 0 to {MAX_LISTED}, or to {MAX_PACKED} for \
             `batch_array`"
        )),
    }
}
