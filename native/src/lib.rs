//! What the Python and Node packages share on an operating system: the clock, host state and fork handling.
//!
//! Nothing on the way to a Snowflake ID takes a lock, so a process that forks, stops or dies can't hold up another.

pub mod clock;
pub mod fork;
mod issuer;
mod leaked;
mod minting;
mod os;
mod slot;
mod state;
mod table;

pub use issuer::{Issuer, Obstacle, Poll};
pub use minting::{legacy_origin, minter};
pub use state::{StateRecord, StateSummary};
