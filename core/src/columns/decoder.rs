//! Fills columns from rows.
//!
//! IDs go through in blocks that stay in the first-level cache: one pass to check them, then one for each column. Each
//! pass is a loop without branches, which the compiler vectorises for whatever instructions its caller enables.

use super::{Content, NOT_A_TIME, Plan, out_of_memory};
use crate::{Error, IdKind, Result};
use std::iter;

/// How many rows go to each column in turn. A 64-bit mask has a bit for each, to mark the nulls.
const BLOCK: usize = 64;

/// Fills the columns of a [`Plan`], row after row.
pub struct Decoder<'a> {
    plan: &'a Plan,
    outputs: Vec<&'a mut [i64]>,
    rows: usize,
    done: usize,
    /// A bit for each row, set unless it is null, as Arrow has it. It stays empty until there is a null.
    validity: Vec<u8>,
}

impl<'a> Decoder<'a> {
    /// `outputs` has a slice of `rows` cells for each column. Exactly that many rows must then be pushed.
    pub fn new(plan: &'a Plan, outputs: Vec<&'a mut [i64]>, rows: usize) -> Self {
        Self { plan, outputs, rows, done: 0, validity: Vec::new() }
    }

    /// Adds rows that are 64-bit integers, none of them null.
    #[inline(always)]
    pub fn push_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let IdKind::Snowflake(layout) = &self.plan.kind else { return self.push_doubtful_words(ids, signed) };
        let outside = !layout.surely_valid_bits() | u64::from(signed && !self.plan.signed) << 63;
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
        self.push_each(ids.len(), |plan, index, row| plan.check(row, plan.read_integer(integer(ids[index]))))
    }

    /// Adds `count` rows. `checked(plan, index, row)` gives what [`Plan::check`] makes of each.
    #[inline(always)]
    pub fn push_each<E: From<Error>>(
        &mut self,
        count: usize,
        mut checked: impl FnMut(&Plan, usize, usize) -> Result<Option<u64>, E>,
    ) -> Result<(), E> {
        let mut block = [0; BLOCK];
        for start in (0..count).step_by(BLOCK) {
            let (block, first_row, mut nulls) = (&mut block[..BLOCK.min(count - start)], self.done, 0);
            for (offset, place) in block.iter_mut().enumerate() {
                *place = checked(self.plan, start + offset, first_row + offset)?.unwrap_or_else(|| {
                    nulls |= 1 << offset;
                    0
                });
            }
            self.write(block);
            if nulls != 0 {
                self.blank(first_row, nulls)?;
            }
        }
        Ok(())
    }

    /// Makes a null of each row of a block whose bit is set in `nulls`.
    fn blank(&mut self, first_row: usize, nulls: u64) -> Result<()> {
        if self.validity.is_empty() {
            let bytes = self.rows.div_ceil(8);
            self.validity.try_reserve_exact(bytes).map_err(|_| out_of_memory())?;
            self.validity.resize(bytes, 0xff);
        }
        let remaining = iter::successors(Some(nulls), |bits| Some(bits & (bits - 1)).filter(|bits| *bits != 0));
        let rows = remaining.map(|bits| first_row + bits.trailing_zeros() as usize);
        rows.clone().for_each(|row| self.validity[row / 8] &= !(1 << (row % 8)));
        for (column, output) in self.plan.columns().iter().zip(&mut self.outputs) {
            let null = if column.content == Content::UnixUs { NOT_A_TIME } else { 0 };
            rows.clone().for_each(|row| output[row] = null);
        }
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, words: &[u64]) {
        for (column, output) in self.plan.columns().iter().zip(&mut self.outputs) {
            self.plan.kind.write_cells(column.content, words, &mut output[self.done..]);
        }
        self.done += words.len();
    }

    /// The validity bits, or nothing if no row is null.
    pub fn finish(self) -> Vec<u8> {
        self.validity
    }
}
