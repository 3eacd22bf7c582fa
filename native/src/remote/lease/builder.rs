//! A lease's options, and their checks.

use super::{Lease, Shared};
use crate::{process::fork::PerProcess, remote::StoreSettings};
use once_cell::race::OnceBox;
use snowmint_core::{Code, Micros, Quoted, Result, error, option::within_ms, text::digits, text::trim};
use snowmint_stores::Address;
use std::{fmt, ops::RangeInclusive, sync::Arc, time::Duration};

/// The milliseconds that a lease may last without its store.
pub const TTL_MS: RangeInclusive<u64> = 100..=3_600_000;

/// The options of a [`Lease`]. Nothing is checked until [`Self::build`].
///
/// ```
/// use std::time::Duration;
///
/// let lease = snowmint::Lease::builder("postgres://app:secret@db.internal/shop")
///     .range(32..=1023)
///     .ttl(Duration::from_secs(30))
///     .build()?;
/// assert!(!format!("{lease:?}").contains("secret"));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[must_use]
pub struct LeaseBuilder {
    url: String,
    namespace: Option<String>,
    range: Option<RangeInclusive<u64>>,
    ttl: Option<Duration>,
    timeout: Option<Duration>,
}

impl LeaseBuilder {
    pub(super) fn new(url: &str) -> Self {
        Self { url: url.into(), namespace: None, range: None, ttl: None, timeout: None }
    }

    /// IDs are unique among the leases of one namespace. The default is `default`.
    pub fn namespace(self, name: &str) -> Self {
        Self { namespace: Some(name.into()), ..self }
    }

    /// The workers that may be taken, which leaves the rest for fixed ones. The default is all of them.
    pub fn range(self, workers: RangeInclusive<u64>) -> Self {
        Self { range: Some(workers), ..self }
    }

    /// How far ahead each renewal reaches, and so the longest outage that goes unnoticed. The default is 10 seconds.
    #[doc(alias = "ttl_ms")]
    pub fn ttl(self, ttl: Duration) -> Self {
        Self { ttl: Some(ttl), ..self }
    }

    /// How long a call waits for a worker before it fails with `LeaseUnavailable`. The default is 15 seconds.
    #[doc(alias = "timeout_ms")]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Checks the URL and the options. It does not connect.
    pub fn build(self) -> Result<Lease> {
        let Self { url, namespace, range, ttl, timeout } = self;
        let settings = StoreSettings::new(&url, timeout, Code::LeaseUnavailable)?;
        let address = &settings.address;
        let namespace = option_or_parameter(namespace, address, "namespace=shop", |name| Some(name.into()))?;
        let range = option_or_parameter(range, address, "range=32-1023", |text| {
            let (low, high) = text.split_once('-')?;
            Some(digits(low)?..=digits(high)?)
        })?;
        let ttl = option_or_parameter(ttl, address, "ttl_ms=10000", |ms| digits(ms).map(Duration::from_millis))?;
        let namespace = checked_namespace(namespace.as_deref().unwrap_or("default"))?.into();
        if let Some(backwards) = range.as_ref().filter(|range| range.is_empty()) {
            let (low, high) = (backwards.start(), backwards.end());
            return Err(error!(
                InvalidOption,
                "`range` is from {low} to {high}, but must have the lowest worker first"
            ));
        }
        let ttl = ttl.map(|ttl| within_ms("ttl_ms", ttl, TTL_MS)).transpose()?.map(Micros::from_ms);
        Ok(Lease(Arc::new(Shared {
            settings,
            namespace,
            range,
            ttl,
            terms: OnceBox::new(),
            reported_refusal: false.into(),
            running: PerProcess::new(),
        })))
    }
}

/// An option that the URL may give instead, as the parameter in `example`. If both give it, they must agree.
fn option_or_parameter<T: PartialEq>(
    option: Option<T>,
    address: &Address,
    example: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let name = example.split('=').next().unwrap_or_default();
    let Some(text) = address.parameter(name) else { return Ok(option) };
    match parse(text) {
        None => Err(error!(InvalidOption, "{name} in the store's URL must be written as in {example}")),
        parameter if option.is_none() || option == parameter => Ok(parameter),
        _ => Err(error!(InvalidOption, "`{name}` differs from the {name} in the store's URL: keep one")),
    }
}

fn checked_namespace(name: &str) -> Result<&str> {
    let is_plain = |name: &&str| {
        name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
    };
    Some(trim(name)).filter(is_plain).ok_or_else(|| {
        error!(
            InvalidOption,
            "`namespace` is {}, but must be 1 to 64 ASCII letters, digits, _, -, . or :",
            Quoted(name)
        )
    })
}

/// Leaves out the URL, which may hold a password.
impl fmt::Debug for LeaseBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LeaseBuilder").field("namespace", &self.namespace).finish_non_exhaustive()
    }
}
