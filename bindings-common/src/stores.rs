//! Leases, segments and ordinals.

use crate::{Input, MAX_LENGTH, Named};
use snowmint::internal::{STRIDES, TIMEOUT_MS, TTL_MS};
use snowmint::{Lease, Period, Segments};
use snowmint_core::{Error, Quoted, Result, error};
use std::{ops::RangeInclusive, time::Duration};

/// Checks the URL and the options. An empty value stands for the default.
pub fn lease(url: &Input, options: &[Named]) -> Result<Lease> {
    let mut lease = Lease::builder(store_url(url)?);
    for (name, value) in options {
        lease = match name.as_str() {
            "namespace" | "range" | "ttl_ms" | "timeout_ms" if *value == Input::Nothing => lease,
            "namespace" => lease.namespace(text("`namespace`", value)?),
            "range" => lease.range(range(value)?),
            "ttl_ms" => lease.ttl(Duration::from_millis(value.within(name, TTL_MS)?)),
            "timeout_ms" => lease.timeout(Duration::from_millis(value.within(name, TIMEOUT_MS)?)),
            _ => return Err(unknown(name, "a lease", "`namespace`, `range`, `ttl_ms` and `timeout_ms`")),
        };
    }
    lease.build()
}

/// Checks the URL, the tag and the options. An empty value stands for the default.
pub fn segments(url: &Input, tag: &Input, options: &[Named]) -> Result<Segments> {
    let mut segments = Segments::builder(store_url(url)?, text("the tag", tag)?);
    let given = |wanted| options.iter().find(|(name, value)| name == wanted && *value != Input::Nothing);
    let stride = given("stride").and_then(|(_, value)| value.whole());
    let period = given("period").map(|(name, value)| value.choice(name, &Period::CHOICES)).transpose()?;
    for (name, value) in options {
        segments = match name.as_str() {
            "offset" | "stride" | "period" | "digits" | "zone" | "timeout_ms" if *value == Input::Nothing => segments,
            "offset" => segments.offset(
                value.within(name, 0..=stride.filter(|stride| STRIDES.contains(stride)).unwrap_or(*STRIDES.end()))?,
            ),
            "stride" => segments.stride(value.within(name, STRIDES)?),
            "period" => segments.period(value.choice(name, &Period::CHOICES)?),
            "digits" => segments.digits(value.within(name, period.unwrap_or(Period::Day).digits())?),
            "zone" => segments.zone(text("`zone`", value)?),
            "timeout_ms" => segments.timeout(Duration::from_millis(value.within(name, TIMEOUT_MS)?)),
            _ => {
                return Err(unknown(
                    name,
                    "segments",
                    "`offset`, `stride`, `period`, `digits`, `zone` and `timeout_ms`",
                ));
            }
        };
    }
    segments.build()
}

/// `host_ordinal`.
pub fn host_ordinal(name: &Input) -> Result<u64> {
    match name {
        Input::Nothing => snowmint::host_ordinal(None),
        Input::Text(name) => snowmint::host_ordinal(Some(name)),
        other => Err(error!(InvalidField, "{other} is not a StatefulSet pod's name: pass text, such as \"web-3\"")),
    }
}

/// Whatever stands in the URL's place may hold a password, so it isn't shown.
fn store_url<'a>(url: &'a Input) -> Result<&'a str> {
    url.text().ok_or_else(|| {
        error!(InvalidOption, "the store's URL must be text of at most {MAX_LENGTH} bytes, like redis://host")
    })
}

fn text<'a>(what: &str, value: &'a Input) -> Result<&'a str> {
    value.text().ok_or_else(|| error!(InvalidOption, "{what} is {value}, but must be text"))
}

fn range(value: &Input) -> Result<RangeInclusive<u64>> {
    let ends = if let Input::Pair(ends) = value { ends[0].whole().zip(ends[1].whole()) } else { None };
    ends.map(|(low, high)| low..=high).ok_or_else(|| {
        error!(InvalidOption, "`range` is {value}, but must be the lowest and the highest worker, such as (32, 1023)")
    })
}

fn unknown(name: &str, owner: &str, known: &str) -> Error {
    error!(InvalidOption, "{} is not an option of {owner}; those are {known}", Quoted(name))
}
