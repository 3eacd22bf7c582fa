//! Notices that this process is a copy of another: a forked child, or a restored snapshot.
//!
//! Each process has a number, its generation, in a word that a fork clears. Whoever finds the word cleared gives the
//! process a new number. So the check is one load, where asking for the process ID would cost several IDs' worth of time.

use crate::{os, process::lock_free::Latest};
use once_cell::race::{OnceBox, OnceRef};
use std::sync::atomic::{AtomicU64, Ordering::*};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// This process's generation. A fork sets it to 0 in the child.
static MARK: OnceRef<'static, AtomicU64> = OnceRef::new();
/// The highest generation in this process's ancestry. A child inherits it.
static LATEST: AtomicU64 = AtomicU64::new(0);
/// The generation of the process that loaded this library.
static FIRST: AtomicU64 = AtomicU64::new(0);
/// What a binding has found this process, or this copy of the library, to be.
static SIBLING: OnceBox<String> = OnceBox::new();

/// A number that differs from what any ancestor of this process got. The first call starts the count, so
/// bindings call it at import, and a generator when it is built.
#[inline]
pub fn generation() -> u64 {
    match MARK.get().map_or(0, |mark| mark.load(Relaxed)) {
        0 => renew(),
        generation => generation,
    }
}

/// Makes a process that was restored from a snapshot start afresh, as a forked child does. Nothing tells it so, and its
/// program has to, before the first ID: leases, segments and ObjectIds then share nothing with the other copies.
pub fn after_restore() {
    generation();
    MARK.get().inspect(|mark| mark.store(0, Relaxed));
}

#[cold]
fn renew() -> u64 {
    let mark = MARK.get_or_init(new_mark);
    let next = LATEST.fetch_add(1, Relaxed) + 1;
    let generation = mark.compare_exchange(0, next, Relaxed, Relaxed).map_or_else(|winner| winner, |_| next);
    _ = FIRST.compare_exchange(0, generation, Relaxed, Relaxed);
    generation
}

fn new_mark() -> &'static AtomicU64 {
    #[cfg(unix)]
    {
        extern "C" fn clear_mark() {
            MARK.get().inspect(|mark| mark.store(0, Relaxed));
        }
        // SAFETY: the handler only loads and stores atomics, which is allowed between fork and exec.
        unsafe { libc::pthread_atfork(None, None, Some(clear_mark)) };
    }
    // A bare `clone` system call runs no handler, so on Linux the kernel clears the mark as well.
    #[cfg(target_os = "linux")]
    if let Ok(page) = memmap2::MmapMut::map_anon(size_of::<AtomicU64>()) {
        let page = Box::leak(Box::new(page)).as_mut_ptr();
        // SAFETY: the page is zeroed, aligned, never unmapped, and holds nothing but the mark.
        return unsafe {
            libc::madvise(page.cast(), size_of::<AtomicU64>(), libc::MADV_WIPEONFORK);
            AtomicU64::from_ptr(page.cast())
        };
    }
    Box::leak(Box::default())
}

/// Notes that a binding has found this to be one of several copies of a program, such as a worker thread.
/// `what` follows "this is" in a message.
pub fn mark_sibling(what: &str) {
    SIBLING.get_or_init(|| Box::new(what.into()));
}

/// A number that tells this copy of the library from any other in the process.
pub fn library_id() -> usize {
    std::ptr::from_ref(&LATEST).addr()
}

/// What this process is, if others are likely to be running the same program with the same settings.
pub(crate) fn sibling_kind() -> Option<&'static str> {
    let is_copy = || generation() != FIRST.load(Relaxed) || os::started_as_worker();
    SIBLING.get().map(String::as_str).or_else(|| is_copy().then_some("a forked child, a worker or a restored snapshot"))
}

/// A value that a copy of the process does not inherit. The original's is left as it is in the copy, neither used
/// nor dropped, so that no lock is unlocked and no lease released on the original's behalf.
pub struct PerProcess<T: Send + Sync + 'static>(Latest<(u64, T)>);

impl<T: Send + Sync + 'static> PerProcess<T> {
    /// No value yet.
    #[allow(clippy::new_without_default, reason = "it is for statics")]
    pub const fn new() -> Self {
        Self(Latest::new())
    }

    /// The value, if this very process made one.
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.get().filter(|(made_in, _)| *made_in == generation()).map(|(_, value)| value)
    }

    /// Racing threads may each make a value, but all get the same one.
    #[inline]
    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> &T {
        self.get().unwrap_or_else(|| self.set(generation(), make()))
    }

    pub(crate) fn get_or_try_make(&self, make: impl FnOnce() -> snowmint_core::Result<T>) -> snowmint_core::Result<&T> {
        self.get().map_or_else(|| Ok(self.set(generation(), make()?)), Ok)
    }

    /// Stores a value, replacing only an earlier generation's. Callers read `made_in` before they make the value, so one
    /// that was begun before a restore is never taken for the restored process's own.
    #[cold]
    fn set(&self, made_in: u64, value: T) -> &T {
        let inherited = self.0.get().filter(|(other, _)| *other < made_in);
        &self.0.replace(inherited, (made_in, value)).1
    }
}

impl<T: Default + Send + 'static> PerProcess<Mutex<T>> {
    /// Locks this process's value, which starts as the default. A panic under the lock does not make it unusable.
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.get_or_make(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send + Sync + 'static> Drop for PerProcess<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            std::mem::forget(std::mem::replace(&mut self.0, Latest::new()));
        }
    }
}
