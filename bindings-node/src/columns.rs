//! `decodeMany` on a typed array.

use crate::convert::Coded;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_bindings::{Input, columns::configure};
use snowmint_core::Layout;
use snowmint_core::snowflake::columns::{Decoder, Plan};

/// Fills `outputs`, which are as long as `ids`, with the columns `names`.
#[napi(catch_unwind)]
pub fn decode_words(
    spec: String,
    names: Vec<String>,
    errors: String,
    ids: BigUint64ArraySlice<'_>,
    signed: bool,
    mut outputs: Vec<Float64ArraySlice<'_>>,
) -> Result<()> {
    let layout = Layout::parse(&spec).coded()?;
    let names: Vec<Input> = names.iter().map(|name| name.as_str().into()).collect();
    let mut plan = Plan::new(&layout, "unixMs");
    configure(&mut plan, Some(&names), &errors.as_str().into(), &Input::Nothing).coded()?;
    // SAFETY: the package has just made these arrays, each on a buffer of its own, and no JavaScript runs meanwhile.
    let outputs = outputs.iter_mut().map(|output| unsafe { output.as_mut() }).collect();
    Decoder::new(&plan, outputs, ids.len()).push_words(&ids, signed).coded()
}
