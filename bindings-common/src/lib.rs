//! Arguments and results as dynamic languages have them. Python, JavaScript and the command all go through here.
//!
//! A binding sorts each argument into an [`Input`]. The module for its subject turns that into a Rust type or a coded
//! error, and turns a result with several parts into a [`Value`]. So what an argument may be is decided once.

pub mod codecs;
pub mod columns;
pub mod formats;
pub mod generators;
pub mod identify;
pub mod inference;
mod input;
pub mod layouts;
pub mod sql;
#[cfg(feature = "native")]
pub mod stores;
pub mod timestamps;
pub mod uuids;

pub use input::{Input, MAX_ENTRIES, MAX_LENGTH, Named};
pub use snowmint_core::Value;
