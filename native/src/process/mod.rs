//! What belongs to one process, and how a fork or a restored snapshot gets its own.

pub mod backfill;
pub mod following;
pub mod fork;
pub mod lock_free;
pub mod minting;
mod state;

pub use state::ProcessState;
