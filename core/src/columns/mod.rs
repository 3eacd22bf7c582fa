//! Decodes whole columns of IDs.
//!
//! Each row is first read into a 64-bit *word*: a Snowflake ID is its own word, and that of a longer ID is its time. The
//! cells of every column are then worked out from the words. A [`Plan`] holds the caller's choices, and a [`Decoder`]
//! carries it out.

mod decoder;
mod plan;
mod rows;
mod words;

pub use decoder::Decoder;
pub use plan::{ColumnSpec, Content, Plan};

use crate::{Error, IdFormat, IdKind, Layout, Result, Time, error};
use std::collections::BTreeMap;

/// The name of the column whose cells are Unix microseconds, for a language to show as timestamps. No other field can
/// have this name.
pub const TIME: &str = "time";
/// The cell of a null in the [`TIME`] column. It is NumPy's NaT, so NumPy and Arrow can share one copy. Others have 0.
pub const NOT_A_TIME: i64 = i64::MIN;

/// The time of each ID, or `None` for a UUID that holds none. The error for a bad ID gives its index.
///
/// ```
/// use snowmint::{IdFormat, decode_many};
///
/// let ids = ["017f22e2-79b0-7cc3-98c4-dc0c0c07398f", "919108f7-52d1-4320-9bac-f847db4148a8"];
/// assert_eq!(decode_many(ids, IdFormat::Uuid)?, [Some("2022-02-22T19:22:22Z".parse()?), None]);
/// # Ok::<(), snowmint::Error>(())
/// ```
pub fn decode_many(ids: impl IntoIterator<Item = impl AsRef<str>>, format: IdFormat) -> Result<Vec<Option<Time>>> {
    let plan = Plan::new(IdKind::Fixed(format.row()), "unix_ms");
    let words = ids.into_iter().enumerate().map(|(row, id)| plan.check_cell(row, id.as_ref().as_bytes(), false));
    let times = words.map(|word| Ok(word?.map(|us| Time::from_unix_us(us.cast_signed())))).collect::<Result<_>>()?;
    plan.finish().map(|()| times)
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
        let plan = Plan::new(IdKind::Snowflake(self.clone()), "unix_ms");
        let mut outputs = vec![vec![0; ids.len()]; plan.columns().len()];
        Decoder::new(&plan, outputs.iter_mut().map(Vec::as_mut_slice).collect(), ids.len()).push_words(ids, false)?;
        Ok(plan.columns().iter().map(|column| column.name.clone()).zip(outputs).collect())
    }
}

/// The error for IDs whose copy or whose results could not be allocated.
#[cold]
pub fn out_of_memory() -> Error {
    error!(InvalidId, "the IDs are over the limit of this process's memory: decode them in parts")
}
