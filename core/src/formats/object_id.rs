//! MongoDB ObjectIds: four bytes of unsigned seconds, five that tell processes apart, and a three-byte counter.

use super::format::{time_parts, unprefixed};
use super::shape::{HEX, Shape, Spelling, Storage};
use super::{Clue, Format, Widths, hex, minter::ended};
use crate::text::{ascii, trim_bytes};
use crate::{Error, Micros, Minter, Part, Result, Time, Value};
use std::{fmt, ops::Range, str::FromStr};

/// A MongoDB ObjectId. It is parsed from 24 hex digits, and displays as them.
///
/// ```
/// let id: snowmint::ObjectId = "507f1f77bcf86cd799439011".parse()?;
/// assert_eq!(id.time().to_string(), "2012-10-17T21:13:27Z");
/// assert_eq!(snowmint::ObjectId::from_bytes(id.to_bytes()), id);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u128);

impl ObjectId {
    const MAX: u128 = u128::MAX >> 32;

    /// The ObjectId with these bytes.
    pub fn from_bytes(bytes: [u8; 12]) -> Self {
        Self(bytes.into_iter().fold(0, |id, byte| id << 8 | u128::from(byte)))
    }

    /// Its bytes, as BSON stores them.
    pub fn to_bytes(self) -> [u8; 12] {
        let [_, _, _, _, bytes @ ..] = self.0.to_be_bytes();
        bytes
    }

    /// The range that holds the ObjectIds whose time is in `start..end`, clamped to the years 1970 to 2106.
    pub fn bounds(start: Time, end: Time) -> Result<Range<Self>> {
        Time::check_range(start, end)?;
        let first_from = |time: Time| u128::from(time.steps_since(Time::UNIX_EPOCH, Micros(1_000_000))) << 64;
        Ok(Self(first_from(start).min(Self::MAX))..Self(first_from(end).min(Self::MAX)))
    }

    /// The second in which it was made.
    pub fn time(self) -> Time {
        Time::from_unix_us((self.0 >> 64) as i64 * 1_000_000)
    }

    /// The rest by name: `random` and `counter`, as drivers have filled it since MongoDB 3.4, or if `legacy`, `machine`,
    /// `pid` and `counter`, as they did before. An ID doesn't say which.
    pub fn fields(self, legacy: bool) -> Vec<(&'static str, u64)> {
        let older @ [.., counter] = self.older_fields();
        if legacy { older.into() } else { vec![("random", self.0 as u64 >> 24), counter] }
    }

