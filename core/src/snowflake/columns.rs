//! Decodes whole columns of IDs.
//!
//! IDs go through in blocks that stay in the first-level cache: one pass to check them, then one for each column. Each
//! pass is a loop without branches, which the compiler vectorises for whatever instructions its caller enables.

use super::{decimal, not_64_bits};
use crate::text::{list, trim};
use crate::{Encoding, Error, Layout, Quoted, Result, error};
use std::{collections::BTreeMap, fmt::Display};

/// How many rows go to each column in turn. So few that memory reads the input while it writes the outputs.
const BLOCK: usize = 64;
/// A longer row of text is refused without being copied.
const MAX_ROW: usize = 65_536;

/// A value in a column of results. Each fits a JavaScript number.
pub trait Cell: Copy {
    /// What stands where there is no value.
    const NULL: Self;

    /// The cell that holds `value`.
    fn of(value: i64) -> Self;
}

impl Cell for i64 {
    const NULL: Self = 0;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value
    }
}

impl Cell for f64 {
    const NULL: Self = f64::NAN;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value as f64
    }
}

/// Which columns to make, and what to do about a bad ID.
pub struct Plan<'a> {
    layout: &'a Layout,
    /// Each column's name, and the index of its field.
    columns: Vec<(&'a str, usize)>,
    /// Whether a bad ID gives a null rather than an error.
    pub forgiving: bool,
    /// What an error ends with, for a caller that has a way to be forgiving.
    pub advice: &'static str,
}

impl<'a> Plan<'a> {
    /// Every column, and an error for a bad ID. `time_name` is `unix_ms` as the caller's language spells it.
    pub fn new(layout: &'a Layout, time_name: &'a str) -> Self {
        let fields = layout.fields().iter().map(|field| field.name.as_str()).zip(0..);
        let time = fields.clone().filter(|(name, _)| *name == "time").map(|(_, index)| (time_name, index));
        let columns = time.chain(fields.filter(|(name, _)| *name != "time")).collect();
        Self { layout, columns, forgiving: false, advice: "" }
    }

    /// Keeps only the columns with these names, in this order.
    pub fn select(&mut self, names: &[&str]) -> Result<()> {
        let mut chosen = Vec::new();
        for name in names {
            let column = self.columns.iter().find(|column| column.0 == trim(name));
            let column = *column.ok_or_else(|| self.refuse_column(&Quoted(name)))?;
            // The result has one entry for each name, so a repeated name must not cost another column.
            if !chosen.contains(&column) {
                chosen.push(column);
            }
        }
        self.columns = chosen;
        Ok(())
    }

    /// The error for a value that names none of the columns.
    pub fn refuse_column(&self, name: &dyn Display) -> Error {
        let known = list(self.columns.iter().map(|column| column.0));
        error!(InvalidField, "{name} is not a column of this layout; `columns` takes a list of: {known}")
    }

