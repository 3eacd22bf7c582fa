//! From a row to its word, and from words to cells. Each `read` gives `None` for a good ID that holds no time.

use super::Content;
use crate::snowflake::not_64_bits;
use crate::{Encoding, Error, IdKind, Quoted, Result, Time, error};

/// A longer row is refused without being copied.
const MAX_ROW: usize = 65_536;

fn word_of(time: Option<Time>) -> Option<u64> {
    time.map(|time| time.unix_us().cast_unsigned())
}

impl IdKind {
    /// Whether its IDs are integers, and so may come as numbers.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Snowflake(_))
    }

    /// How many bytes an ID has in binary, for a kind that has such a form.
    pub fn binary_size(&self) -> Option<usize> {
        if let Self::Fixed(row) = self { row.bytes } else { None }
    }

    /// Reads UTF-8 text.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_text(&self, text: &[u8]) -> Result<Option<u64>> {
        match self {
            Self::Snowflake(_) if let Some(id) = Encoding::Decimal.read(text) => self.read_integer(id.into()),
            Self::Fixed(row) if let Some(time) = (row.time_of_text)(text) => Ok(word_of(time)),
            _ => Err(self.refuse_text(text)),
        }
    }

    #[cold]
    fn refuse_text(&self, text: &[u8]) -> Error {
        if text.len() > MAX_ROW {
            return error!(InvalidId, "a value over the limit of {MAX_ROW} bytes is not an ID");
        }
        match (self, str::from_utf8(text)) {
            (Self::Snowflake(_), Ok(text)) => Encoding::Decimal.refuse(text),
            (Self::Snowflake(_), Err(_)) => error!(InvalidId, "a value of {} bytes is not an ID", text.len()),
            (Self::Fixed(row), Ok(text)) => (row.refuse)(&Quoted(text)),
            (Self::Fixed(row), Err(_)) => (row.refuse)(&format_args!("a value of {} bytes", text.len())),
        }
    }

    /// Reads an ID in binary, or else as text.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Option<u64>> {
        match self {
            Self::Fixed(row) if let Some(time) = (row.time_of_bytes)(bytes) => Ok(word_of(time)),
            Self::Fixed(row) if !bytes.is_ascii() => {
                self.read_text(bytes).map_err(|_| (row.refuse)(&format_args!("a value of {} bytes", bytes.len())))
            }
            _ => self.read_text(bytes),
        }
    }

    /// Reads an integer of any width and sign.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_integer(&self, id: i128) -> Result<Option<u64>> {
        match self {
            Self::Snowflake(layout) => {
                let id = u64::try_from(id).map_err(|_| not_64_bits(&id, id < 0))?;
                layout.time_of(id).map(|_| Some(id))
            }
            Self::Fixed(row) => Err((row.refuse)(&"an integer")),
        }
    }

    /// Reads a float, whose word is good for its time alone.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_rounded(&self, id: f64) -> Result<Option<u64>> {
        match self {
            Self::Snowflake(layout) => layout.time_of_rounded(id).map(|_| Some(id as u64)),
            Self::Fixed(row) => Err((row.refuse)(&"a floating-point number")),
        }
    }

    /// Fills the start of `cells` with the `content` of each word. Each arm is a loop of its own, with no branch in it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn write_cells(&self, content: Content, words: &[u64], cells: &mut [i64]) {
        let cells = cells.iter_mut().zip(words.iter().copied());
        // The word of a format is a count of microseconds since 1970.
        let (epoch, tick_us, shift, max) = match self {
            Self::Snowflake(layout) => {
                (layout.epoch(), layout.tick_micros().0, layout.time_field().shift, layout.time_field().max())
            }
            Self::Fixed(_) => (Time::UNIX_EPOCH, 1, 0, u64::MAX),
        };
        // It wraps, since another thread may change a buffer after its check, and that must not become a panic.
        let time =
            |word: u64, start: i64, tick: i64| start.wrapping_add(((word >> shift & max) as i64).wrapping_mul(tick));
        let (epoch_us, epoch_ms) = (epoch.unix_us(), epoch.unix_ms());
        match content {
            Content::Field { shift, max } => cells.for_each(|(cell, word)| *cell = (word >> shift & max) as i64),
            Content::UnixUs => cells.for_each(|(cell, word)| *cell = time(word, epoch_us, tick_us)),
            Content::UnixMs if tick_us % 1_000 == 0 => {
                cells.for_each(|(cell, word)| *cell = time(word, epoch_ms, tick_us / 1_000));
            }
            Content::UnixMs => cells.for_each(|(cell, word)| *cell = time(word, epoch_us, tick_us).div_euclid(1_000)),
        }
    }
}
