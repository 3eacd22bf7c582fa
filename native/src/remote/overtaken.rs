//! A store for tests, in which something happens between a client's read and its write.

use super::simulation::memory::Memory;
use snowmint_stores::{Advance, Incarnation, Result, SegmentRow, Snapshot, Store};

pub struct Overtaken<'a, F> {
    store: &'a mut Memory,
    event: Option<F>,
}

impl<'a, F: FnOnce(&mut Memory)> Overtaken<'a, F> {
    /// `event` happens just before the first write.
    pub fn by(store: &'a mut Memory, event: F) -> Self {
        Self { store, event: Some(event) }
    }

    fn for_writing(&mut self) -> &mut Memory {
        if let Some(event) = self.event.take() {
            event(self.store);
        }
        self.store
    }
}

impl<F: FnOnce(&mut Memory)> Store for Overtaken<'_, F> {
    fn incarnation(&mut self) -> Result<Incarnation> {
        self.store.incarnation()
    }

    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        self.store.read(namespace, keys)
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.for_writing().swap(namespace, key, old, new)
    }

    fn read_segment(&mut self, tag: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        self.store.read_segment(tag)
    }

    fn swap_segment_record(&mut self, tag: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.for_writing().swap_segment_record(tag, old, new)
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        self.for_writing().advance_segment(tag, old, new)
    }

    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool> {
        self.for_writing().create_segment(tag, row)
    }
}
