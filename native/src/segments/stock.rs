//! The claimed integers that one process has yet to hand out: a current range, and perhaps the next.

use snowmint_core::issuing::Run;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::*};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Stock {
    stride: u64,
    next: AtomicU64,
    /// Below this, an ID costs one swap. It is the current range's tenth part, and then its end.
    limit: AtomicU64,
    shelf: Mutex<Shelf>,
}

#[derive(Default)]
struct Shelf {
    end: u64,
    spare: Option<Range<u64>>,
}

impl Stock {
    pub fn new(stride: u64) -> Self {
        Self { stride, next: AtomicU64::new(0), limit: AtomicU64::new(0), shelf: Mutex::default() }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes up to `want` IDs, if there are any. `reorder` is called when it is time to load the next range.
    #[inline(always)]
    pub fn take(&self, want: usize, reorder: impl Fn()) -> Option<Run> {
        loop {
            // Ranges only rise, and `next` is stored first, so a `limit` never covers an older range's `next`.
            let (limit, next) = (self.limit.load(Acquire), self.next.load(Acquire));
            if next >= limit {
                self.move_limit(&reorder)?;
                continue;
            }
            let count = if want == 1 { 1 } else { (limit - next).div_ceil(self.stride).min(want as u64) };
            if self.next.compare_exchange(next, next + count * self.stride, AcqRel, Acquire).is_ok() {
                return Some(Run::plain(next, count as usize, self.stride));
            }
        }
    }

    #[cold]
    fn move_limit(&self, reorder: &dyn Fn()) -> Option<()> {
        let mut shelf = self.shelf();
        let (limit, next) = (self.limit.load(Acquire), self.next.load(Acquire));
        if next >= limit && limit < shelf.end {
            self.limit.store(shelf.end, Release);
            drop(shelf);
            reorder();
        } else if next >= limit {
            let Range { start, end } = shelf.spare.take()?;
            shelf.end = end;
            self.next.store(start, Release);
            self.limit.store(start + (end - start) / 10, Release);
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        let shelf = self.shelf();
        shelf.spare.is_none() && self.next.load(Acquire) >= shelf.end
    }

    /// Whether a tenth of the current range is gone, and there is no next one.
    pub fn wants_more(&self) -> bool {
        let shelf = self.shelf();
        shelf.spare.is_none() && self.next.load(Acquire).max(self.limit.load(Acquire)) >= shelf.end
    }

    pub fn deliver(&self, range: Range<u64>) {
        self.shelf().spare = Some(range);
    }
}
