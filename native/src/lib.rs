//! Unique IDs that stay unique: Snowflake IDs of any bit layout, UUIDs, ULIDs, ObjectIds and more, and opaque public
//! IDs for URLs.
//!
//! ```
//! use snowmint::{IdGenerator, Layout};
//!
//! let ids = IdGenerator::builder("standard").field("worker", 1).build()?;
//! let id: u64 = ids.next_id()?;
//!
//! let decoded = "standard".parse::<Layout>()?.decode(id)?;
//! assert_eq!(decoded.field("worker"), Some(1));
//! # Ok::<(), snowmint::Error>(())
//! ```
//!
//! One worker is safe across a whole host: every thread and process, in Rust, Python or Node, draws from one small
//! shared file. In containers, or on several machines, give a store's URL in place of the number, for a [`Lease`].
//!
//! No cargo feature is on by default. `async` adds the calls that wait on Tokio's timer. `mysql`, `postgres`, `redis`,
//! `sqlite` and `zookeeper` each add a store for a [`Lease`] or for [`Segments`], and need a C compiler.

mod clock;
mod deadline;
mod events;
mod formats;
mod generator;
mod host;
#[doc(hidden)]
pub mod internal;
mod issuer;
mod os;
mod process;
mod remote;
mod source;
mod status;

pub use formats::{identify, legacy_object_id, nanoid, nanoid_of, object_id, typeid, ulid, ulid_at};
pub use formats::{uuid1, uuid2, uuid3, uuid4, uuid5, uuid6, uuid7, uuid7_at, uuid7_bounds, uuid8};
pub use generator::{IdGenerator, IdGeneratorBuilder};
pub use host::host_ordinal;
pub use process::{backfill::Backfill, fork::after_restore};
pub use remote::lease::{Lease, LeaseBuilder};
pub use remote::segments::{Period, Segments, SegmentsBuilder};
pub use snowmint_core::columns::decode_many;
pub use snowmint_core::formats::codec::{IdCodec, UuidCodec};
pub use snowmint_core::formats::uuid::DecodedUuid;
pub use snowmint_core::identify::{Confidence, Kind, Reading};
pub use snowmint_core::snowflake::issuing::{SequenceStart, State};
pub use snowmint_core::sql::Dialect;
pub use snowmint_core::time::timestamps::{Repair, TimeFits};
pub use snowmint_core::{
    Code, Decoded, Encoding, Error, Field, FieldValue, IdFormat, Inferred, Layout, ObjectId, Result, Time, TypeId,
    Ulid, Unit, Uuid,
};
pub use status::Status;

/// Runs the manual's examples as tests.
#[cfg(all(doctest, feature = "async"))]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
