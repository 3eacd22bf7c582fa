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
#![forbid(unsafe_code)]

mod backfill;
pub mod columns;
pub mod decimal;
mod encoding;
mod error;
mod identify;
mod input;
pub mod issuing;
mod layout;
mod migration;
mod minter;
mod object_id;
mod random;
mod time;
pub mod timestamps;
pub mod uuids;
mod value;

pub use backfill::Backfill;
pub use encoding::{Encoding, IdText};
pub use error::{Code, Error, Quoted, Result};
pub use identify::{Confidence, Kind, MAX_PASTE, Reading, identify};
pub use input::{Input, MAX_ENTRIES, MAX_LENGTH, MAX_SAFE_INTEGER, Named};
pub use layout::{Field, Layout, PRESETS, Preset};
pub use migration::{Migration, Period};
pub use minter::Minter;
pub use object_id::ObjectId;
pub use random::FillRandom;
pub use time::{Micros, Time, Unit};
pub use uuid::Uuid;
pub use value::Value;
