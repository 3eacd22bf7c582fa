//! One process's use of a lease: the grant that callers issue under, and the thread's work of keeping it.

use super::protocol::{Grant, Offer, Terms};
use crate::desk::{Errand, Link, Occasion, Setback};
use crate::slot::{Claim, Word};
use crate::{clock, minting, table::Table, warnings::warn_once};
use snowmint_core::issuing::{Rule, Slot, Tick};
use snowmint_core::{Micros, Result};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::*, fence};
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
}

impl Tenancy {
    pub fn new(table: Table) -> Self {
        let (era, worker_bits, floor_word, wanted) = Default::default();
        Self { table, era, worker_bits, floor_word, wanted }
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
}

impl Keeper {
    pub fn new(terms: Terms, tenancy: Arc<Tenancy>) -> Self {
        Self { terms, tenancy, grant: None, due: None, explained_wait: false }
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
    }

    fn acquire(&mut self, link: &mut Link) -> Result<Grant, Setback> {
        let host = gethostname::gethostname();
        let host: String = host.to_string_lossy().chars().filter(char::is_ascii_graphic).take(64).collect();
        let (holder, random) = (format!("{host}/{}/{:016x}", std::process::id(), random()?), random()?);
        match link.run(|store| self.terms.acquire(store, clock::now(), &holder, random))? {
            Offer::Granted(grant) => Ok(grant),
            Offer::Closed(rest) => Err(self.explain_wait(rest)),
        }
    }

    /// Keeps the grant whatever happens, unless it is known to be lost.
    fn renew(&mut self, link: &mut Link, wanted: Tick) -> Result<(), Setback> {
        if let Some(grant) = &mut self.grant
            && !link.run(|store| self.terms.renew(store, grant, clock::now(), wanted, random()?))?
        {
            self.grant = None;
        }
        Ok(())
    }

    /// Ten silent seconds at first use would look like a hang.
    fn explain_wait(&mut self, rest: Micros) -> Setback {
        let (namespace, ms) = (&self.terms.namespace, rest.as_ms());
        let reason = match rest <= self.terms.span() {
            true => format!(
                "the namespace {namespace} is new, or the store was wiped or restarted, so it grants nothing for {ms} \
                 ms more, until any lease that it forgot has run out. A namespace that \"snowmint lease init\" made \
                 has no first wait"
            ),
            false => format!(
                "the store's clock has gone back, so the namespace {namespace} grants nothing for {ms} ms more. If \
                 that clock is right now, run \"snowmint lease init\" to shorten the wait"
            ),
        };
        if !std::mem::replace(&mut self.explained_wait, true) {
            _ = std::io::stderr().write_all(format!("snowmint: {reason}\n").as_bytes());
        }
        Setback::NotYet(reason)
    }

    fn publish(&mut self, grant: Grant) {
        if grant.misses_restarts {
            warn_once!(
                "this Redis user may not run INFO, though others in the namespace {} may. It can't see a restart or a \
                 failover, after which it could repeat IDs: allow it +info",
                self.terms.namespace
            );
        }
        self.tenancy.table.contents().ceiling.store(grant.ceiling.0, SeqCst);
        let left = (self.terms.space.start_of(grant.ceiling) - clock::now()).min(self.terms.ttl);
        self.due = Some(Instant::now() + Duration::from_micros(left.0.max(30_000) as u64 / 3));
        (self.grant, self.explained_wait) = (Some(grant), false);
    }
}

/// Straight from the system, so that two copies of this process never draw the same.
fn random() -> Result<u64, Setback> {
    let mut bytes = [0; 8];
    minting::fill(&mut bytes).map_err(Setback::Refused)?;
    Ok(u64::from_ne_bytes(bytes))
}

impl Errand for Keeper {
    fn round(&mut self, link: &mut Link, occasion: Occasion) -> Result<(), Setback> {
        if occasion == Occasion::Closing {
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
        self.renew(link, wanted)?;
        let grant = match self.grant.take() {
            Some(renewed) => renewed,
            // A lost worker is replaced ahead of need while its ceiling lasts, and after that only on demand.
            None if !is_needed && !has_time_left => return Ok(()),
            None => self.acquire(link).inspect(|grant| self.tenancy.begin(&self.terms, grant))?,
        };
        let is_short = is_needed && grant.ceiling <= wanted.max(grant.floor);
        let is_late = grant.ceiling <= self.terms.space.tick_at(clock::now());
        self.publish(grant);
        let cause = match (is_short, is_late) {
            (true, _) => "the next ID's time is further ahead of the store's clock than a lease reaches",
            (_, true) => "the store answers so slowly that a lease has run out when it arrives: raise `ttl_ms`",
            _ => return Ok(()),
        };
        Err(Setback::NotYet(cause.into()))
    }

    fn due(&self) -> Option<Instant> {
        self.due
    }
}
