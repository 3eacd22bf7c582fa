//! Decodes whole columns of IDs.
//!
//! An [`IdKind`] turns each row into a 64-bit *word*, and words into cells. A Snowflake ID is its own word; that of a longer
//! ID is its time. A [`Plan`] holds the caller's choices, and a [`Decoder`] carries it out.

mod decoder;
mod layouts;

pub use decoder::{Cell, Decoder};

use crate::text::{list, trim};
use crate::{Error, Layout, Quoted, Result, error};
use std::{borrow::Cow, fmt::Display};

/// The column whose cells are Unix microseconds, for a language to show as timestamps. No field can have this name.
pub const TIME: &str = "time";
/// A longer row of text is refused without being copied.
const MAX_ROW: usize = 65_536;

/// A column's name, and the index of its field in the layout.
pub type ColumnSpec<'a> = (&'a str, usize);

/// What a column's IDs are. Each `read` gives a row's word, or `None` for a good ID that holds no time.
pub trait IdKind: Copy + Sync {
    /// How many bytes an ID has in binary, for a kind that is not an integer.
    fn binary_size(self) -> Option<usize>;

    /// Reads UTF-8 text.
    fn read_text(self, text: &[u8]) -> Result<Option<u64>>;

    /// Reads an ID in binary, or else as text.
    fn read_bytes(self, bytes: &[u8]) -> Result<Option<u64>>;

    /// Reads an integer of any width and sign.
    fn read_integer(self, id: i128) -> Result<Option<u64>>;

    /// Reads a float, whose word is good for its time alone.
    fn read_rounded(self, id: f64) -> Result<Option<u64>>;

    /// The bits that a 64-bit integer may have and be its own word without being read, if there are such integers.
    fn plain_bits(self) -> Option<u64>;

    /// Fills the start of `cells` with what `column` holds for each word.
    fn write<C: Cell>(self, column: ColumnSpec, words: &[u64], cells: &mut [C]);
}

/// Which columns to make, and what to do about a bad ID.
pub struct Plan<'a, K = &'a Layout> {
    /// What the IDs are.
    pub kind: K,
    /// Until some are selected, the time is first.
    columns: Vec<ColumnSpec<'a>>,
    /// Whether a bad ID gives a null rather than an error.
    pub forgiving: bool,
    /// Whether floats are read. That must be so only if every column is a time.
    pub rounded: bool,
    /// What an error ends with, for a caller that has a way to be forgiving.
    pub advice: &'static str,
    /// How to keep IDs from becoming floats, in the caller's language.
    pub float_advice: &'static str,
}

impl<'a, K: IdKind> Plan<'a, K> {
    pub(crate) fn with_columns(kind: K, columns: Vec<ColumnSpec<'a>>) -> Self {
        Self { kind, columns, forgiving: false, rounded: false, advice: "", float_advice: "" }
    }

    /// Adds [`TIME`] to the columns that [`Plan::select`] chooses from.
    pub fn offer_time(&mut self) {
        self.columns.insert(1, (TIME, self.columns[0].1));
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
            let column = self.columns.iter().find(|column| column.0 == trim(name));
            let column = *column.ok_or_else(|| self.refuse_column(&Quoted(name)))?;
            self.rounded &= self.columns.first().is_some_and(|time| time.1 == column.1);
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
    pub fn columns(&self) -> &[ColumnSpec<'a>] {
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

    /// Reads and checks a float. NaN is a null, since that is how pandas marks a missing value.
    #[inline(always)]
    pub fn check_rounded(&self, row: usize, id: f64) -> Result<Option<u64>> {
        if id.is_nan() { Ok(None) } else { self.check(row, self.kind.read_rounded(id)) }
    }
}

/// A row as text, for the parsers of single IDs.
pub(crate) fn row_text(row: &[u8]) -> Result<Cow<'_, str>> {
    match row.len() {
        ..=MAX_ROW => Ok(String::from_utf8_lossy(row)),
        _ => Err(error!(InvalidId, "a value over the limit of {MAX_ROW} bytes is not an ID")),
    }
}

/// The error for IDs whose copy or whose results could not be allocated.
#[cold]
pub fn out_of_memory() -> Error {
    error!(InvalidId, "the IDs are over the limit of this process's memory: decode them in parts")
}
