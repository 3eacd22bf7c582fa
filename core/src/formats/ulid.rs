//! ULIDs: 48 bits of Unix milliseconds and 80 random bits, in 26 digits of Crockford's base 32.

use super::{base32::UPPER, minter::ended};
use crate::text::{ascii, trim};
use crate::{Error, Micros, Minter, Quoted, Result, Time, Uuid, error};
use std::{fmt, ops::Range, str::FromStr};

const RANDOM_BITS: u32 = 80;
/// The size of a random jump; see [`Sequence::next`].
const JUMP_BITS: u32 = 48;

/// A ULID. It is parsed from 26 characters in either case, displays in upper case, and converts to and from a [`Uuid`]
/// with the same 128 bits.
///
/// ```
/// use snowmint::{Ulid, Uuid};
///
/// let id: Ulid = "01ARYZ6S41TSV4RRFFQ69G5FAV".parse()?;
/// assert_eq!(id.time().unix_ms(), 1469918176385);
/// assert_eq!(Uuid::from(id).to_string(), "01563df3-6481-d676-4c61-efb99302bd5b");
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ulid(u128);

impl Ulid {
    /// The range that holds the ULIDs whose time is in `start..end`, clamped to the years 1970 to 10889.
    pub fn bounds(start: Time, end: Time) -> Result<Range<Self>> {
        Time::check_range(start, end)?;
        let first_from = |time: Time| match time.steps_since(Time::UNIX_EPOCH, Micros(1_000)) {
            ms if ms >> 48 == 0 => Self(u128::from(ms) << RANDOM_BITS),
            _ => Self(u128::MAX),
        };
        Ok(first_from(start)..first_from(end))
    }

    /// The millisecond in which it was made.
    pub fn time(self) -> Time {
        Time::from_unix_us(ms_of(self.0) as i64 * 1_000)
    }

    /// Its text.
    #[doc(hidden)]
    #[inline(always)]
    pub fn to_ascii(self) -> [u8; 26] {
        UPPER.write(self.0)
    }

    /// The error for a value that is not a ULID.
    #[doc(hidden)]
    #[cold]
    pub fn refuse(value: &dyn fmt::Display) -> Error {
        error!(InvalidId, "{value} is not a ULID: pass 26 digits and letters but I, L, O and U, starting with 0 to 7")
    }
}

/// I, L and O are refused, as by the spec's own libraries, though Crockford reads them as digits.
impl FromStr for Ulid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = <[u8; 26]>::try_from(trim(text).as_bytes()).ok();
        let number = digits.and_then(|digits| UPPER.read::<26>(&digits.map(|digit| digit.to_ascii_uppercase())));
        number.map(Self).ok_or_else(|| Self::refuse(&Quoted(text)))
    }
}

impl fmt::Display for Ulid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ascii(&self.to_ascii()))
    }
}

impl fmt::Debug for Ulid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ulid(\"{self}\")")
    }
}

impl From<Uuid> for Ulid {
    fn from(uuid: Uuid) -> Self {
        Self(uuid.as_u128())
    }
}

impl From<Ulid> for Uuid {
    fn from(ulid: Ulid) -> Self {
        Self::from_u128(ulid.0)
    }
}

#[inline]
fn ms_of(ulid: u128) -> u64 {
    (ulid >> RANDOM_BITS) as u64
}

#[inline]
fn first_of(ms: u64, random: u128) -> u128 {
    u128::from(ms) << RANDOM_BITS | random >> (128 - RANDOM_BITS)
}

/// What a [`Minter`] remembers of the ULIDs that it made: for the clock, and for times that callers give.
#[derive(Default)]
pub(super) struct State {
    by_clock: Sequence,
    by_given_time: Sequence,
}

/// The last ULID, and the clock's step when it was made.
#[derive(Clone, Copy, Default)]
struct Sequence(Option<(u128, i64)>);

impl Sequence {
    /// The ULID for `ms`. The spec adds 1 to the last one of the same millisecond, and so does this while the clock is
    /// in the same `step`. Once the clock has moved, the process may be one of many copies of a snapshot, which would
    /// all add 1. So it jumps ahead by a random amount instead.
    #[inline(always)]
    fn next(self, ms: u64, step: i64, random: impl FnOnce() -> Result<u128>) -> Result<u128> {
        let Some((last, last_step)) = self.0.filter(|(last, _)| ms_of(*last) == ms) else {
            return Ok(first_of(ms, random()?));
        };
        let jump = if step == last_step { 0 } else { random()? >> (128 - JUMP_BITS) };
        last.checked_add(1 + jump).filter(|next| ms_of(*next) == ms).ok_or_else(overflowed)
    }
}

#[cold]
fn overflowed() -> Error {
    error!(SequenceExhausted, "this millisecond has no higher ULID: call again once the clock has passed it")
}

impl Minter {
    /// A ULID above every earlier one from this method, even if the clock stands still or steps back.
    #[inline(always)]
    pub fn ulid(&mut self, now: Time) -> Result<Ulid> {
        let (clock_ms, sequence) = (now.unix_ms(), self.ulids.by_clock);
        if clock_ms >= 1 << 48 {
            return Err(ended("ULIDs", 10889, now));
        }
        let ms = sequence.0.map_or(0, |(last, _)| ms_of(last)).max(clock_ms.max(0) as u64);
        let next = match sequence.next(ms, clock_ms, || self.random_at(now)) {
            // The clock has stepped back, and could take hours to pass a full millisecond.
            Err(_) if clock_ms < ms as i64 && ms + 1 < 1 << 48 => first_of(ms + 1, self.random_at(now)?),
            next => next?,
        };
        self.ulids.by_clock = Sequence(Some((next, clock_ms)));
        Ok(Ulid(next))
    }

    /// A ULID with exactly this time. Those made in a row for one millisecond increase.
    pub fn ulid_at(&mut self, time: Time) -> Result<Ulid> {
        let ms = u64::try_from(time.unix_ms()).ok().filter(|ms| ms >> 48 == 0);
        let ms = ms.ok_or_else(|| error!(InvalidTime, "{time} is outside a ULID's years, 1970 to 10889"))?;
        let (step, sequence) = (self.clock_step(), self.ulids.by_given_time);
        let next = sequence.next(ms, step, || self.random())?;
        self.ulids.by_given_time = Sequence(Some((next, step)));
        Ok(Ulid(next))
    }
}
