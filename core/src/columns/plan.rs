//! Which columns to make, and what to do about a bad ID.

use super::TIME;
use crate::exports::Swaps;
use crate::text::{list, trim};
use crate::{Error, IdKind, Quoted, Result, error};
use std::fmt::Display;
use std::sync::{Mutex, atomic::AtomicBool};

/// What a column's cells hold.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Content {
    UnixMs,
    UnixUs,
    Field { shift: u32, max: u64 },
}

/// One column of the result.
#[derive(Clone, PartialEq)]
#[allow(missing_docs)]
pub struct ColumnSpec {
    pub name: String,
    pub content: Content,
}

/// A caller's choices.
pub struct Plan {
    /// What the IDs are.
    pub kind: IdKind,
    /// Until some are selected, the time is first.
    columns: Vec<ColumnSpec>,
    /// Whether a bad ID gives a null rather than an error.
    pub forgiving: bool,
    /// Whether floats are read. That must be so only if every column is a time.
    pub rounded: bool,
    /// Whether a negative number is the ID with the same 64 bits.
    pub signed: bool,
    /// What an error ends with, for a caller that has a way to be forgiving.
    pub advice: &'static str,
    /// How to keep IDs from becoming floats, in the caller's language.
    pub float_advice: &'static str,
    pub(super) swaps: Mutex<Swaps>,
    /// Whether `swaps` needs no more rows, which a clean column shows with its first.
    pub(super) is_past_start: AtomicBool,
}

impl Plan {
    /// Every column, and an error for a bad ID. `time_name` is `unix_ms` as the caller's language spells it.
    pub fn new(kind: IdKind, time_name: &str) -> Self {
        let mut columns = vec![ColumnSpec { name: time_name.into(), content: Content::UnixMs }];
        if let IdKind::Snowflake(layout) = &kind {
            for field in layout.value_fields() {
                let content = Content::Field { shift: field.shift, max: field.max() };
                columns.push(ColumnSpec { name: field.name.clone(), content });
            }
        }
        let (swaps, is_past_start, advice, float_advice) = Default::default();
        Self {
            kind,
            columns,
            forgiving: false,
            rounded: false,
            signed: false,
            advice,
            float_advice,
            swaps,
            is_past_start,
        }
    }

    /// Adds [`TIME`] to the columns that [`Plan::select`] chooses from.
    pub fn offer_time(&mut self) {
        self.columns.insert(1, ColumnSpec { name: TIME.into(), content: Content::UnixUs });
    }

    /// Keeps only the columns with these names, in this order, or with `None` the default ones. With `allow_rounded` the
    /// default is the time alone, and floats are read unless a field is chosen, since theirs would be made up.
    pub fn select(&mut self, names: Option<&[&str]>, allow_rounded: bool) -> Result<()> {
        self.rounded = allow_rounded;
        let Some(names) = names else {
            if allow_rounded {
                self.columns.truncate(1);
            }
            return Ok(());
        };
        let mut chosen = Vec::new();
        for name in names {
            let column = self.columns.iter().find(|column| column.name == trim(name));
            let column = column.ok_or_else(|| self.refuse_column(&Quoted(name)))?;
            self.rounded &= !matches!(column.content, Content::Field { .. });
            // The result has one entry for each name, so a repeated name must not cost another column.
            if !chosen.contains(column) {
                chosen.push(column.clone());
            }
        }
        self.columns = chosen;
        Ok(())
    }

    /// The error for a value that names none of the columns.
    pub fn refuse_column(&self, name: &dyn Display) -> Error {
        let known = list(self.columns.iter().map(|column| column.name.as_str()));
        error!(InvalidField, "{name} is not a column of these IDs; `columns` takes a list of: {known}")
    }

    /// The error for IDs that are floats, which `what` says.
    #[cold]
    pub fn refuse_floats(&self, what: &dyn Display) -> Error {
        error!(
            UnsafeNumber,
            "{what}, so digits may be lost already. Pass the original as text or as an exact integer{}. If only its time \
             is needed, `allow_rounded` gives that from a 64-bit float, but no field",
            self.float_advice
        )
    }

    /// The columns to make.
    pub fn columns(&self) -> &[ColumnSpec] {
        &self.columns
    }

    /// Takes what was read from a row, and forgives an error or says where it is. `None` is a null.
    #[inline(always)]
    pub fn check(&self, row: usize, word: Result<Option<u64>>) -> Result<Option<u64>> {
        match word {
            Ok(word) => Ok(word),
            Err(_) if self.forgiving => Ok(None),
            Err(cause) => Err(Error::new(cause.code(), format_args!("at index {row}: {cause}{}", self.advice))),
        }
    }
}
