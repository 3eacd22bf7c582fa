//! The servers as clients reach them, and what goes wrong with them.

use super::memory::{Memory, lost};
use super::{Flaw, Setting, World};
use crate::remote::lease::view::OVERLAP;
use snowmint_stores::{Advance, Incarnation, Result, SegmentRow, Snapshot, Store};

/// How the client whose turn it is reaches the store.
#[derive(Clone, Copy, Default)]
pub struct Route {
    pub reaches_former: bool,
    pub is_fenced: bool,
}

impl World {
    /// What may happen to the store between two turns.
    pub(super) fn disturb_store(&mut self) {
        self.former.take_if(|(_, until_ms)| *until_ms <= self.now_ms);
        match self.rng.usize(0..self.calm) {
            0 if self.setting == Setting::OnePrimary => self.primary.records.clear(),
            1 | 2 if self.former.is_none() => self.fail_over(),
            3 if self.former.is_none() => self.begin_incarnation(vec![self.primary.incarnation.safe_successor.clone()]),
            4..24 => self.replica = self.primary.clone(),
            _ => {}
        }
    }

    /// Promotes the replica, which lacks the last writes.
    fn fail_over(&mut self) {
        let former = std::mem::replace(&mut self.primary, self.replica.clone());
        self.begin_incarnation(Vec::new());
        if self.setting != Setting::OnePrimary {
            self.former = Some((former, self.now_ms + self.rng.i64(0..=OVERLAP.as_ms())));
        }
        self.tally.failovers += 1;
    }

    pub(super) fn begin_incarnation(&mut self, origins: Vec<String>) {
        let name = if self.flaw == Some(Flaw::HiddenFailovers) { 0 } else { self.rng.u64(..) }.to_string();
        let may_overlap = self.setting != Setting::OnePrimary && self.flaw != Some(Flaw::HiddenOverlap);
        let (safe_successor, is_fenced) = (format!("after-{name}"), self.setting == Setting::Fenced);
        self.primary.incarnation =
            Incarnation { name, origins, safe_successor, may_overlap, is_fenced, unsynced: None };
    }

    /// What may happen on the way to the store or back. Other clients may run first, which is how one pauses mid-step.
    fn travel(&mut self) -> Result<()> {
        if self.depth < 2 && self.rng.usize(0..40) == 0 {
            let longest = if self.rng.usize(0..self.clients.len() * 4) == 0 { 40 * self.clients.len() } else { 8 };
            let (steps, route) = (self.rng.usize(..longest), self.route);
            self.depth += 1;
            self.run(steps);
            (self.depth, self.route) = (self.depth - 1, route);
        }
        if self.rng.u8(0..40) == 0 { lost() } else { Ok(()) }
    }

    /// As behind a proxy, each call may reach another server than the last did.
    fn call<T>(&mut self, is_write: bool, call: impl FnOnce(&mut Memory) -> Result<T>) -> Result<T> {
        self.travel()?;
        let former = self.former.as_mut().filter(|(_, until_ms)| self.route.reaches_former && self.now_ms < *until_ms);
        let is_fenced_off = former.is_some() && is_write && self.route.is_fenced;
        let server = former.map_or(&mut self.primary, |(former, _)| former);
        server.now_ms = self.now_ms;
        let (answer, incarnation) = (call(server), server.incarnation.clone());
        self.highest_max_id = self.highest_max_id.max(server.row.map_or(0, |row| row.max_id));
        self.travel()?;
        self.safe_max_id.set(self.former.is_none().then_some(self.highest_max_id + 1));
        self.answered = Incarnation { is_fenced: self.route.is_fenced, ..incarnation };
        if is_fenced_off { lost() } else { answer }
    }
}

impl Store for World {
    fn incarnation(&mut self) -> Result<Incarnation> {
        Ok(self.answered.clone())
    }

    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        self.call(false, |server| server.read(namespace, keys))
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.call(true, |server| server.swap(namespace, key, old, new))
    }

    fn read_segment(&mut self, tag: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        self.call(false, |server| server.read_segment(tag))
    }

    fn swap_segment_record(&mut self, tag: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.call(true, |server| server.swap_segment_record(tag, old, new))
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        let outcome = self.call(true, |server| server.advance_segment(tag, old, new))?;
        // MySQL needs another trip for the incarnation.
        if self.rng.bool() {
            self.call(false, |_| Ok(()))?;
        }
        Ok(outcome)
    }

    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool> {
        self.call(true, |server| server.create_segment(tag, row))
    }
}
