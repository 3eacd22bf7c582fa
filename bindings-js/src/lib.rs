//! What the Node and wasm bindings share, so that the two packages can't drift apart.
//!
//! The public classes are in `js/`. They reach Rust in two ways. Calls that run once per ID have a path of their own in
//! each binding, which hands results over in a [`Scratch`] and gives up on anything unusual. Everything else, and
//! working out why such a path gave up, goes by name through [`call`] to one of the [`subjects`]. `js/calls.ts` has the
//! name and the types of each such function.

mod arguments;
mod scratch;
pub mod subjects;

pub use arguments::{Arguments, named, named_options, options};
pub use scratch::Scratch;
pub use subjects::dates::{date_input, date_ms};

use snowmint_bindings::{Input, Value};
use snowmint_core::{Error, Minter, Result, Time};

/// Runs the function of this name, or gives `None` if it is another subject's.
pub type Subject = fn(name: &str, Arguments) -> Result<Option<Value>>;

/// What a binding provides for making new IDs.
pub trait Platform {
    /// Runs `make` with the process's minter and the time.
    fn mint<T>(make: impl FnOnce(&mut Minter, Time) -> Result<T>) -> Result<T>;

    /// The machine and process bytes of a legacy ObjectId.
    fn legacy_origin() -> Result<u64>;
}

/// Runs the function `name`, if one of the `subjects` has it.
pub fn call(subjects: &[Subject], name: &str, arguments: &[Input]) -> Result<Option<Value>> {
    subjects.iter().find_map(|subject| subject(name, Arguments(arguments)).transpose()).transpose()
}

/// The message of the Error that a binding throws; `recode` in `js/error.ts` reads it.
pub fn thrown(error: &Error) -> String {
    format!("snowmint:{}:{}", error.code().as_str(), error.message())
}
