//! Reads rows that are Python objects.

use super::limits::{over_the_limit, row_limit};
use crate::errors::Result;
use crate::inputs::{decimal, foreign_float, unguarded_input};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use snowmint_bindings::Input;
use snowmint_bindings::columns::check_row;
use snowmint_core::columns::{Plan, out_of_memory};
use snowmint_core::exports::legacy_uuid;

/// The word of one row, or `None` for a null.
#[inline(always)]
pub fn check_object(plan: &Plan, row: usize, value: &Bound<'_, PyAny>) -> Result<Option<u64>> {
    let takes_numbers = plan.kind.is_integer();
    Ok(match unguarded_input(value)? {
        Input::Other(_) if matches!(value.get_type().name()?.to_str()?, "NAType" | "NaTType") => None,
        Input::Other(_) if takes_numbers && let Some(id) = decimal(value)? => check_row(plan, row, &id)?,
        Input::Bytes(_) if is_legacy_uuid(value) => plan.check(row, Err(legacy_uuid()))?,
        // Even its time is refused, since a narrow one has lost bits of that too.
        Input::Other(shown) if let Some(float) = foreign_float(value) => {
            if takes_numbers && !float.is_nan() {
                let what = format_args!("the ID at index {row}, {shown}, is a floating-point number");
                return Err(plan.refuse_floats(&what).into());
            }
            plan.check_rounded(row, float)?
        }
        id => check_row(plan, row, &id)?,
    })
}

/// Whether it is bson's `Binary` of subtype 3, which is a subclass of `bytes`.
#[inline(always)]
fn is_legacy_uuid(value: &Bound<'_, PyAny>) -> bool {
    let is_subclass = !value.is_exact_instance_of::<PyBytes>() && value.is_instance_of::<PyBytes>();
    is_subclass
        && value.get_type().name().is_ok_and(|name| name == "Binary")
        && value.getattr("subtype").and_then(|subtype| subtype.eq(3)).unwrap_or(false)
}

/// The rows of an iterable, whose number is known only at its end. Their words take far less memory than their objects.
#[derive(Default)]
pub struct Words {
    words: Vec<u64>,
    is_valid: Vec<bool>,
}

impl Words {
    pub fn read(plan: &Plan, iterable: &Bound<'_, PyAny>) -> Result<Self> {
        let py = iterable.py();
        let length = match iterable.len() {
            Err(failure) if failure.is_instance_of::<PyOverflowError>(py) => usize::MAX,
            length => length.unwrap_or(0),
        };
        let mut read = Self::default();
        read.reserve(length)?;
        for (row, value) in iterable.try_iter()?.enumerate() {
            if row == row_limit(length) {
                return Err(over_the_limit().into());
            }
            // An iterator that is written in C never looks for Ctrl-C.
            if row % 4_096 == 0 {
                py.check_signals()?;
            }
            let word = check_object(plan, row, &value?)?;
            read.reserve(1)?;
            read.words.push(word.unwrap_or(0));
            read.is_valid.push(word.is_some());
        }
        Ok(read)
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> snowmint_core::Result<()> {
        self.words.try_reserve(more).and_then(|()| self.is_valid.try_reserve(more)).map_err(|_| out_of_memory())
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn get(&self, row: usize) -> Option<u64> {
        self.is_valid[row].then_some(self.words[row])
    }
}
