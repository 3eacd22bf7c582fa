//! `Backfill`.

use crate::convert::{Coded, input, inputs};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_bindings::layouts::field_values;
use snowmint_core::Layout;

/// Gives IDs for past times.
#[napi]
pub struct Backfill {
    inner: snowmint::Backfill,
}

#[napi]
impl Backfill {
    /// Checks the field values.
    #[napi(constructor, catch_unwind)]
    pub fn new(spec: String, fields: Vec<Unknown<'_>>, state_variable: String) -> Result<Self> {
        let layout = Layout::parse(&spec).coded()?;
        let values = field_values(&snowmint_js::named(&inputs(fields)?));
        Ok(Self { inner: snowmint::Backfill::new(&layout, values).coded()?.state_variable(state_variable.into()) })
    }

    /// An ID for this time.
    #[napi(catch_unwind)]
    pub fn id_at(&self, time: Unknown<'_>) -> Result<u64> {
        input(time)?.time().and_then(|time| self.inner.next_id(time)).coded()
    }
}
