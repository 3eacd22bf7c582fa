//! Version 1 UUIDs after MySQL's `UUID_TO_BIN(id, 1)`, which moves the version and the time's high bits to the front.
//!
//! What is left in the version's place is random, so such a UUID passes for one of any version, and one real UUID in 600
//! looks swapped. So none is put back in order. One is refused if it would get an absurd time, and an input if it starts
//! with a run of them.

use super::binary::{self, Binary};
use super::is_credible;
use crate::formats::uuid::{AnyUuid, DecodedUuid};
use crate::{Error, Format, Result, Time, Uuid, error};

const CAUSE: &str = "version 1 in the byte order of MySQL's UUID_TO_BIN(id, 1): export BIN_TO_UUID(id, 1) instead";

/// The version 1 UUID that MySQL would store as these bytes, if there is one.
pub fn original(stored: Uuid) -> Option<Uuid> {
    let (high, low) = stored.as_u64_pair();
    let id = Uuid::from_u64_pair(high << 32 | (high >> 32 & 0xffff) << 16 | high >> 48, low);
    (DecodedUuid::from(id).version == Some(1)).then_some(id)
}

fn has_credible_time(id: Uuid) -> bool {
    DecodedUuid::from(id).time.is_some_and(is_credible)
}

fn looks_swapped(id: Uuid) -> bool {
    original(id).is_some_and(has_credible_time)
}

/// The UUID in a cell, in any spelling.
fn uuid_in(cell: &[u8]) -> Option<Uuid> {
    let spelt = |text| binary::bare(text).or_else(|| Some(Binary::read(text)?.bytes));
    let usual = AnyUuid::from_text(cell).or_else(|| AnyUuid::from_binary(cell));
    usual.map(|id| id.0).or_else(|| spelt(str::from_utf8(cell).ok()?))
}

/// Adds the probable cause to the error for a cell that looks swapped.
pub fn with_hint(error: Error, cell: &[u8]) -> Error {
    match uuid_in(cell).is_some_and(looks_swapped) {
        true => Error::new(error.code(), format_args!("{error}. It may be of {CAUSE}")),
        false => error,
    }
}

/// Refuses a cell whose `time` is absurd because it was swapped.
#[inline(always)]
pub fn check_time(time: Option<Time>, cell: &[u8]) -> Result<()> {
    #[cold]
    fn check(time: Time, cell: &[u8]) -> Result<()> {
        match uuid_in(cell).is_some_and(looks_swapped) {
            true => Err(error!(InvalidId, "the UUID would be from {time}, so it is probably of {CAUSE}")),
            false => Ok(()),
        }
    }
    time.filter(|time| !is_credible(*time)).map_or(Ok(()), |time| check(time, cell))
}

/// The check for one input, of which it reads only the start.
#[derive(Default)]
pub struct Swaps {
    rows: usize,
    /// The different UUIDs so far, while all look swapped.
    run: Vec<Uuid>,
}

impl Swaps {
    /// How many rows it reads.
    const ROWS: usize = 128;
    /// Real UUIDs make a whole input of this many once in 200 million times.
    const IF_WHOLE: usize = 3;
    /// For a run at the start, whatever follows it. A job may check millions of batches.
    const AT_THE_START: usize = 5;

    /// Takes the input's next cell, and fails once the cells have shown that they were swapped.
    pub fn check(&mut self, cell: &[u8]) -> Result<()> {
        if self.is_done() {
            return Ok(());
        }
        self.rows += 1;
        match uuid_in(cell).filter(|id| !id.is_nil()) {
            Some(id) if !looks_swapped(id) => *self = Self { rows: Self::ROWS, run: Vec::new() },
            // Every seven minutes, all real UUIDs of version 1 look swapped for most of a second.
            Some(id) if !has_credible_time(id) && !self.run.contains(&id) => self.run.push(id),
            _ => {}
        }
        self.refuse(Self::AT_THE_START)
    }

    /// Whether it has no use for more cells.
    pub fn is_done(&self) -> bool {
        self.rows == Self::ROWS
    }

    /// Fails if the input, which has ended, was swapped throughout.
    pub fn finish(&self) -> Result<()> {
        self.refuse(Self::IF_WHOLE)
    }

    fn refuse(&self, enough: usize) -> Result<()> {
        match self.run.len() >= enough {
            true => Err(error!(InvalidId, "every result for these UUIDs is wrong, since they are of {CAUSE}")),
            false => Ok(()),
        }
    }
}
