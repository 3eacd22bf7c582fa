//! Makes and reads IDs. Nothing here touches the outside world: time and randomness are arguments.
//!
//! ```
//! use snowmint_core::Layout;
//!
//! let discord = Layout::parse("discord")?;
//! let decoded = discord.decode(175928847299117063)?;
//! assert_eq!(decoded.to_string(), "2016-04-30T11:18:25.796Z");
//! # Ok::<(), snowmint_core::Error>(())
//! ```
//!
//! Programs depend on the `snowmint` crate, which exports the permanent part of this one. On the types that it exports,
//! an item marked `#[doc(hidden)]` is for this workspace alone.
#![forbid(unsafe_code)]

pub mod columns;
mod error;
pub mod exports;
pub mod formats;
pub mod identify;
pub mod kinds;
pub mod option;
pub mod snowflake;
pub mod sql;
pub mod text;
pub mod time;
mod value;

pub use error::{Code, Error, Quoted, Result};
pub use formats::{Format, Minter, ObjectId, TypeId, Ulid};
pub use kinds::{IdFormat, IdKind};
pub use snowflake::{Decoded, Encoding, Field, FieldValue, Inferred, Layout};
pub use time::{Micros, Time, Unit};
pub use uuid::Uuid;
pub use value::{Part, Value};

/// The largest integer that a JavaScript number holds exactly.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