    /// Each column's name, and the index of its field in the layout.
    pub fn columns(&self) -> &[(&'a str, usize)] {
        &self.columns
    }

    /// Checks one row, given the ID that was read from it. `None` is a bad one that is forgiven.
    #[inline(always)]
    pub fn check(&self, row: usize, id: Result<u64>) -> Result<Option<u64>> {
        match id.and_then(|id| self.layout.time_of(id).map(|_| id)) {
            Ok(id) => Ok(Some(id)),
            Err(_) if self.forgiving => Ok(None),
            Err(cause) => Err(Error::new(cause.code(), format_args!("at index {row}: {cause}{}", self.advice))),
        }
    }

    /// As [`Plan::check`], for an integer of any width and sign.
    #[inline(always)]
    pub fn check_integer(&self, row: usize, id: i128) -> Result<Option<u64>> {
        self.check(row, u64::try_from(id).map_err(|_| not_64_bits(&id, id < 0)))
    }

    /// As [`Plan::check`], for UTF-8 text.
    #[inline(always)]
    pub fn check_text(&self, row: usize, text: &[u8]) -> Result<Option<u64>> {
        match decimal::parse(text) {
            Some(id) if id & !self.layout.surely_valid_bits() == 0 => Ok(Some(id)),
            _ => self.check_unusual_text(row, text),
        }
    }

    #[cold]
    fn check_unusual_text(&self, row: usize, text: &[u8]) -> Result<Option<u64>> {
        let id = match text.len() {
            ..=MAX_ROW => Encoding::Decimal.parse(&String::from_utf8_lossy(text)),
            _ => Err(error!(InvalidId, "a value over the limit of {MAX_ROW} bytes is not an ID")),
        };
        self.check(row, id)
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

/// The error for IDs that are floats, which `what` says.
#[cold]
pub fn floats(what: &dyn Display) -> Error {
    error!(
        UnsafeNumber,
        "{what}, so digits may be lost already. Read the IDs again from their source as text or as exact integers; in \
         pandas, where one empty cell turns a column into float64, with dtype=\"Int64\""
    )
}

/// The error for IDs whose copy or whose results could not be allocated.
#[cold]
pub fn out_of_memory() -> Error {
    error!(InvalidId, "the IDs are over the limit of this process's memory: decode them in parts")
}

/// Fills the columns of a [`Plan`], row after row.
pub struct Decoder<'a, C> {
    plan: &'a Plan<'a>,
    outputs: Vec<&'a mut [C]>,
    rows: usize,
    done: usize,
    /// A bit for each row, set unless it is null, as Arrow has it. It stays empty until there is a null.
    validity: Vec<u8>,
}

impl<'a, C: Cell> Decoder<'a, C> {
    /// `outputs` has a slice of `rows` cells for each column. Exactly that many rows must then be pushed.
    pub fn new(plan: &'a Plan<'a>, outputs: Vec<&'a mut [C]>, rows: usize) -> Self {
        Self { plan, outputs, rows, done: 0, validity: Vec::new() }
    }

    /// Adds rows that are 64-bit words, none of them null.
    #[inline(always)]
    pub fn push_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let outside = !self.plan.layout.surely_valid_bits() | u64::from(signed) << 63;
        for block in ids.chunks(BLOCK) {
            if block.iter().fold(0, |bits, id| bits | id) & outside == 0 {
                self.write(block);
            } else {
                self.push_doubtful_words(block, signed)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn push_doubtful_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let integer = |id: u64| if signed { i128::from(id.cast_signed()) } else { i128::from(id) };
        self.push_each(ids.len(), |plan, index, row| plan.check_integer(row, integer(ids[index])))
    }

    /// Adds `count` rows. `checked(plan, index, row)` gives what [`Plan::check`] makes of each.
    #[inline(always)]
    pub fn push_each<E: From<Error>>(
        &mut self,
        count: usize,
        mut checked: impl FnMut(&Plan, usize, usize) -> Result<Option<u64>, E>,
    ) -> Result<(), E> {
        let (mut block, mut nulls) = ([0; BLOCK], Vec::new());
        for start in (0..count).step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(count - start)];
            for (offset, place) in block.iter_mut().enumerate() {
                *place = checked(self.plan, start + offset, self.done + offset)?.unwrap_or_else(|| {
                    nulls.push(self.done + offset);
                    0
                });
            }
            self.write(block);
            nulls.drain(..).try_for_each(|row| self.blank(row))?;
        }
        Ok(())
    }

    fn blank(&mut self, row: usize) -> Result<()> {
        if self.validity.is_empty() {
            let bytes = self.rows.div_ceil(8);
            self.validity.try_reserve_exact(bytes).map_err(|_| out_of_memory())?;
            self.validity.resize(bytes, 0xff);
        }
        self.validity[row / 8] &= !(1 << (row % 8));
        self.outputs.iter_mut().for_each(|output| output[row] = C::NULL);
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, ids: &[u64]) {
        let layout = self.plan.layout;
        let (epoch, tick) = (layout.epoch(), layout.tick_micros());
        for (&(_, index), output) in self.plan.columns.iter().zip(&mut self.outputs) {
            let field = &layout.fields()[index];
            let cells = output[self.done..].iter_mut().zip(ids);
            let (shift, max) = (field.shift, field.max());
            let read = |id: &u64| (id >> shift & max) as i64;
            let is_time = shift == layout.time_field().shift;
            let (base, tick_ms) = (if is_time { epoch.unix_ms() } else { 0 }, tick.as_ms());
            // Wrapping, since another thread may change a buffer after its check; that must not become a panic.
            match tick.0 {
                us if !is_time || us == 1_000 => {
                    cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id))))
                }
                us if us % 1_000 == 0 => {
                    cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id).wrapping_mul(tick_ms))));
                }
                us => cells.for_each(|(cell, id)| {
                    *cell = C::of(epoch.unix_us().wrapping_add(read(id).wrapping_mul(us)).div_euclid(1_000));
                }),
            }
        }
        self.done += ids.len();
    }

    /// The validity bits, or nothing if no row is null.
    pub fn finish(self) -> Vec<u8> {
        self.validity
    }
}
