//! Which lease or segments an unpickled copy uses, so that a process has one however many copies it is sent.

use crate::errors::Result;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// The values that this process has made, oldest first.
///
/// A forked child may use them all, since each starts afresh there. The lock is only held by a thread that is attached to
/// the interpreter, and while it runs no Python code. `os.fork` first takes the GIL, or where there is none waits for every
/// other thread to detach, so a child never inherits the lock taken.
pub struct Registry<T> {
    entries: Mutex<Vec<Entry<T>>>,
    have_same_settings: fn(&T, &T) -> bool,
}

struct Entry<T> {
    value: Weak<T>,
    /// Set once a copy has used the value, which must then outlive that copy to serve the next.
    kept: Option<Arc<T>>,
}

impl<T> Registry<T> {
    pub const fn new(have_same_settings: fn(&T, &T) -> bool) -> Self {
        Self { entries: Mutex::new(Vec::new()), have_same_settings }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry<T>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Offers `value` to copies for as long as it lives.
    pub fn add(&self, value: T) -> Arc<T> {
        let (value, mut entries) = (Arc::new(value), self.entries());
        // Sweeping only when the list is full, and leaving it half empty, keeps the cost of each call constant.
        if entries.len() == entries.capacity() {
            entries.retain(|entry| entry.value.strong_count() > 0);
            let live = entries.len();
            entries.reserve(live);
        }
        entries.push(Entry { value: Arc::downgrade(&value), kept: None });
        value
    }

    /// Makes a copy on the oldest value that has the settings of `new` and that `make` accepts, or else on `new`. That
    /// value is then kept until the process ends. Racing threads agree on it, since each adds its own before it looks.
    pub fn share<C>(&self, new: T, make: impl Fn(&Arc<T>) -> Result<C>) -> Result<C> {
        let new = self.add(new);
        let live: Vec<_> = self.entries().iter().filter_map(|entry| entry.value.upgrade()).collect();
        let older = live.iter().take_while(|value| !Arc::ptr_eq(value, &new));
        let mut alike = older.filter(|value| (self.have_same_settings)(value, &new));
        let (value, copy) = match alike.find_map(|value| Some((value, make(value).ok()?))) {
            Some(accepted) => accepted,
            None => (&new, make(&new)?),
        };
        if let Some(entry) = self.entries().iter_mut().find(|entry| entry.value.as_ptr() == Arc::as_ptr(value)) {
            entry.kept = Some(value.clone());
        }
        Ok(copy)
    }
}
