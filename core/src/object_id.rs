//! MongoDB ObjectIds: four bytes of unsigned seconds, five that tell processes apart, and a three-byte counter.

use crate::{Input, Micros, Result, Time, Value, error};
use std::fmt;

/// Twelve bytes, in the low bits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId(u128);

impl ObjectId {
    const MAX: u128 = u128::MAX >> 32;

    /// Only the low 40 bits of `origin` and the low 24 of `counter` count.
    #[inline]
    pub fn new(seconds: u32, origin: u64, counter: u32) -> Self {
        Self(u128::from(seconds) << 64 | u128::from(origin << 24 | u64::from(counter & 0xff_ffff)))
    }

    /// Reads 24 hex digits or 12 bytes. Text of 12 letters is refused, though some drivers take it for the bytes.
    pub fn from_input(value: &Input) -> Result<Self> {
        let id = match value {
            Input::Bytes(bytes) if bytes.len() == 12 => {
                Some(bytes.iter().fold(0, |id, byte| id << 8 | u128::from(*byte)))
            }
            _ => value
                .text()
                .filter(|text| text.len() == 24)
                .and_then(|text| text.chars().try_fold(0, |id, digit| Some(id << 4 | u128::from(digit.to_digit(16)?)))),
        };
        id.map(Self).ok_or_else(|| error!(InvalidId, "{value} is not an ObjectId: pass 24 hex digits, or 12 bytes"))
    }

    /// `low <= id < high` holds for the ObjectIds whose time is in `start..end`, clamped to the years 1970 to 2106.
    pub fn bounds(start: Time, end: Time) -> Result<(Self, Self)> {
        Time::check_range(start, end)?;
        let first_from = |time: Time| u128::from(time.steps_since(Time::UNIX_EPOCH, Micros(1_000_000))) << 64;
        Ok((Self(first_from(start).min(Self::MAX)), Self(first_from(end).min(Self::MAX))))
    }

    /// The second in which it was made.
    pub fn time(self) -> Time {
        Time::from_unix_us((self.0 >> 64) as i64 * 1_000_000)
    }

    /// The rest, as drivers have filled it since MongoDB 3.4 or, if `legacy`, as they did before. An ID doesn't say which.
    pub fn fields(self, legacy: bool) -> Vec<(&'static str, u64)> {
        let (origin, counter) = (self.0 as u64 >> 24, self.0 as u64 & 0xff_ffff);
        match legacy {
            true => vec![("machine", origin >> 16), ("pid", origin & 0xffff), ("counter", counter)],
            false => vec![("random", origin), ("counter", counter)],
        }
    }

    /// What `decode_object_id` returns.
    pub fn describe(self, legacy: bool) -> Value {
        let parts =
            self.fields(true).into_iter().map(|(name, value)| (name, legacy.then(|| Value::field(value)).into()));
        Value::map(
            [("id", Value::Text(self.to_string()))].into_iter().chain(Value::when(Some(self.time()))).chain(parts),
        )
    }

    /// Writes its 24 hex digits into `text`.
    #[inline]
    pub fn format(self, text: &mut [u8; 32]) -> &str {
        &uuid::Uuid::from_u128(self.0).simple().encode_lower(text)[8..]
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.format(&mut [0; 32]))
    }
}
