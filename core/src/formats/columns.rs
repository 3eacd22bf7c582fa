//! Columns of UUIDs, ObjectIds and ULIDs. A row's word is its time in Unix microseconds.

use super::base32::{LOWER, UPPER};
use super::object_id::ObjectId;
use super::uuid::DecodedUuid;
use super::{hex, uuid};
use crate::snowflake::columns::{Cell, ColumnSpec, IdKind, Plan, TIME, row_text};
use crate::{Error, Quoted, Result, Time, Ulid, Uuid};
use std::fmt::Display;

/// What the IDs given to [`decode_many`] are.
///
/// ```
/// use snowmint::{IdFormat, decode_many};
///
/// let times = decode_many(["507f1f77bcf86cd799439011"], IdFormat::ObjectId)?;
/// assert_eq!(times, [Some("2012-10-17T21:13:27Z".parse()?)]);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IdFormat {
    /// UUIDs of any version.
    Uuid,
    /// MongoDB ObjectIds.
    ObjectId,
    /// ULIDs, as their own text or as UUIDs.
    Ulid,
}

/// The time of each ID, or `None` for a UUID that holds none. The error for a bad ID gives its index.
///
/// ```
/// use snowmint::{IdFormat, decode_many};
///
/// let ids = ["017f22e2-79b0-7cc3-98c4-dc0c0c07398f", "919108f7-52d1-4320-9bac-f847db4148a8"];
/// assert_eq!(decode_many(ids, IdFormat::Uuid)?, [Some("2022-02-22T19:22:22Z".parse()?), None]);
/// # Ok::<(), snowmint::Error>(())
/// ```
pub fn decode_many(ids: impl IntoIterator<Item = impl AsRef<str>>, format: IdFormat) -> Result<Vec<Option<Time>>> {
    let plan = format.plan("unix_ms");
    let words = ids.into_iter().enumerate().map(|(row, id)| plan.check(row, format.read_text(id.as_ref().as_bytes())));
    words.map(|word| Ok(word?.map(|us| Time::from_unix_us(us.cast_signed())))).collect()
}

impl IdFormat {
    /// Each format by its name.
    #[doc(hidden)]
    pub const ALL: [(&str, Self); 3] = [("uuid", Self::Uuid), ("objectid", Self::ObjectId), ("ulid", Self::Ulid)];

    /// The one column, and an error for a bad ID. `time_name` is `unix_ms` as the caller's language spells it.
    #[doc(hidden)]
    pub fn plan(self, time_name: &str) -> Plan<'_, Self> {
        Plan::with_columns(self, vec![(time_name, 0)])
    }

    /// The error for a value that is not of this format.
    #[doc(hidden)]
    #[cold]
    pub fn refuse(self, value: &dyn Display) -> Error {
        match self {
            Self::Uuid => uuid::refuse(value),
            Self::ObjectId => ObjectId::refuse(value),
            Self::Ulid => Ulid::refuse(value),
        }
    }

    /// The word of the ID that has these bits.
    #[inline(always)]
    fn word(self, bits: u128) -> Option<u64> {
        let time = match self {
            Self::Uuid => DecodedUuid::from(Uuid::from_u128(bits)).time?,
            Self::ObjectId => ObjectId(bits).time(),
            Self::Ulid => Ulid::from(Uuid::from_u128(bits)).time(),
        };
        Some(time.unix_us().cast_unsigned())
    }

    /// Reads whatever else the parsers of single IDs take, such as a UUID in braces or an ID between spaces.
    #[cold]
    fn read_unusual_text(self, text: &[u8]) -> Result<Option<u64>> {
        let text = row_text(text)?;
        let bits = match self {
            Self::Uuid => uuid::parse(&text).map(|id| id.as_u128()),
            Self::ObjectId => text.parse().map(|ObjectId(bits)| bits),
            Self::Ulid => text.parse::<Ulid>().map(Uuid::from).or_else(|_| uuid::parse(&text)).map(|id| id.as_u128()),
        };
        bits.map(|bits| self.word(bits)).map_err(|_| self.refuse(&Quoted(&text)))
    }
}

#[doc(hidden)]
impl IdKind for IdFormat {
    #[inline(always)]
    fn binary_size(self) -> Option<usize> {
        Some(if self == Self::ObjectId { 12 } else { 16 })
    }

    #[inline(always)]
    fn read_text(self, text: &[u8]) -> Result<Option<u64>> {
        // Each arm finds its own word, so that only the digits which that format's time needs are converted.
        match self {
            Self::Uuid if let Some(bits) = hex::uuid(text) => Ok(Self::Uuid.word(bits)),
            Self::ObjectId if let Some(bits) = hex::object_id(text) => Ok(Self::ObjectId.word(bits)),
            Self::Ulid if let Some(bits) = UPPER.read::<26>(text) => Ok(Self::Ulid.word(bits)),
            Self::Ulid if let Some(bits) = LOWER.read::<26>(text) => Ok(Self::Ulid.word(bits)),
            Self::Ulid if let Some(bits) = hex::uuid(text) => Ok(Self::Ulid.word(bits)),
            _ => self.read_unusual_text(text),
        }
    }

    #[inline(always)]
    fn read_bytes(self, bytes: &[u8]) -> Result<Option<u64>> {
        match self {
            Self::ObjectId if let Ok(bytes) = bytes.try_into() => Ok(self.word(ObjectId::from_bytes(bytes).0)),
            Self::Uuid | Self::Ulid if let Ok(bytes) = bytes.try_into() => Ok(self.word(u128::from_be_bytes(bytes))),
            _ if bytes.is_ascii() => self.read_text(bytes),
            _ => self.read_text(bytes).map_err(|_| self.refuse(&format_args!("a value of {} bytes", bytes.len()))),
        }
    }

    fn read_integer(self, _: i128) -> Result<Option<u64>> {
        Err(self.refuse(&"an integer"))
    }

    fn read_rounded(self, _: f64) -> Result<Option<u64>> {
        Err(self.refuse(&"a floating-point number"))
    }

    fn plain_bits(self) -> Option<u64> {
        None
    }

    #[inline(always)]
    fn write<C: Cell>(self, (name, _): ColumnSpec, words: &[u64], cells: &mut [C]) {
        let cells = cells.iter_mut().zip(words.iter().map(|word| word.cast_signed()));
        match name {
            TIME => cells.for_each(|(cell, us)| *cell = C::of(us)),
            _ => cells.for_each(|(cell, us)| *cell = C::of(us.div_euclid(1_000))),
        }
    }
}
