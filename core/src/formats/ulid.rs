//! ULIDs: 48 bits of Unix milliseconds and 80 random bits, in 26 digits of Crockford's base 32.

use super::format::{time_parts, unprefixed};
use super::shape::{HEX, Shape, Spelling, Storage};
use super::{Clue, Format, Widths, base32::UPPER, minter::ended, uuid::AnyUuid};
use crate::text::{ascii, trim_bytes};
use crate::{Error, Micros, Minter, Part, Quoted, Result, Time, Uuid, Value, error};
use std::{fmt, ops::Range, str::FromStr};

const RANDOM_BITS: u32 = 80;
const AS_TEXT: Spelling = Spelling {
    alphabet: "0123456789ABCDEFGHJKMNPQRSTVWXYZ",
    runs: &[("0-7", 1), ("0-9A-HJKMNP-TV-Z", 25)],
    ends: ["00000000000000000000000000", "7ZZZZZZZZZZZZZZZZZZZZZZZZZ"],
    storages: &[Storage::Text, Storage::Lower],
};
const AS_UUID: Spelling = Spelling {
    alphabet: HEX,
    runs: &[("0-9a-f", 32)],
    ends: ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"],
    storages: &[Storage::Hex, Storage::UpperHex, Storage::Bytes, Storage::Uuid],
};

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

    /// I, L and O are refused, as by the spec's own libraries, though Crockford reads them as digits.
    #[inline(always)]
    fn from_own_text(text: &[u8]) -> Option<Self> {
        UPPER.read::<26>(trim_bytes(text)).map(Self)
    }
}

/// A column of the type uuid often holds ULIDs, so any UUID is read as the ULID with the same bits.
impl Format for Ulid {
    const NAME: &str = "ulid";
    const TITLE: &str = "ULID";
    const FORM: &str = "26 digits and letters but I, L, O and U, starting with 0 to 7";
    const EXAMPLE: &str = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
    const BYTES: Option<usize> = Some(16);
    const SQL: Option<&Shape> = Some(&Shape { tick: Micros(1_000), time_bits: 48, spellings: &[AS_TEXT, AS_UUID] });

    #[inline(always)]
    fn from_text(text: &[u8]) -> Option<Self> {
        Self::from_own_text(text).or_else(|| AnyUuid::from_text(text).map(|id| id.0.into()))
    }

    fn from_binary(bytes: &[u8]) -> Option<Self> {
        AnyUuid::from_binary(bytes).map(|id| id.0.into())
    }

    fn time(&self) -> Option<Time> {
        Some(Self::time(*self))
    }

    #[inline]
    fn parts(&self, mut each: impl FnMut(&'static str, Part)) {
        each("id", Part::Text(&self.to_ascii()));
        time_parts(Format::time(self), &mut each);
        each("uuid", Part::Uuid((*self).into()));
    }

    fn cells(&self) -> Vec<(&'static str, Value)> {
        vec![("ulid", ascii(&self.to_ascii()).into()), ("uuid", Value::Uuid((*self).into()))]
    }

    fn anatomy(&self) -> (Vec<u8>, Widths) {
        (self.0.to_be_bytes().into(), vec![("time", 48), ("random", RANDOM_BITS)])
    }

    fn clue(&self) -> Option<Clue> {
        Clue::since(2016, "A ULID: Unix milliseconds, then 80 random bits.")
    }

    fn text_bounds(times: Range<Time>, prefix: Option<&str>) -> Result<Range<String>> {
        unprefixed(Self::bounds(times.start, times.end)?, prefix)
    }
}

impl FromStr for Ulid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_own_text(text.as_bytes()).ok_or_else(|| Self::refuse(&Quoted(text)))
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

/// The last ULID that a [`Minter`] made: for the clock, and for times that callers give.
#[derive(Default)]
pub(super) struct State {
    by_clock: Option<u128>,
    by_given_time: Option<u128>,
}

#[cold]
fn overflowed() -> Error {
    error!(SequenceExhausted, "this millisecond has no higher ULID: call again once the clock has passed it")
}

impl Minter {
    /// A ULID for `ms`, which is above `last` if that has the same time.
    ///
    /// The spec adds 1 there, but every copy of a snapshot would then make the same ULID. So this adds a random amount
    /// as well: about 2^47, and less near the millisecond's end, so that a jump never uses up what is left.
    #[inline(always)]
    fn ulid_after(&mut self, last: Option<u128>, ms: u64) -> Result<u128> {
        let Some(last) = last.filter(|last| ms_of(*last) == ms) else { return Ok(first_of(ms, self.random()?)) };
        let left = !last & ((1 << RANDOM_BITS) - 1);
        let jump_bits = left.checked_ilog2().ok_or_else(overflowed)?.saturating_sub(31);
        Ok(last + 1 + (self.random_bytes(6)? & ((1 << jump_bits) - 1)))
    }

    /// A ULID above every earlier one from this method, even if the clock stands still or steps back.
    #[inline(always)]
    pub fn ulid(&mut self, now: Time) -> Result<Ulid> {
        let (clock_ms, last) = (now.unix_ms(), self.ulids.by_clock);
        if clock_ms >= 1 << 48 {
            return Err(ended("ULIDs", 10889, now));
        }
        let ms = last.map_or(0, ms_of).max(clock_ms.max(0) as u64);
        let next = match self.ulid_after(last, ms) {
            // The clock has stepped back, and could take hours to pass a full millisecond.
            Err(_) if clock_ms < ms as i64 && ms + 1 < 1 << 48 => first_of(ms + 1, self.random()?),
            next => next?,
        };
        self.ulids.by_clock = Some(next);
        Ok(Ulid(next))
    }

    /// A ULID with exactly this time. Those made in a row for one millisecond increase.
    pub fn ulid_at(&mut self, time: Time) -> Result<Ulid> {
        let ms = u64::try_from(time.unix_ms()).ok().filter(|ms| ms >> 48 == 0);
        let ms = ms.ok_or_else(|| error!(InvalidTime, "{time} is outside a ULID's years, 1970 to 10889"))?;
        let next = self.ulid_after(self.ulids.by_given_time, ms)?;
        self.ulids.by_given_time = Some(next);
        Ok(Ulid(next))
    }
}
