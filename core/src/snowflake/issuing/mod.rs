//! Deciding which ID comes next.

mod followed;
mod memory;
mod options;
mod rule;
mod space;

pub use followed::FollowedTicks;
pub use memory::{ManualIssuer, MemorySlots};
pub use options::{MAX_PACKED, Options, Policy, SequenceStart, State, batch_size, refuse_batch_size};
pub use rule::{Rule, Run, Slot, Step, scatter};
pub use space::{SLOTS, Space, Tick};
