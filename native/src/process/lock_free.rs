//! Process-wide values that are shared without locks, which a fork could copy while they are held. The price is that
//! the values are never freed, so these are for things that a process has few of.

use once_cell::race::OnceBox;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::*};

/// A value that can be replaced while other threads are still using the old one.
pub struct Latest<T>(AtomicPtr<T>);

impl<T: Send + Sync> Latest<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null, or from a box that `replace` leaked.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// Takes the value back. Callers must have kept no reference from `get` past their borrow of the cell.
    pub unsafe fn take(&mut self) -> Option<Box<T>> {
        let value = std::mem::take(self.0.get_mut());
        // SAFETY: it is a box that `replace` leaked, and by this function's contract nothing else points to it.
        (!value.is_null()).then(|| unsafe { Box::from_raw(value) })
    }

    /// Puts `new` in place of `old`, unless the cell holds some other value. Gives the one now in place.
    pub fn replace(&self, old: Option<&'static T>, new: T) -> &'static T {
        let old = old.map_or(ptr::null(), ptr::from_ref).cast_mut();
        let new = Box::into_raw(Box::new(new));
        match self.0.fetch_update(AcqRel, Acquire, |current| (current.is_null() || current == old).then_some(new)) {
            // SAFETY: it is a box, and the cell now keeps it for ever.
            Ok(_) => unsafe { &*new },
            Err(winner) => {
                // SAFETY: `new` was never stored, so no other thread has seen it.
                drop(unsafe { Box::from_raw(new) });
                // SAFETY: a null would have been replaced, so this is a box that an earlier call leaked.
                unsafe { &*winner }
            }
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
