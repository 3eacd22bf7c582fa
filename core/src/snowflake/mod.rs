//! Snowflake IDs: 64 bits of time, fields and a sequence.

mod backfill;
mod decimal;
mod decoded;
mod encoding;
mod inference;
pub mod issuing;
mod layout;
mod migration;
pub mod rounding;

pub use backfill::Backfill;
pub use decoded::Decoded;
pub use encoding::{Encoding, IdText, looks_like_float};
pub use inference::{Inference, Inferred};
pub use layout::{Field, FieldValue, Layout, NamedValue, PRESETS, Preset, named_values};
pub use migration::{Migration, Period};

use crate::{Error, error};
use std::fmt::Display;

/// The error for an integer that 64 unsigned bits can't hold.
#[cold]
pub fn not_64_bits(integer: &dyn Display, is_negative: bool) -> Error {
    let cause = if is_negative { "it is negative, and IDs are unsigned" } else { "it needs more than 64 bits" };
    error!(InvalidId, "{integer} is not an ID: {cause}")
}
