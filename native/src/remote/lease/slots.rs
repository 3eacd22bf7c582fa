//! The slots that one process issues from under a lease, and the grant that is in force.
//!
//! The grant is guarded by a seqlock. The renewing thread raises a version number before and after it changes the
//! grant. A caller reads the version, takes IDs, and reads the version again; if it has moved, those IDs are dropped
//! and the caller starts over. So callers take no lock, and never mix one grant's worker with another's ticks. While a
//! change is under way the ceiling is 0, which stops any caller that began after it did.

use super::protocol::{Grant, Terms};
use crate::clock;
use crate::host::slot::{Claim, SharedSlot, Word};
use crate::host::table::Table;
use snowmint_core::snowflake::issuing::{Rule, Slot, Space, Tick};
use snowmint_core::{Error, Result, Time};
use std::sync::atomic::AtomicU64;

/// What callers and the renewing thread share. The slots outlast a grant, so IDs go on rising when the worker changes.
pub struct LeasedSlots {
    table: Table,
    grant: GrantSeqlock,
    /// The ceiling that callers are waiting for.
    pub wanted: AtomicU64,
}

impl LeasedSlots {
    pub fn new(table: Table) -> Self {
        Self { table, grant: GrantSeqlock::default(), wanted: AtomicU64::new(0) }
    }

    #[inline(always)]
    pub fn claim(&self, rule: &Rule, bits: u64, want: usize) -> Result<Claim> {
        let contents = self.table.contents();
        let slot = &contents.slots[rule.space().slot_index(bits)];
        self.grant.claim(rule, (slot, &contents.ceiling), clock::now, bits, want)
    }

    pub fn ceiling(&self) -> Tick {
        Tick(self.table.contents().ceiling.get())
    }

    /// The worker's bits, and when the grant runs out.
    pub fn grant(&self, space: &Space) -> (u64, Time) {
        (self.grant.worker_bits.get(), space.start_of(self.ceiling()))
    }

    /// Why a claim would fail now, if it would.
    pub fn fault(&self, rule: &Rule, bits: u64) -> Option<Error> {
        self.table.fault(rule, bits)
    }

    pub fn set_ceiling(&self, ceiling: Tick) {
        self.table.contents().ceiling.set(ceiling.0);
    }

    /// Changes the worker. Nothing is issued until a ceiling is set.
    pub fn begin_grant(&self, terms: &Terms, grant: &Grant) {
        self.end_grant();
        // In a tick that the last worker has used, a lower one would make IDs fall.
        let floor = grant.floor.max(self.first_unused_tick(&terms.space));
        let (worker_bits, floor_word) = (grant.worker << terms.field.0, terms.space.word_before(floor));
        self.grant.begin(&self.table.contents().ceiling, worker_bits, floor_word);
    }

    /// Once this returns, [`LeasedSlots::first_unused_tick`] covers every ID that any caller ever gets under the grant.
    pub fn end_grant(&self) {
        self.grant.end(&self.table.contents().ceiling);
    }

    pub fn first_unused_tick(&self, space: &Space) -> Tick {
        self.table.first_unused_tick(space)
    }
}

/// Only one thread ever changes it.
#[derive(Default)]
struct GrantSeqlock<W = AtomicU64> {
    version: W,
    /// The worker, at its place in the ID.
    worker_bits: W,
    /// The slot word which says that every tick before the grant's first is used up.
    floor_word: W,
}

impl<W: Word> GrantSeqlock<W> {
    #[inline(always)]
    fn claim(
        &self,
        rule: &Rule,
        (slot, ceiling): (&SharedSlot<W>, &W),
        clock: impl Fn() -> Time + Copy,
        bits: u64,
        want: usize,
    ) -> Result<Claim> {
        loop {
            let (version, worker_bits, floor) = (self.version.get(), self.worker_bits.get(), self.floor_word.get());
            let above_floor = |slot: Slot| Slot { word: slot.word.max(floor), ..slot };
            let claim = slot.claim(rule, (above_floor, ceiling), clock, bits | worker_bits, want)?;
            // Otherwise a release may not have counted these IDs, or the ceiling may have been the next grant's.
            if self.version.get_after_swap() == version {
                return Ok(claim);
            }
        }
    }

    fn end(&self, ceiling: &W) {
        ceiling.set(0);
        self.version.set(self.version.get() + 1);
    }

    fn begin(&self, ceiling: &W, worker_bits: u64, floor_word: u64) {
        self.end(ceiling);
        self.worker_bits.set(worker_bits);
        self.floor_word.set(floor_word);
        self.version.set(self.version.get() + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use loom::sync::{Arc, atomic::AtomicU64};
    use snowmint_core::{Layout, snowflake::issuing::Policy};

    type Shared = (GrantSeqlock<AtomicU64>, SharedSlot<AtomicU64>, AtomicU64);

    /// In every interleaving, a caller at tick 100 asks for an ID while `change` acts on worker 1's grant of the ticks
    /// below 101. `check` gets the ID's tick and worker, and what `change` returned.
    fn race(change: fn(&Shared) -> u64, check: fn(Option<(u64, u64)>, u64)) {
        let layout = Layout::parse("time:40,worker:2,sequence:1;tick=1ms;epoch=0ms").unwrap();
        let rule = Rule::new(&layout, Policy { borrow: snowmint_core::Micros::from_ms(500), ..Policy::default() });
        let rule = rule.unwrap();
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(move || {
            let shared: Arc<Shared> = Arc::default();
            shared.0.begin(&shared.2, 1 << 1, 0);
            shared.2.set(101);
            let other = shared.clone();
            let renewer = loom::thread::spawn(move || change(&other));
            let claim = shared.0.claim(&rule, (&shared.1, &shared.2), || Time::from_unix_us(100_000), 0, 1).unwrap();
            let issued = if let Claim::Issued(run) = claim { Some((run.tick.0, run.first >> 1 & 3)) } else { None };
            check(issued, renewer.join().unwrap());
        });
    }

    #[test]
    fn an_id_never_has_the_worker_of_one_grant_and_a_tick_of_another() {
        let to_worker_2_from_tick_200 = |(grant, _, ceiling): &Shared| {
            grant.begin(ceiling, 2 << 1, 200 << 1);
            ceiling.set(300);
            0
        };
        race(to_worker_2_from_tick_200, |issued, _| assert!(matches!(issued, None | Some((100, 1) | (200, 2)))));
    }

    #[test]
    fn a_release_counts_every_id_that_a_caller_keeps() {
        let release = |(grant, slot, ceiling): &Shared| {
            grant.end(ceiling);
            slot.word.get()
        };
        race(release, |issued, word_at_release| assert!(issued.is_none() || word_at_release != 0));
    }
}
