//! One process's use of a lease: the grant that callers issue under, and the thread's work of keeping it.

use super::protocol::{Grant, Offer, Terms};
use crate::desk::{Errand, Link, Occasion, Setback};
use crate::slot::{Claim, Word};
use crate::{clock, minter, table::Table};
use snowmint_core::issuing::{Rule, Slot, Tick};
use snowmint_core::{Micros, Result};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::*, fence};
use std::time::{Duration, Instant};

/// What callers and the thread share. The slots outlast a grant, so IDs go on rising when the worker changes.
pub struct Tenancy {
    table: Table,
    /// Rises when a grant ends, and again when the next begins.
    era: AtomicU64,
    /// The worker, at its place in the ID.
    worker_bits: AtomicU64,
    floor_word: AtomicU64,
    /// The ceiling that callers are waiting for.
    pub wanted: AtomicU64,
    /// Set to ask for a release, and cleared when that has been tried.
    pub releasing: AtomicBool,
}

impl Tenancy {
    pub fn new(table: Table) -> Self {
        let (era, worker_bits, floor_word, wanted, releasing) = Default::default();
        Self { table, era, worker_bits, floor_word, wanted, releasing }
    }

    pub fn ceiling(&self) -> Tick {
        Tick(self.table.contents().ceiling.get())
    }

    #[inline(always)]
    pub fn claim(&self, rule: &Rule, bits: u64, want: usize) -> Result<Claim> {
        let contents = self.table.contents();
        let slot = &contents.slots[rule.space().slot_index(bits)];
        loop {
            let (era, worker_bits, floor) = (self.era.get(), self.worker_bits.get(), self.floor_word.get());
            let above_floor = |slot: Slot| Slot { word: slot.word.max(floor), ..slot };
            let claim = slot.claim(rule, (above_floor, &contents.ceiling), clock::now, bits | worker_bits, want)?;
            // IDs taken while the grant ended are dropped: `seal` may have missed them, or the ceiling been the next one's.
            if self.era.load(SeqCst) == era {
                return Ok(claim);
            }
        }
    }

    /// Ends the grant. Every ID that any caller ever gets under it is in the slots when this returns.
    fn seal(&self) {
        self.table.contents().ceiling.store(0, SeqCst);
        self.era.fetch_add(1, SeqCst);
        fence(SeqCst);
    }

    fn begin(&self, terms: &Terms, grant: &Grant) {
        self.seal();
        self.worker_bits.store(grant.worker << terms.field.0, SeqCst);
        self.floor_word.store(terms.space.word_before(grant.floor), SeqCst);
        self.era.fetch_add(1, SeqCst);
    }
}

/// The thread's side.
pub struct Keeper {
    terms: Terms,
    tenancy: Arc<Tenancy>,
    grant: Option<Grant>,
    due: Option<Instant>,
    explained_wait: bool,
    just_released: bool,
}

impl Keeper {
    pub fn new(terms: Terms, tenancy: Arc<Tenancy>) -> Self {
        Self { terms, tenancy, grant: None, due: None, explained_wait: false, just_released: false }
    }

    fn release(&mut self, link: &mut Link) {
        self.tenancy.seal();
        self.tenancy.wanted.store(0, SeqCst);
        self.due = None;
        if let Some(grant) = self.grant.take() {
            let unused = self.tenancy.table.first_unused_tick(&self.terms.space);
            // If this fails, the lease runs out by itself.
            _ = link.run(|store| self.terms.release(store, &grant, unused));
        }
        self.tenancy.releasing.store(false, SeqCst);
    }

    fn acquire(&mut self, link: &mut Link) -> Result<Grant, Setback> {
        let (token, random) = minter().uuid4().map_err(Setback::Refused)?.as_u64_pair();
        let host = gethostname::gethostname();
        let host: String = host.to_string_lossy().chars().filter(char::is_ascii_graphic).take(64).collect();
        let holder = format!("{host}/{}/{:016x}", std::process::id(), token ^ random.rotate_left(32));
        match link.run(|store| self.terms.acquire(store, clock::now(), &holder, random))? {
            Offer::Granted(grant) => Ok(grant),
            Offer::Closed(rest) => Err(self.explain_wait(rest)),
        }
    }

    /// Ten silent seconds at first use would look like a hang.
    fn explain_wait(&mut self, rest: Micros) -> Setback {
        let reason = format!(
            "the namespace {} is new, or the store was wiped or restarted, so it grants nothing for {} ms more, until \
             any lease that it forgot has run out. A namespace that \"snowmint lease init\" made has no first wait",
            self.terms.namespace,
            rest.as_ms()
        );
        if !std::mem::replace(&mut self.explained_wait, true) {
            _ = std::io::stderr().write_all(format!("snowmint: {reason}\n").as_bytes());
        }
        Setback::NotYet(reason)
    }

    fn publish(&mut self, grant: Grant) {
        self.tenancy.table.contents().ceiling.store(grant.ceiling.0, SeqCst);
        let left = (self.terms.space.start_of(grant.ceiling) - clock::now()).min(self.terms.ttl);
        self.due = Some(Instant::now() + Duration::from_micros(left.0.max(30_000) as u64 / 3));
        (self.grant, self.explained_wait) = (Some(grant), false);
    }
}

impl Errand for Keeper {
    fn round(&mut self, link: &mut Link, occasion: Occasion) -> Result<(), Setback> {
        self.just_released = occasion == Occasion::Closing || self.tenancy.releasing.load(SeqCst);
        if self.just_released {
            self.release(link);
            return Ok(());
        }
        let (wanted, ceiling) = (self.tenancy.wanted.get(), self.tenancy.ceiling());
        let is_needed = occasion == Occasion::Awaited && wanted > ceiling.0;
        if !is_needed && self.due.is_none_or(|due| Instant::now() < due) {
            return Ok(());
        }
        // If this round fails, another follows unasked only while the ceiling lasts.
        let has_time_left = self.terms.space.tick_at(clock::now()) < ceiling;
        self.due = has_time_left.then(|| Instant::now() + Duration::from_micros(self.terms.ttl.0 as u64 / 20));
        let wanted = Tick(wanted.saturating_sub(1));
        let renew = |grant| link.run(|store| self.terms.renew(store, grant, clock::now(), wanted));
        self.grant = self.grant.as_ref().map(renew).transpose()?.flatten();
        let grant = match self.grant.take() {
            Some(renewed) => renewed,
            // A lost worker is replaced ahead of need while its ceiling lasts, and after that only on demand.
            None if !is_needed && !has_time_left => return Ok(()),
            None => self.acquire(link).inspect(|grant| self.tenancy.begin(&self.terms, grant))?,
        };
        let is_short = is_needed && grant.ceiling <= wanted.max(grant.floor);
        self.publish(grant);
        match is_short {
            true => Err(Setback::NotYet(
                "the next ID's time is further ahead of the store's clock than a lease reaches".into(),
            )),
            false => Ok(()),
        }
    }

    fn due(&self) -> Option<Instant> {
        self.due
    }

    /// JavaScript may keep a closed lease for long, and its connection must not last as long.
    fn is_finished(&self) -> bool {
        self.just_released
    }
}
