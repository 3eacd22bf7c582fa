//! One tag's integers in this process: the ranges in hand, and the thread that loads more.

use super::claims::{Claims, Lane};
use super::dating::Dating;
use super::loader::Loader;
use super::range_buffer::RangeBuffer;
use crate::deadline::Deadline;
use crate::process::fork::PerProcess;
use crate::remote::{StoreSettings, StoreWorker};
use crate::{Status, clock};
use snowmint_core::{Result, snowflake::issuing::Run};
use std::{sync::Arc, time::Duration};

pub struct Allocator {
    pub(super) settings: StoreSettings,
    pub(super) tag: String,
    pub(super) lane: Lane,
    pub(super) dating: Option<Dating>,
    running: PerProcess<(Arc<RangeBuffer>, StoreWorker)>,
}

impl Allocator {
    pub(super) fn new(settings: StoreSettings, tag: String, lane: Lane, dating: Option<Dating>) -> Self {
        Self { settings, tag, lane, dating, running: PerProcess::new() }
    }

    #[inline(always)]
    pub fn take(&self, want: usize) -> Option<Run> {
        let (buffer, store_worker) = self.running.get()?;
        let floor = self.dating.as_ref().map_or(0, |dating| dating.first_at(clock::now()));
        buffer.take(want, floor, || store_worker.request_in_background())
    }

    /// Asks for a range, and gives the time to pause.
    pub fn request(&self, deadline: &mut Deadline) -> Result<Duration> {
        let (_, store_worker) = self.running.get_or_make(|| {
            let buffer = Arc::new(RangeBuffer::new(self.lane.stride));
            let claims = Claims::new(self.tag.clone(), self.lane, self.dating.clone());
            let loader = Loader::new(claims, &self.settings.address, buffer.clone());
            (buffer, StoreWorker::new(&self.settings, loader))
        });
        store_worker.request(deadline)
    }

    /// Unless it was closed, one that has no integers in hand starts loading some.
    pub fn status(&self) -> Status {
        let running = self.running.get();
        let is_closed = running.is_some_and(|(_, store_worker)| store_worker.is_closed());
        if !is_closed {
            // This drops the ranges of a period that is over.
            self.take(0);
        }
        let left = running.map_or(Duration::ZERO, |(buffer, _)| buffer.lasts());
        let mut last_error = running.and_then(|(_, store_worker)| store_worker.last_error());
        if left.is_zero() && !is_closed {
            last_error = self.request(&mut Deadline::default()).err().or(last_error);
        }
        Status::remote(left, last_error)
    }

    /// Ends the thread and the connection. The integers in hand are kept, and later use connects again.
    pub fn close(&self) {
        self.running.get().inspect(|(_, store_worker)| store_worker.close());
    }
}
