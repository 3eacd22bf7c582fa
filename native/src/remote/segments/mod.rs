//! Plain increasing integers, claimed a range at a time from one row of a store.

mod loader;
#[cfg(test)]
mod loom_tests;
mod range_buffer;

/// What `range_buffer` is built on. Its tests build it again on loom's.
mod sync {
    pub use std::sync::{Mutex, MutexGuard, atomic::AtomicU64};
}

use crate::deadline::Deadline;
use crate::process::fork::PerProcess;
use crate::remote::{StoreSettings, StoreWorker};
use loader::{Lane, Loader};
use range_buffer::RangeBuffer;
use snowmint_core::issuing::Run;
use snowmint_core::{Code, Input, Named, Quoted, Result, error};
use snowmint_stores::SegmentRow;
use std::{fmt, sync::Arc, time::Duration};

/// One tag of one store.
pub struct Segments {
    settings: StoreSettings,
    tag: String,
    lane: Lane,
    running: PerProcess<(Arc<RangeBuffer>, StoreWorker)>,
}

impl Segments {
    /// Checks the URL, the tag and the options: `offset`, `stride` and `timeout_ms`. It does no I/O.
    pub fn new(url: &Input, tag: &Input, options: &[Named]) -> Result<Self> {
        let mut settings = StoreSettings::new(url, Code::StoreUnavailable)?;
        if !settings.address.holds_segments() {
            let stores = "SQLite, PostgreSQL, MySQL or Redis";
            return Err(error!(InvalidOption, "{} can't hold segments: use {stores}", settings.address));
        }
        let is_tag = |tag: &&str| (1..=128).contains(&tag.chars().take(129).count()) && !tag.contains(char::is_control);
        let tag = tag
            .text()
            .filter(is_tag)
            .ok_or_else(|| error!(InvalidOption, "the tag is {tag}, but must be 1 to 128 characters"))?;
        let (mut offset, mut stride) = (None, None);
        for (name, value) in options {
            match name.as_str() {
                "offset" | "stride" | "timeout_ms" if *value == Input::Nothing => {}
                "offset" => offset = Some(value),
                "stride" => stride = Some(value.within(name, 1..=65_535)?),
                "timeout_ms" => settings.set_timeout(value)?,
                _ => {
                    let known = "`offset`, `stride` and `timeout_ms`";
                    return Err(error!(
                        InvalidOption,
                        "{} is not an option of segments; those are {known}",
                        Quoted(name)
                    ));
                }
            }
        }
        let lane = match (offset, stride) {
            (Some(offset), Some(stride)) => Lane { offset: offset.within("offset", 0..=stride)?, stride },
            (None, None | Some(1)) => Lane { offset: 0, stride: 1 },
            _ => {
                return Err(error!(
                    InvalidOption,
                    "`offset` and `stride` go together: give each database its own offset"
                ));
            }
        };
        Ok(Self { settings, tag: tag.into(), lane, running: PerProcess::new() })
    }

    /// Adds the tag's row, so that its first ID is `start`. Fails if it has one, which is left as it is.
    pub fn create(&self, start: &Input, step: &Input) -> Result<()> {
        let max_id = start.within("start", 0..=i64::MAX as u64)? as i64;
        let row = SegmentRow { max_id, step: step.within("step", 1..=i32::MAX as u64)? as i64 };
        match self.settings.once(|store| Ok(store.create_segment(&self.tag, row)?))? {
            true => Ok(()),
            false => Err(error!(InvalidOption, "the tag {} exists already, and was left as it is", Quoted(&self.tag))),
        }
    }

    /// Why a crash of the store could make IDs repeat, if its settings can be read and show that.
    pub fn durability_warning(&self) -> Option<String> {
        self.settings.once(|store| Ok(store.durability_warning())).ok().flatten()
    }

    #[inline(always)]
    pub(crate) fn take(&self, want: usize) -> Option<Run> {
        let (buffer, store_worker) = self.running.get()?;
        buffer.take(want, || store_worker.request_in_background())
    }

    /// Asks for a range, and gives the time to pause.
    pub(crate) fn request(&self, deadline: &mut Deadline) -> Result<Duration> {
        let (_, store_worker) = self.running.get_or_make(|| {
            let buffer = Arc::new(RangeBuffer::new(self.lane.stride));
            (buffer.clone(), StoreWorker::new(&self.settings, Loader::new(self.tag.clone(), self.lane, buffer)))
        });
        store_worker.request(deadline)
    }

    /// Ends the thread and the connection. The integers in hand are kept, and later use connects again.
    pub(crate) fn close(&self) {
        self.running.get().inspect(|(_, store_worker)| store_worker.close());
    }
}

/// Writes the URL, without its password, and the tag.
impl fmt::Display for Segments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Segments(\"{}\", {})", self.settings.address, Quoted(&self.tag))
    }
}
