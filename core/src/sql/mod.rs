//! SQL that reads IDs, bounds them by time and, on PostgreSQL, makes them.
//!
//! The expressions here take their operands as SQL text, with any user's name already quoted by [`Dialect::quote`].
//! Each gives NULL for a NULL, and for a value that is no ID of its kind.

mod dialect;
mod fixed_formats;
mod partitions;
mod postgres;
mod script;
mod snowflake;
mod storage;
mod ticks;

pub use dialect::Dialect;
pub use partitions::{Partitioning, Period};
pub use script::Script;
pub use storage::Stored;

use crate::{IdKind, Layout, Result, error};

/// What a column holds.
pub enum Column {
    /// Snowflake IDs of this layout.
    Snowflake(Layout),
    /// IDs with a fixed shape.
    Fixed(Stored),
}

impl Column {
    /// IDs of this kind. The storage and the prefix are for those with a fixed shape.
    pub fn new(kind: IdKind, storage: Option<&str>, prefix: Option<&str>, dialect: Dialect) -> Result<Self> {
        match (kind, storage.map(|_| "storage").or(prefix.map(|_| "prefix"))) {
            (IdKind::Fixed(row), _) => Stored::new(row, storage, prefix, dialect).map(Self::Fixed),
            (IdKind::Snowflake(layout), None) => Ok(Self::Snowflake(layout)),
            (_, Some(option)) => Err(error!(InvalidOption, "Snowflake IDs have no `{option}`: drop it")),
        }
    }
}
