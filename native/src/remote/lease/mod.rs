//! Worker values that are leased from a store, for hosts that share no folder.

mod builder;
mod draw;
mod health;
pub(super) mod namespace;
pub(super) mod protocol;
mod records;
mod renewer;
mod slots;
pub(super) mod view;

pub use builder::{LeaseBuilder, TTL_MS};
pub use namespace::Listing;
pub use records::WorkerRecord;
pub use view::Pause;

use crate::deadline::Deadline;
use crate::host::slot::{Claim, Word};
use crate::host::table::Table;
use crate::process::{fork::PerProcess, lock_free::Registry};
use crate::remote::{JobError, StoreSettings, StoreWorker};
use crate::{Status, clock, events};
use health::Health;
use log::Level;
use once_cell::race::OnceBox;
use protocol::Terms;
use renewer::Renewer;
use slots::LeasedSlots;
use snowmint_core::snowflake::issuing::{Rule, Space, Tick};
use snowmint_core::{Field, Micros, Result, error};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, ops::RangeInclusive, sync::Arc, time::Duration};
use view::MIN_SPAN;

/// A field's value that is leased from a store at first use, and renewed in the background. Generators that share a
/// `Lease`, or clones of one, share its worker. Each kind of store needs its cargo feature.
///
/// The worker is given back when the process ends normally. On Windows, call `close` before that.
///
/// ```no_run
/// use snowmint::{IdGenerator, Lease};
///
/// let lease = Lease::builder("redis://redis.internal").namespace("shop").build()?;
/// let ids = IdGenerator::builder("standard").lease("worker", lease).build()?;
/// let id = ids.next_id()?;
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone)]
pub struct Lease(Arc<Shared>);

struct Shared {
    settings: StoreSettings,
    namespace: String,
    range: Option<RangeInclusive<u64>>,
    ttl: Option<Micros>,
    /// Fixed by the first generator.
    terms: OnceBox<Terms>,
    reported_refusal: AtomicBool,
    running: PerProcess<(Arc<LeasedSlots>, StoreWorker)>,
}

/// All that a lease was built from, with defaults filled in. It has no `Debug`, since the URL may hold a password.
#[derive(PartialEq)]
pub struct LeaseSettings<'a> {
    pub url: &'a str,
    pub namespace: &'a str,
    pub range: Option<(u64, u64)>,
    pub ttl_ms: i64,
    pub timeout_ms: u64,
}

impl Lease {
    /// Starts a lease from the store at a `redis://`, `redis+sentinel://`, `postgres://`, `mysql://`, `zk://` or
    /// `sqlite:///` URL, which may have the parameters `namespace`, `range` and `ttl_ms`.
    pub fn builder(url: &str) -> LeaseBuilder {
        LeaseBuilder::new(url)
    }

    /// The process's one lease for a URL that was given as this field's value. With a number in that place, a program may
    /// make a generator for each request, and that must not use up the workers.
    pub(crate) fn shared(url: &str, space: &Space, field: &Field) -> Result<Self> {
        static ALL: Registry<(String, Lease)> = Registry::new();
        let (key, lease) = (format!("{space} {} {} {url}", field.shift, field.bits), Self::builder(url).build()?);
        Ok(ALL.find_or_add(|(other, _)| *other == key, || (key.clone(), lease.clone())).1.clone())
    }

