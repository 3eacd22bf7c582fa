//! The ID formats that have a fixed shape. Each has a module that makes it, and that implements [`Format`] to read it.
//!
//! A format that needs randomness or a memory of its last ID adds a method to [`Minter`], and keeps its state there.

mod base32;
pub mod codec;
mod format;
mod hex;
mod minter;
pub mod nanoid;
mod object_id;
pub mod prefix;
pub mod shape;
mod typeid;
mod ulid;
pub mod uuid;

pub use format::{Clue, Format, Widths};
pub use minter::Minter;
pub use object_id::{LegacyObjectId, ObjectId};
pub use typeid::TypeId;
pub use ulid::Ulid;
