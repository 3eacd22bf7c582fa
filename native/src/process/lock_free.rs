//! Values that threads share without a lock, since a fork could copy a lock while it is held. The price is that an old
//! value is never freed, so these are for things that a process has few of.

use once_cell::race::OnceBox;
use std::sync::atomic::{AtomicPtr, Ordering::*};
use std::{mem::ManuallyDrop, ptr};

/// A value that can be replaced while other threads are still using the old one. Dropping it frees only the last value.
pub struct Latest<T: Send + Sync>(AtomicPtr<T>);

impl<T: Send + Sync> Latest<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        // SAFETY: the pointer is null, or from a box that `replace` gave up and that only `drop` frees.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// Puts `new` in place of `old`, unless the cell holds some other value. Gives the one now in place.
    pub fn replace(&self, old: Option<&T>, new: T) -> &T {
        let mut boxed = ManuallyDrop::new(Box::new(new));
        let (old, new) = (old.map_or(ptr::null(), ptr::from_ref).cast_mut(), &raw mut **boxed);
        if self.0.fetch_update(AcqRel, Acquire, |held| (held.is_null() || held == old).then_some(new)).is_err() {
            drop(ManuallyDrop::into_inner(boxed));
        }
        self.get().expect("a cell that has had a value is never emptied")
    }
}

impl<T: Send + Sync> Drop for Latest<T> {
    fn drop(&mut self) {
        let last = *self.0.get_mut();
        if !last.is_null() {
            // SAFETY: it is from a box that `replace` gave up, and every reference to it borrowed this cell.
            drop(unsafe { Box::from_raw(last) });
        }
    }
}

/// A list that only grows.
pub struct Registry<T>(OnceBox<(T, Registry<T>)>);

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.0.get(), |(_, rest)| rest.0.get()).map(|(entry, _)| entry)
    }

    /// The first entry that is `wanted`. Racing callers get the same one.
    pub fn find_or_add(&self, wanted: impl Fn(&T) -> bool, new: impl Fn() -> T) -> &T {
        let mut rest = self;
        loop {
            let (entry, next) = rest.0.get_or_init(|| Box::new((new(), Self::new())));
            if wanted(entry) {
                return entry;
            }
            rest = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_replaced_only_by_one_who_knows_it_and_an_empty_cell_by_anyone() {
        let latest = Latest::new();
        let first = latest.replace(Some(&0), 1);
        assert_eq!([*first, *latest.replace(None, 2), *latest.replace(Some(first), 3)], [1, 1, 3]);
    }
}