    /// What another process needs to build its like.
    #[doc(hidden)]
    pub fn settings(&self) -> LeaseSettings<'_> {
        LeaseSettings {
            url: &self.0.settings.url,
            namespace: &self.0.namespace,
            range: self.0.range.clone().map(RangeInclusive::into_inner),
            ttl_ms: self.0.ttl.unwrap_or(MIN_SPAN).as_ms(),
            timeout_ms: self.0.settings.timeout.as_millis() as u64,
        }
    }

    /// Ties the lease to one field of one ID space.
    pub(crate) fn bind(&self, space: &Space, field: &Field) -> Result<()> {
        let max = field.max().min(i64::MAX as u64 >> field.shift);
        let range = self.0.range.clone().unwrap_or(0..=max);
        if *range.end() > max {
            return Err(error!(InvalidOption, "`range` ends at {}, but {} ends at {max}", range.end(), field.name));
        }
        if space.tick > Micros::from_ms(5_000) {
            return Err(error!(
                InvalidLayout,
                "a lease needs a tick of 5s at most, and this layout's is {}", space.tick
            ));
        }
        let (namespace, ttl) = (self.0.namespace.clone(), self.0.ttl.unwrap_or(MIN_SPAN));
        let terms = Terms { namespace, range, ttl, space: *space, field: (field.shift, field.bits) };
        match *self.0.terms.get_or_init(|| Box::new(terms.clone())) == terms {
            true => Ok(()),
            false => Err(error!(
                InvalidField,
                "this lease already serves another layout or field: make one for {}", field.name
            )),
        }
    }

    #[inline(always)]
    pub(crate) fn claim(&self, rule: &Rule, bits: u64, want: usize) -> Result<Claim> {
        match self.0.running.get() {
            Some((slots, _)) => slots.claim(rule, bits, want),
            None => rule.check_years(clock::now()).map(|()| Claim::AtCeiling(Tick(0))),
        }
    }

    /// Asks for a ceiling above `tick`, and gives the time to pause.
    pub(crate) fn request(&self, tick: Tick, deadline: &mut Deadline) -> Result<Duration> {
        let terms = self.0.terms.get().expect("a generator binds its lease when it is built");
        let (slots, store_worker) = self.0.running.get_or_try_make(|| {
            let slots = Arc::new(LeasedSlots::new(Table::private(clock::now())?));
            let renewer = Renewer::new(terms.clone(), slots.clone(), Health::new(self));
            let store_worker = StoreWorker::new(&self.0.settings, renewer);
            let (watched, space) = (slots.clone(), terms.space);
            store_worker.release_at_exit(move || space.tick_at(clock::now()) < watched.ceiling());
            Ok((slots, store_worker))
        })?;
        slots.wanted.raise(tick.0 + 1);
        store_worker.request(deadline)
    }

    /// The status, and the worker's bits if one is held. Unless it was closed, a lease that has none starts taking one.
    pub(crate) fn status(&self, rule: &Rule, bits: u64) -> (Status, Option<u64>) {
        let (running, now) = (self.0.running.get(), clock::now());
        let (worker_bits, end) = running.map_or((0, now), |(slots, _)| slots.grant(rule.space()));
        let left = Duration::from_micros(end.since(now).0.max(0) as u64);
        let mut status = Status::remote(left, running.and_then(|(_, store_worker)| store_worker.last_error()));
        let worker_bits = status.ready.then_some(worker_bits);
        if let Some(fault) = running.map_or_else(|| rule.check_years(now).err(), |(slots, _)| slots.fault(rule, bits)) {
            (status.ready, status.last_error) = (false, Some(fault));
        } else if !status.ready && !running.is_some_and(|(_, store_worker)| store_worker.is_closed()) {
            let refusal = self.request(rule.space().tick_at(now), &mut Deadline::default()).err();
            let has_run_out = running.is_some_and(|(slots, _)| slots.ceiling() > Tick(0));
            let silence =
                || self.0.settings.error(&JobError::Retry("the lease ran out before the store answered".into()));
            status.last_error = refusal.or(status.last_error).or_else(|| has_run_out.then(silence));
            // A call would raise this error, but a probe may be all that ever asks.
            if let Some(error) = status.last_error.as_ref().filter(|_| !has_run_out)
                && !self.0.reported_refusal.swap(true, Relaxed)
            {
                events::report("lease_failing", Level::Warn, format!("no worker has been leased yet: {error}"));
            }
        }
        (status, worker_bits)
    }

    /// The bits of the lowest worker in its range.
    pub(crate) fn lowest_bits(&self) -> u64 {
        self.0.terms.get().map_or(0, |terms| terms.range.start() << terms.field.0)
    }

    /// Gives the worker back, if this process has one, and waits up to two seconds for the store. Later use takes a worker again.
    pub fn close(&self) {
        self.0.running.get().inspect(|(_, store_worker)| store_worker.close());
    }
}

/// Writes the URL, without its password, and the namespace.
impl fmt::Display for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lease(\"{}\", namespace=\"{}\")", self.0.settings.address, self.0.namespace)
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
