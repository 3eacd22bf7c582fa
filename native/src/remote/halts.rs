//! Why a namespace pauses or a tag stops, and those that this process has met, for the service to show.

use crate::process::fork::PerProcess;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

/// Why a store may lack writes that it has acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The namespace had no record.
    Missing,
    /// The store's incarnation is not the one on record.
    NewIncarnation,
    /// A client was given a range that ends above the tag's `max_id`.
    MaxIdWentBack,
    /// The namespace opens later than any pause could end.
    ClockWentBack,
}

impl Cause {
    /// Its name in records, JSON and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::NewIncarnation => "new_incarnation",
            Self::MaxIdWentBack => "max_id_went_back",
            Self::ClockWentBack => "clock_went_back",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let stored = [Self::Missing, Self::NewIncarnation, Self::MaxIdWentBack];
        stored.into_iter().find(|cause| cause.name() == name)
    }
}

/// Writes a clause that can follow "since".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "it is new, or the store was wiped",
            Self::NewIncarnation => "the store has failed over, restarted or moved the data, and may have lost writes",
            Self::MaxIdWentBack => "its max_id has gone back below a range that was handed out",
            Self::ClockWentBack => "the store's clock has gone back",
        })
    }
}

/// A namespace that grants nothing for now, or a tag that gives no ranges.
#[derive(Clone, Copy)]
pub struct Halt {
    /// Why it began.
    pub cause: Cause,
    /// Whether it is a pause, and not a stop.
    pub is_pause: bool,
    /// When a pause ends. A stop is forgotten then, unless a claim has met it again.
    pub until: Instant,
}

/// The halts that have not ended, by the name of the lease or the tag.
fn halts() -> MutexGuard<'static, BTreeMap<String, Halt>> {
    static HALTS: PerProcess<Mutex<BTreeMap<String, Halt>>> = PerProcess::new();
    let mut halts = HALTS.lock();
    halts.retain(|_, halt| Instant::now() < halt.until);
    halts
}

/// Records a halt, and says whether `name` had none before.
pub(super) fn begin(name: &str, halt: Halt) -> bool {
    halts().insert(name.into(), halt).is_none()
}

/// Forgets a halt, and says whether `name` had one.
pub(super) fn end(name: &str) -> bool {
    halts().remove(name).is_some()
}

/// The halts that have not ended.
pub fn current() -> Vec<Halt> {
    halts().values().copied().collect()
}
