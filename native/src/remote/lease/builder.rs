//! A lease's options, and their checks.

use super::{Lease, Shared};
use crate::{process::fork::PerProcess, remote::StoreSettings};
use once_cell::race::OnceBox;
use snowmint_core::{Code, Micros, Quoted, Result, error, option::within_ms, text::trim};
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
    namespace: String,
    range: Option<RangeInclusive<u64>>,
    ttl: Option<Duration>,
    timeout: Option<Duration>,
}

impl LeaseBuilder {
    pub(super) fn new(url: &str) -> Self {
        Self { url: url.into(), namespace: "default".into(), range: None, ttl: None, timeout: None }
    }

    /// IDs are unique among the leases of one namespace. The default is `default`.
    pub fn namespace(self, name: &str) -> Self {
        Self { namespace: name.into(), ..self }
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
        let namespace = checked_namespace(&namespace)?.into();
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