    fn older_fields(self) -> [(&'static str, u64); 3] {
        let rest = self.0 as u64;
        [("machine", rest >> 40), ("pid", rest >> 24 & 0xffff), ("counter", rest & 0xff_ffff)]
    }

    /// Its 24 hex digits.
    #[doc(hidden)]
    #[inline(always)]
    pub fn to_ascii(self) -> [u8; 24] {
        let mut text = [0; 24];
        text.copy_from_slice([64, 32, 0].map(|shift| hex::write((self.0 >> shift) as u32)).as_flattened());
        text
    }

    /// What decoding returns. `machine`, `pid` and `counter` are always named, but have values only if `legacy`.
    #[inline]
    fn parts_if(self, legacy: bool, mut each: impl FnMut(&'static str, Part)) {
        each("id", Part::Text(&self.to_ascii()));
        time_parts(Some(self.time()), &mut each);
        for (name, value) in self.older_fields() {
            each(name, Part::Integer(legacy.then_some(value.cast_signed())));
        }
    }
}

impl Format for ObjectId {
    const NAME: &str = "objectid";
    const TITLE: &str = "ObjectId";
    const FORM: &str = "24 hex digits, or 12 bytes";
    const EXAMPLE: &str = "507f1f77bcf86cd799439011";
    const BYTES: Option<usize> = Some(12);
    const SQL: Option<&Shape> = Some(&Shape {
        tick: Micros(1_000_000),
        time_bits: 32,
        spellings: &[Spelling {
            alphabet: HEX,
            runs: &[("0-9a-f", 24)],
            ends: ["000000000000000000000000", "ffffffffffffffffffffffff"],
            storages: &[Storage::Text, Storage::Upper, Storage::Bytes],
        }],
    });

    /// Text of 12 letters is refused, though some drivers take it for the bytes.
    #[inline(always)]
    fn from_text(text: &[u8]) -> Option<Self> {
        hex::object_id(trim_bytes(text)).map(Self)
    }

    fn from_binary(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self::from_bytes)
    }

    fn time(&self) -> Option<Time> {
        Some(Self::time(*self))
    }

    fn parts(&self, each: impl FnMut(&'static str, Part)) {
        self.parts_if(false, each);
    }

    fn cells(&self) -> Vec<(&'static str, Value)> {
        self.fields(false).into_iter().map(|(name, value)| (name, Value::field(value))).collect()
    }

    fn anatomy(&self) -> (Vec<u8>, Widths) {
        (self.to_bytes().into(), vec![("time", 32), ("random", 40), ("counter", 24)])
    }

    fn clue(&self) -> Option<Clue> {
        Clue::since(2008, "A MongoDB ObjectId. Older drivers put a machine and a process in place of the random bytes.")
    }

    fn text_bounds(times: Range<Time>, prefix: Option<&str>) -> Result<Range<String>> {
        unprefixed(Self::bounds(times.start, times.end)?, prefix)
    }
}

/// An ObjectId that is read as drivers filled it before MongoDB 3.4. An ID doesn't say so, and only a flag asks for it.
pub struct LegacyObjectId(pub ObjectId);

impl Format for LegacyObjectId {
    const NAME: &str = ObjectId::NAME;
    const TITLE: &str = ObjectId::TITLE;
    const FORM: &str = ObjectId::FORM;
    const EXAMPLE: &str = ObjectId::EXAMPLE;
    const BYTES: Option<usize> = ObjectId::BYTES;

    fn from_text(text: &[u8]) -> Option<Self> {
        ObjectId::from_text(text).map(Self)
    }

    fn from_binary(bytes: &[u8]) -> Option<Self> {
        ObjectId::from_binary(bytes).map(Self)
    }

    fn time(&self) -> Option<Time> {
        Some(self.0.time())
    }

    fn parts(&self, each: impl FnMut(&'static str, Part)) {
        self.0.parts_if(true, each);
    }

    fn anatomy(&self) -> (Vec<u8>, Widths) {
        (self.0.to_bytes().into(), vec![("time", 32), ("machine", 24), ("pid", 16), ("counter", 24)])
    }
}

impl FromStr for ObjectId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ascii(&self.to_ascii()))
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ObjectId(\"{self}\")")
    }
}

/// What a [`Minter`] remembers of the ObjectIds that it made.
pub(super) struct State {
    origin: u64,
    counter: u32,
    second: u32,
    made_in_second: u32,
}

impl Minter {
    /// An ObjectId. `legacy` is the three machine bytes and two process bytes to use instead of the five random ones.
    #[inline]
    pub fn object_id(&mut self, now: Time, legacy: Option<u64>) -> Result<ObjectId> {
        let ids = match self.object_ids {
            Some(ref mut ids) => ids,
            None => {
                let random = self.random()?;
                let (origin, counter) = (random as u64, (random >> 64) as u32);
                self.object_ids.insert(State { origin, counter, second: 0, made_in_second: 0 })
            }
        };
        // The counter comes round after 2^24, so no second may get more than that, nor be visited twice.
        if now.unix_s() > ids.second.into() || ids.made_in_second == 1 << 24 {
            let second = u32::try_from(now.unix_s().max(i64::from(ids.second) + 1));
            (ids.second, ids.made_in_second) = (second.map_err(|_| ended("ObjectIds", 2106, now))?, 0);
        }
        (ids.counter, ids.made_in_second) = (ids.counter.wrapping_add(1), ids.made_in_second + 1);
        let origin_and_counter = legacy.unwrap_or(ids.origin) << 24 | u64::from(ids.counter & 0xff_ffff);
        Ok(ObjectId(u128::from(ids.second) << 64 | u128::from(origin_and_counter)))
    }
}
