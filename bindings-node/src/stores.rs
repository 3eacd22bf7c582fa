//! Leases, segments and ordinals: IDs across hosts.

use crate::convert::{Coded, input, inputs};
use crate::issuer::Issuer;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::Layout;
use snowmint_js::{named_options, options};
use snowmint_native as native;
use std::sync::Arc;

/// A field value that is leased from a store.
#[napi]
pub struct Lease {
    inner: Arc<native::Lease>,
}

#[napi]
impl Lease {
    /// Checks the URL and the options.
    #[napi(constructor, catch_unwind)]
    pub fn new(url: Unknown<'_>, options: Vec<Unknown<'_>>) -> Result<Self> {
        let options = named_options(&inputs(options)?).coded()?;
        Ok(Self { inner: Arc::new(native::Lease::new(&input(url)?, &options).coded()?) })
    }

    /// An issuer that fills in `field` from this lease.
    #[napi(catch_unwind)]
    pub fn issuer(&self, spec: String, given: Vec<Unknown<'_>>, field: String) -> Result<Issuer> {
        let (layout, options) = (Layout::parse(&spec).coded()?, options(&inputs(given)?).coded()?);
        Ok(native::Issuer::leased(&layout, &options, &field, self.inner.clone()).coded()?.into())
    }

    /// Gives the worker back.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.inner.close();
    }

    /// The URL, without its password, and the namespace.
    #[napi]
    pub fn describe(&self) -> String {
        self.inner.to_string()
    }
}

/// An issuer of one tag's integers.
#[napi(catch_unwind)]
pub fn segments(url: Unknown<'_>, tag: Unknown<'_>, options: Vec<Unknown<'_>>) -> Result<Issuer> {
    let options = named_options(&inputs(options)?).coded()?;
    Ok(native::Issuer::from(native::Segments::new(&input(url)?, &input(tag)?, &options).coded()?).into())
}

/// The number that ends a StatefulSet pod's name.
#[napi(catch_unwind)]
pub fn host_ordinal(name: Unknown<'_>) -> Result<u32> {
    Ok(native::host_ordinal(&input(name)?).coded()? as u32)
}
