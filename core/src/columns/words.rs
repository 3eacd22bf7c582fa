//! From words to cells.

use super::Content;
use crate::{IdKind, Time};

impl IdKind {
    /// Whether its IDs are integers, and so may come as numbers.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Snowflake(_))
    }

    /// How many bytes an ID has in binary, for a kind that has such a form.
    pub fn binary_size(&self) -> Option<usize> {
        if let Self::Fixed(row) = self { row.bytes } else { None }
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
