//! Leases, segments and ordinals: IDs across hosts.

use crate::convert::{Coded, input, inputs};
use crate::issuer::Issuer;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_bindings::stores;
use snowmint_js::named_options;

/// A field value that is leased from a store.
#[napi]
pub struct Lease {
    pub(crate) inner: snowmint::Lease,
}

#[napi]
impl Lease {
    /// Checks the URL and the options.
    #[napi(constructor, catch_unwind)]
    pub fn new(url: Unknown<'_>, options: Vec<Unknown<'_>>) -> Result<Self> {
        let options = named_options(&inputs(options)?).coded()?;
        Ok(Self { inner: stores::lease(&input(url)?, &options).coded()? })
    }

    /// Gives the worker back.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.inner.close();
    }

    /// The URL, without its password, and the namespace.
    #[napi(catch_unwind)]
    pub fn describe(&self) -> String {
        self.inner.to_string()
    }
}

/// Gives back the leases of every thread, since the process is about to end.
#[napi(catch_unwind)]
pub fn release_leases() {
    snowmint::internal::release_leases();
}

/// An issuer of one tag's integers.
#[napi(catch_unwind)]
pub fn segments(url: Unknown<'_>, tag: Unknown<'_>, options: Vec<Unknown<'_>>) -> Result<Issuer> {
    let options = named_options(&inputs(options)?).coded()?;
    Ok(stores::segments(&input(url)?, &input(tag)?, &options).coded()?.source().into())
}

/// The number that ends a StatefulSet pod's name.
#[napi(catch_unwind)]
pub fn host_ordinal(name: Unknown<'_>) -> Result<u32> {
    Ok(stores::host_ordinal(&input(name)?).coded()? as u32)
}
