//! Columns of Snowflake IDs.

use super::{Cell, ColumnSpec, Decoder, IdKind, Plan, TIME, row_text};
use crate::snowflake::{decimal, not_64_bits};
use crate::{Encoding, Layout, Result};
use std::collections::BTreeMap;

impl<'a> Plan<'a> {
    /// Every column, and an error for a bad ID. `time_name` is `unix_ms` as the caller's language spells it.
    pub fn new(layout: &'a Layout, time_name: &'a str) -> Self {
        let mut columns = vec![(time_name, 0)];
        for (index, field) in layout.fields().iter().enumerate() {
            match field.name.as_str() {
                TIME => columns[0].1 = index,
                name => columns.push((name, index)),
            }
        }
        Self::with_columns(layout, columns)
    }
}

impl Layout {
    /// Decodes many IDs at once, into a column named `unix_ms` and one for each other field.
    ///
    /// ```
    /// let discord: snowmint::Layout = "discord".parse()?;
    /// let columns = discord.decode_many(&[175928847299117063, 175928847299117064])?;
    /// assert_eq!(columns["sequence"], [7, 8]);
    /// # Ok::<(), snowmint::Error>(())
    /// ```
    pub fn decode_many(&self, ids: &[u64]) -> Result<BTreeMap<String, Vec<i64>>> {
        let plan = Plan::new(self, "unix_ms");
        let mut outputs = vec![vec![0; ids.len()]; plan.columns.len()];
        Decoder::new(&plan, outputs.iter_mut().map(Vec::as_mut_slice).collect(), ids.len()).push_words(ids, false)?;
        Ok(plan.columns.iter().map(|(name, _)| name.to_string()).zip(outputs).collect())
    }
}

#[cold]
fn read_unusual_text(layout: &Layout, text: &[u8]) -> Result<Option<u64>> {
    layout.read_integer(Encoding::Decimal.parse(&row_text(text)?)?.into())
}

#[doc(hidden)]
impl IdKind for &Layout {
    fn binary_size(self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn read_text(self, text: &[u8]) -> Result<Option<u64>> {
        match decimal::parse(text) {
            Some(id) if id & !self.surely_valid_bits() == 0 => Ok(Some(id)),
            _ => read_unusual_text(self, text),
        }
    }

    #[inline(always)]
    fn read_bytes(self, bytes: &[u8]) -> Result<Option<u64>> {
        self.read_text(bytes)
    }

    #[inline(always)]
    fn read_integer(self, id: i128) -> Result<Option<u64>> {
        let id = u64::try_from(id).map_err(|_| not_64_bits(&id, id < 0))?;
        self.time_of(id).map(|_| Some(id))
    }

    #[inline(always)]
    fn read_rounded(self, id: f64) -> Result<Option<u64>> {
        self.time_of_rounded(id).map(|_| Some(id as u64))
    }

    #[inline(always)]
    fn plain_bits(self) -> Option<u64> {
        Some(self.surely_valid_bits())
    }

    #[inline(always)]
    fn write<C: Cell>(self, (name, index): ColumnSpec, ids: &[u64], cells: &mut [C]) {
        let (epoch, tick, field) = (self.epoch(), self.tick_micros(), &self.fields()[index]);
        let cells = cells.iter_mut().zip(ids);
        let (shift, max) = (field.shift, field.max());
        let read = |id: &u64| (id >> shift & max) as i64;
        let is_time = shift == self.time_field().shift;
        let (base, tick_ms) = (if is_time { epoch.unix_ms() } else { 0 }, tick.as_ms());
        // Wrapping, since another thread may change a buffer after its check; that must not become a panic.
        let unix_us = |id: &u64| epoch.unix_us().wrapping_add(read(id).wrapping_mul(tick.0));
        match tick.0 {
            _ if is_time && name == TIME => cells.for_each(|(cell, id)| *cell = C::of(unix_us(id))),
            us if !is_time || us == 1_000 => cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id)))),
            us if us % 1_000 == 0 => {
                cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id).wrapping_mul(tick_ms))));
            }
            _ => cells.for_each(|(cell, id)| *cell = C::of(unix_us(id).div_euclid(1_000))),
        }
    }
}
