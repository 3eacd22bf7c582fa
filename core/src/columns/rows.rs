//! From a row to its word. Each `read` and `check` gives `None` for a null, or for a good ID that holds no time.

use super::Plan;
use crate::exports::{self, swapped};
use crate::formats::uuid::AnyUuid;
use crate::snowflake::not_64_bits;
use crate::text::trim;
use crate::{Encoding, Format, IdKind, Layout, Quoted, Result, Time, error, kinds::Row};
use std::sync::{PoisonError, atomic::Ordering::Relaxed};

/// A longer row is refused without being copied.
const MAX_ROW: usize = 65_536;

impl Plan {
    /// Reads and checks UTF-8 text, or if `is_binary`, an ID's bytes or else its text.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn check_cell(&self, row: usize, cell: &[u8], is_binary: bool) -> Result<Option<u64>> {
        let word = match &self.kind {
            IdKind::Snowflake(layout) if let Some(id) = Encoding::Decimal.read(cell) => word_in(layout, id),
            IdKind::Snowflake(_) => self.read_exported(cell),
            IdKind::Fixed(format) => {
                // This is never forgiven, since the neighbours that look sound have been swapped too.
                if !self.is_past_start.load(Relaxed) {
                    self.check_start(format, cell)?;
                }
                let binary = is_binary.then(|| (format.time_of_bytes)(cell)).flatten();
                match binary.or_else(|| (format.time_of_text)(cell)) {
                    Some(time) => word_of(time, cell),
                    None => self.read_exported(cell),
                }
            }
        };
        self.check(row, word)
    }

    /// Fails if the cells that [`Plan::check_cell`] was given can't be right, now that they have ended.
    pub fn finish(&self) -> Result<()> {
        self.swaps.lock().unwrap_or_else(PoisonError::into_inner).finish()
    }

    #[cold]
    fn check_start(&self, format: &Row, cell: &[u8]) -> Result<()> {
        let mut swaps = self.swaps.lock().unwrap_or_else(PoisonError::into_inner);
        let is_uuid = AnyUuid::from_text(format.example.as_bytes()).is_some();
        swaps.check(cell)?;
        self.is_past_start.store(swaps.is_done() || !is_uuid, Relaxed);
        Ok(())
    }

    #[cold]
    fn read_exported(&self, cell: &[u8]) -> Result<Option<u64>> {
        if cell.len() > MAX_ROW {
            return Err(error!(InvalidId, "a value over the limit of {MAX_ROW} bytes is not an ID"));
        }
        match (&self.kind, str::from_utf8(cell)) {
            (IdKind::Snowflake(layout), Ok(text)) if text.contains(['/', ':']) => {
                word_in(layout, exports::snowflake(layout, Encoding::Decimal, text)?)
            }
            (IdKind::Snowflake(layout), Ok(text)) => self.read_number(layout, text),
            (IdKind::Snowflake(_), Err(_)) => Err(error!(InvalidId, "a value of {} bytes is not an ID", cell.len())),
            (IdKind::Fixed(format), Ok(text)) => {
                let read = |id: &str| (format.time_of_text)(id.as_bytes()).ok_or_else(|| (format.refuse)(&Quoted(id)));
                word_of(exports::fixed(format, text, read)?, cell)
            }
            (IdKind::Fixed(format), Err(_)) => {
                Err(swapped::with_hint((format.refuse)(&format_args!("a value of {} bytes", cell.len())), cell))
            }
        }
    }

    /// Reads decimal text, which may have a sign.
    pub fn read_number(&self, layout: &Layout, text: &str) -> Result<Option<u64>> {
        let size = trim(text).strip_prefix('-').and_then(|size| Encoding::Decimal.read_exact(size));
        match size.and_then(|size| 0i64.checked_sub_unsigned(size)) {
            Some(id @ ..0) => self.read_negative(layout, id),
            _ => word_in(layout, Encoding::Decimal.parse(text)?),
        }
    }

    /// Reads an integer of any width and sign.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_integer(&self, id: i128) -> Result<Option<u64>> {
        match &self.kind {
            IdKind::Snowflake(layout) if let Ok(id) = u64::try_from(id) => word_in(layout, id),
            IdKind::Snowflake(layout) if let Ok(id) = i64::try_from(id) => self.read_negative(layout, id),
            IdKind::Snowflake(_) => Err(not_64_bits(&id, id < 0)),
            IdKind::Fixed(format) => Err((format.refuse)(&"an integer")),
        }
    }

    /// Reads a negative integer as the ID with the same bits, if the column is known to be signed.
    pub fn read_negative(&self, layout: &Layout, id: i64) -> Result<Option<u64>> {
        if self.signed {
            return word_in(layout, id.cast_unsigned());
        }
        let fix = if layout.max_id() == u64::MAX { ". If it overflowed a signed column, pass `signed`" } else { "" };
        Err(error!(InvalidId, "{}{fix}", not_64_bits(&id, true)))
    }

    /// Reads and checks a float, whose word is good for its time alone. NaN is how pandas marks a missing value.
    #[inline(always)]
    pub fn check_rounded(&self, row: usize, id: f64) -> Result<Option<u64>> {
        let id = if self.signed && (i64::MIN as f64..=-1.0).contains(&id) { id + u64::MAX as f64 } else { id };
        let word = match &self.kind {
            _ if id.is_nan() => Ok(None),
            IdKind::Snowflake(layout) => layout.time_of_rounded(id).map(|_| Some(id as u64)),
            IdKind::Fixed(format) => Err((format.refuse)(&"a floating-point number")),
        };
        self.check(row, word)
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn word_in(layout: &Layout, id: u64) -> Result<Option<u64>> {
    layout.time_of(id).map(|_| Some(id))
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn word_of(time: Option<Time>, cell: &[u8]) -> Result<Option<u64>> {
    exports::check_time(time, cell).map(|()| time.map(|time| time.unix_us().cast_unsigned()))
}
