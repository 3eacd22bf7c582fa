//! Worker values that are leased from a store, for hosts that share no folder.

mod namespace;
mod protocol;
mod records;
mod renewer;
#[cfg(test)]
mod simulation;
mod slots;

pub use namespace::Listing;
pub use records::WorkerRecord;

use crate::deadline::Deadline;
use crate::host::slot::{Claim, Word};
use crate::host::table::Table;
use crate::process::fork::PerProcess;
use crate::remote::{StoreSettings, StoreWorker};
use once_cell::race::OnceBox;
use protocol::{MIN_SPAN, Terms};
use renewer::Renewer;
use slots::LeasedSlots;
use snowmint_core::issuing::{Rule, Space, Tick};
use snowmint_core::{Code, Field, Input, Micros, Named, Quoted, Result, error};
use std::{fmt, ops::RangeInclusive, sync::Arc, time::Duration};

/// One worker value at a time, taken at first use. Generators that share a `Lease` share its worker and its slots.
pub struct Lease {
    settings: StoreSettings,
    namespace: String,
    range: Option<RangeInclusive<u64>>,
    ttl: Option<Micros>,
    /// Fixed by the first generator.
    terms: OnceBox<Terms>,
    running: PerProcess<(Arc<LeasedSlots>, StoreWorker)>,
}

impl Lease {
    /// Checks the URL and the options: `namespace`, `range`, `ttl_ms` and `timeout_ms`. It does no I/O.
    pub fn new(url: &Input, options: &[Named]) -> Result<Self> {
        let (settings, namespace) = (StoreSettings::new(url, Code::LeaseUnavailable)?, "default".into());
        let mut lease =
            Self { settings, namespace, range: None, ttl: None, terms: OnceBox::new(), running: PerProcess::new() };
        for (name, value) in options {
            match name.as_str() {
                "namespace" | "range" | "ttl_ms" | "timeout_ms" if *value == Input::Nothing => {}
                "namespace" => lease.namespace = namespace_from(value)?,
                "range" => lease.range = Some(range_from(value)?),
                "ttl_ms" => lease.ttl = Some(Micros::from_ms(value.within(name, 100..=3_600_000)?)),
                "timeout_ms" => lease.settings.set_timeout(value)?,
                _ => {
                    let known = "`namespace`, `range`, `ttl_ms` and `timeout_ms`";
                    return Err(error!(
                        InvalidOption,
                        "{} is not an option of a lease; those are {known}",
                        Quoted(name)
                    ));
                }
            }
        }
        Ok(lease)
    }

    /// Ties the lease to one field of one ID space.
    pub(crate) fn bind(&self, space: &Space, field: &Field) -> Result<()> {
        let max = field.max().min(i64::MAX as u64 >> field.shift);
        let range = self.range.clone().unwrap_or(0..=max);
        if *range.end() > max {
            return Err(error!(InvalidOption, "`range` ends at {}, but {} ends at {max}", range.end(), field.name));
        }
        if space.tick > Micros::from_ms(5_000) {
            return Err(error!(
                InvalidLayout,
                "a lease needs a tick of 5s at most, and this layout's is {}", space.tick
            ));
        }
        let (namespace, ttl) = (self.namespace.clone(), self.ttl.unwrap_or(MIN_SPAN));
        let terms = Terms { namespace, range, ttl, space: *space, field: (field.shift, field.bits) };
        match *self.terms.get_or_init(|| Box::new(terms.clone())) == terms {
            true => Ok(()),
            false => Err(error!(
                InvalidField,
                "this lease already serves another layout or field: make one for {}", field.name
            )),
        }
    }

    #[inline(always)]
    pub(crate) fn claim(&self, rule: &Rule, bits: u64, want: usize) -> Result<Claim> {
        match self.running.get() {
            Some((slots, _)) => slots.claim(rule, bits, want),
            None => rule.check_years(crate::clock::now()).map(|()| Claim::AtCeiling(Tick(0))),
        }
    }

    /// Asks for a ceiling above `tick`, and gives the time to pause.
    pub(crate) fn request(&self, tick: Tick, deadline: &mut Deadline) -> Result<Duration> {
        let terms = self.terms.get().expect("an issuer binds its lease when it is made");
        let (slots, store_worker) = self.running.get_or_try_make(|| {
            let slots = Arc::new(LeasedSlots::new(Table::private(crate::clock::now())?));
            Ok((slots.clone(), StoreWorker::new(&self.settings, Renewer::new(terms.clone(), slots))))
        })?;
        slots.wanted.raise(tick.0 + 1);
        store_worker.request(deadline)
    }

    /// Gives the worker back, if this process has one. Later use takes a worker again.
    pub fn close(&self) {
        self.running.get().inspect(|(_, store_worker)| store_worker.close());
    }
}

/// Writes the URL, without its password, and the namespace.
impl fmt::Display for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lease(\"{}\", namespace=\"{}\")", self.settings.address, self.namespace)
    }
}

fn namespace_from(value: &Input) -> Result<String> {
    let is_plain = |name: &&str| {
        name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
    };
    value.text().filter(is_plain).map(Into::into).ok_or_else(|| {
        error!(InvalidOption, "`namespace` is {value}, but must be 1 to 64 ASCII letters, digits, _, -, . or :")
    })
}

fn range_from(value: &Input) -> Result<RangeInclusive<u64>> {
    let ends = if let Input::Pair(ends) = value { ends[0].whole().zip(ends[1].whole()) } else { None };
    ends.filter(|(low, high)| low <= high).map(|(low, high)| low..=high).ok_or_else(|| {
        error!(InvalidOption, "`range` is {value}, but must be the lowest and the highest worker, such as (32, 1023)")
    })
}
