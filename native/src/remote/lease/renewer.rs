//! The job that takes a lease, renews it and releases it.

use super::health::Health;
use super::protocol::{Grant, Offer, Terms};
use super::slots::LeasedSlots;
use crate::clock;
use crate::host::slot::Word;
use crate::process::minting;
use crate::remote::{Connection, Job, JobError, Trigger};
use snowmint_core::Result;
use snowmint_core::snowflake::issuing::Tick;
use std::sync::{Arc, atomic::Ordering::SeqCst};
use std::time::{Duration, Instant};

pub struct Renewer {
    terms: Terms,
    slots: Arc<LeasedSlots>,
    grant: Option<Grant>,
    due: Option<Instant>,
    health: Health,
}

impl Renewer {
    pub fn new(terms: Terms, slots: Arc<LeasedSlots>, health: Health) -> Self {
        Self { terms, slots, grant: None, due: None, health }
    }

    /// Renews the grant or takes one, if that is due or a caller needs it.
    fn keep(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError> {
        let (wanted, ceiling) = (self.slots.wanted.get(), self.slots.ceiling());
        let is_needed = trigger == Trigger::Caller && wanted > ceiling.0;
        if !is_needed && self.due.is_none_or(|due| Instant::now() < due) {
            return Ok(());
        }
        // If this run fails, another follows unasked only while the ceiling lasts.
        let has_time_left = self.terms.space.tick_at(clock::now()) < ceiling;
        self.due = has_time_left.then(|| Instant::now() + Duration::from_micros(self.terms.ttl.0 as u64 / 20));
        let wanted = Tick(wanted.saturating_sub(1));
        self.renew(connection, wanted)?;
        let grant = match self.grant.take() {
            Some(renewed) => renewed,
            // A lost worker is replaced ahead of need while its ceiling lasts, and after that only on demand.
            None if !is_needed && !has_time_left => return Ok(()),
            None => self.acquire(connection).inspect(|grant| self.slots.begin_grant(&self.terms, grant))?,
        };
        let is_short = is_needed && grant.ceiling <= wanted.max(grant.floor);
        let is_late = grant.ceiling <= self.terms.space.tick_at(clock::now());
        let worker = grant.worker;
        self.publish(grant);
        let cause = match (is_short, is_late) {
            (true, _) => "the next ID's time is further ahead of the store's clock than a lease reaches",
            (_, true) => "the store answers so slowly that a lease has run out when it arrives: raise `ttl_ms`",
            _ => {
                self.health.held(worker);
                return Ok(());
            }
        };
        Err(JobError::Retry(cause.into()))
    }

    fn release(&mut self, connection: &mut Connection) {
        self.slots.end_grant();
        self.slots.wanted.store(0, SeqCst);
        self.due = None;
        self.health.released();
        if let Some(grant) = self.grant.take() {
            let unused = self.slots.first_unused_tick(&self.terms.space);
            // If this fails, the lease runs out by itself.
            _ = connection.run(|store| self.terms.release(store, &grant, unused));
        }
    }

    fn acquire(&mut self, connection: &mut Connection) -> Result<Grant, JobError> {
        let host = gethostname::gethostname();
        let host: String = host.to_string_lossy().chars().filter(char::is_ascii_graphic).take(64).collect();
        let (holder, random) = (format!("{host}/{}/{:016x}", std::process::id(), random()?), random()?);
        match connection.run(|store| self.terms.acquire(store, clock::now(), &holder, random))? {
            Offer::Granted(grant) => Ok(grant),
            Offer::Paused(pause) => Err(JobError::Retry(self.health.paused(pause))),
        }
    }

    /// Renews the grant, if there is one. A failure leaves it in place; it goes only if the store says that it is lost.
    fn renew(&mut self, connection: &mut Connection, wanted: Tick) -> Result<(), JobError> {
        let Self { terms, slots, grant: Some(grant), health, .. } = self else { return Ok(()) };
        let is_kept = connection.run(|store| {
            let start = Instant::now();
            // A quick failure is not reported, since `run` tries again on a new connection. A slow one is reported now,
            // since a silent store would make that second try just as slow.
            terms.renew(store, grant, clock::now(), wanted, random()?).inspect_err(|failure| {
                if start.elapsed() >= Duration::from_millis(500) {
                    health.failed(failure, left_ms(slots, terms));
                }
            })
        })?;
        if !is_kept {
            self.grant = None;
            self.health.lost("the store no longer has it, so another worker is being taken");
        }
        Ok(())
    }

    fn publish(&mut self, grant: Grant) {
        self.slots.set_ceiling(grant.ceiling);
        let left = self.terms.space.start_of(grant.ceiling).since(clock::now()).min(self.terms.ttl);
        self.due = Some(Instant::now() + Duration::from_micros(left.0.max(30_000) as u64 / 3));
        if let Some(pause) = grant.pause {
            self.health.paused(pause);
        }
        self.grant = Some(grant);
    }
}

fn left_ms(slots: &LeasedSlots, terms: &Terms) -> i64 {
    terms.space.start_of(slots.ceiling()).since(clock::now()).as_ms()
}

/// Straight from the system, so that two copies of this process never draw the same.
fn random() -> Result<u64, JobError> {
    let mut bytes = [0; 8];
    minting::fill(&mut bytes).map_err(JobError::Refused)?;
    Ok(u64::from_ne_bytes(bytes))
}

impl Job for Renewer {
    fn run(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError> {
        if trigger == Trigger::Closing {
            self.release(connection);
            return Ok(());
        }
        self.keep(connection, trigger)
            .inspect_err(|failure| self.health.failed(failure, left_ms(&self.slots, &self.terms)))
    }

    fn due(&self) -> Option<Instant> {
        self.due
    }
}
