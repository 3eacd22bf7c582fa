//! A generator's options, and the size of a batch.

use crate::{Error, Micros, Result, error};
use std::{fmt::Display, ops::RangeInclusive, path::PathBuf};

/// The most IDs in a packed batch: 800 MB.
pub const MAX_PACKED: usize = 100_000_000;
/// The most in a list, where each takes about 40 bytes.
const MAX_LISTED: usize = 20_000_000;

/// The options that steer the issuing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// How far behind its highest reading the clock may be.
    pub max_rollback: Micros,
    /// How far ahead of the clock a tick may be taken, rather than wait for it.
    pub borrow: Micros,
    /// Where a new tick's sequence starts.
    pub sequence_start: SequenceStart,
}

impl Policy {
    /// The milliseconds that `borrow` may be.
    pub const BORROW_MS: RangeInclusive<u64> = 0..=86_400_000;
}

impl Default for Policy {
    fn default() -> Self {
        Self { max_rollback: Micros::from_ms(10_000), borrow: Micros(0), sequence_start: SequenceStart::Random }
    }
}

/// Where the sequence of a new tick starts.
///
/// ```
/// use snowmint::{IdGenerator, SequenceStart};
///
/// let ids = IdGenerator::builder("standard").field("worker", 2).sequence_start(SequenceStart::Zero).build()?;
/// assert_eq!(ids.layout().decode(ids.next_id()?)?.field("sequence"), Some(0));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SequenceStart {
    /// In the lowest quarter of its range, so that `id % n` spreads evenly over shards at low rates.
    #[default]
    Random,
    /// At 0.
    Zero,
}

/// Where a generator keeps its record of issued IDs.
///
/// ```
/// use snowmint::{IdGenerator, State};
///
/// let ids = IdGenerator::builder("standard").field("worker", 900).state(State::Process).build()?;
/// assert!(ids.next_id()? < ids.next_id()?);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// In a file that the whole host shares.
    #[default]
    Host,
    /// In this process's memory, so neither another process nor a generator on host state may have the same field values.
    Process,
}

/// A generator's options, but for its lease and its clock.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For the rule.
    pub policy: Policy,
    /// `state`, if given.
    pub state: Option<State>,
    /// `state_dir`, if given.
    pub state_dir: Option<PathBuf>,
}

impl Options {
    /// Fails for options that contradict each other.
    pub fn check(&self) -> Result<()> {
        if self.state == Some(State::Process) && self.state_dir.is_some() {
            return Err(error!(InvalidOption, "`state_dir` has no use when `state` is \"process\": drop one of them"));
        }
        Ok(())
    }
}

/// Checks the size of a batch, which is `packed` in an array of 64-bit integers or else a list.
pub fn batch_size(count: usize, packed: bool) -> Result<usize> {
    let limit = if packed { MAX_PACKED } else { MAX_LISTED };
    if count <= limit { Ok(count) } else { Err(refuse_batch_size(&count)) }
}

/// The error for a value that is not the size of a batch.
pub fn refuse_batch_size(count: &dyn Display) -> Error {
    error!(
        InvalidOption,
        "the batch size is {count}, but must be a whole number from 0 to {MAX_LISTED}, or to {MAX_PACKED} for \
         `batch_array`"
    )
}
