//! The ID formats that have a fixed shape. Each has a module that makes, reads and bounds it.
//!
//! A format that needs randomness or a memory of its last ID adds a method to [`Minter`], and keeps its state there.

mod base32;
pub mod codec;
mod columns;
pub mod hex;
mod minter;
pub mod nanoid;
mod object_id;
pub mod typeid;
mod ulid;
pub mod uuid;

pub use columns::{IdFormat, decode_many};
pub use minter::Minter;
pub use object_id::ObjectId;
pub use ulid::Ulid;
