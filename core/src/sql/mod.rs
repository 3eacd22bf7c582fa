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
pub use fixed_formats::Format;
pub use partitions::{Partitioning, Period};
pub use script::Script;
pub use storage::Stored;

use crate::{Layout, Result};

/// A kind of ID that SQL can read.
#[derive(Clone, Debug)]
pub enum IdKind {
    /// A Snowflake ID of this layout.
    Snowflake(Layout),
    /// An ID with a fixed shape, as one kind of column holds it.
    Fixed(Stored),
}

impl IdKind {
    /// The time of `id`.
    fn time(&self, dialect: Dialect, id: &str) -> String {
        match self {
            Self::Snowflake(layout) => snowflake::time(layout, dialect, id),
            Self::Fixed(stored) => stored.time(dialect, id),
        }
    }

    /// The lowest ID whose time is `time` or later. Where its type is no guard, it checks how `id` is stored.
    fn floor(&self, dialect: Dialect, time: &str, id: &str) -> Result<String> {
        match self {
            Self::Snowflake(layout) => snowflake::floor(layout, dialect, time),
            Self::Fixed(stored) if stored.is_typed(dialect) => Ok(stored.floor(dialect, time)),
            Self::Fixed(stored) => Ok(stored.if_holding(dialect, id, stored.floor(dialect, time))),
        }
    }

    fn floor_takes_an_id(&self, dialect: Dialect) -> bool {
        matches!(self, Self::Fixed(stored) if !stored.is_typed(dialect))
    }
}
