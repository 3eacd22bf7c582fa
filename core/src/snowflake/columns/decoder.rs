//! Fills columns from rows.
//!
//! IDs go through in blocks that stay in the first-level cache: one pass to check them, then one for each column. Each
//! pass is a loop without branches, which the compiler vectorises for whatever instructions its caller enables.

use super::{IdKind, Plan, TIME, out_of_memory};
use crate::{Error, Layout, Result};
use std::iter;

/// How many rows go to each column in turn. So few that memory reads the input while it writes the outputs, and that one
/// word has a bit for each.
const BLOCK: usize = 64;

/// A value in a column of results. Outside the [`TIME`] column, each fits a JavaScript number.
pub trait Cell: Copy {
    /// What stands where there is no value.
    const NULL: Self;
    /// What stands there in the [`TIME`] column.
    const NOT_A_TIME: Self;

    /// The cell that holds `value`.
    fn of(value: i64) -> Self;
}

impl Cell for i64 {
    const NULL: Self = 0;
    /// This is NumPy's NaT, so NumPy and Arrow can share one copy of the column.
    const NOT_A_TIME: Self = i64::MIN;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value
    }
}

impl Cell for f64 {
    const NULL: Self = f64::NAN;
    const NOT_A_TIME: Self = f64::NAN;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value as f64
    }
}

/// Fills the columns of a [`Plan`], row after row.
pub struct Decoder<'a, C, K = &'a Layout> {
    plan: &'a Plan<'a, K>,
    outputs: Vec<&'a mut [C]>,
    rows: usize,
    done: usize,
    /// A bit for each row, set unless it is null, as Arrow has it. It stays empty until there is a null.
    validity: Vec<u8>,
}

impl<'a, C: Cell, K: IdKind> Decoder<'a, C, K> {
    /// `outputs` has a slice of `rows` cells for each column. Exactly that many rows must then be pushed.
    pub fn new(plan: &'a Plan<'a, K>, outputs: Vec<&'a mut [C]>, rows: usize) -> Self {
        Self { plan, outputs, rows, done: 0, validity: Vec::new() }
    }

    /// Adds rows that are 64-bit integers, none of them null.
    #[inline(always)]
    pub fn push_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let Some(plain) = self.plan.kind.plain_bits() else { return self.push_doubtful_words(ids, signed) };
        let outside = !plain | u64::from(signed) << 63;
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
        self.push_each(ids.len(), |plan, index, row| plan.check(row, plan.kind.read_integer(integer(ids[index]))))
    }

    /// Adds `count` rows. `checked(plan, index, row)` gives what [`Plan::check`] makes of each.
    #[inline(always)]
    pub fn push_each<E: From<Error>>(
        &mut self,
        count: usize,
        mut checked: impl FnMut(&Plan<K>, usize, usize) -> Result<Option<u64>, E>,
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
        for ((name, _), output) in self.plan.columns.iter().zip(&mut self.outputs) {
            let null = if *name == TIME { C::NOT_A_TIME } else { C::NULL };
            rows.clone().for_each(|row| output[row] = null);
        }
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, words: &[u64]) {
        for (column, output) in self.plan.columns.iter().zip(&mut self.outputs) {
            self.plan.kind.write(*column, words, &mut output[self.done..]);
        }
        self.done += words.len();
    }

    /// The validity bits, or nothing if no row is null.
    pub fn finish(self) -> Vec<u8> {
        self.validity
    }
}
