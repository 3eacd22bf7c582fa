//! The native half of the Node package. `js/addon.ts` declares what it exports.

// napi registers nothing in a test build, which clippy makes too.
#![cfg_attr(test, allow(dead_code))]

mod backfill;
mod codec;
mod columns;
mod composing;
mod convert;
mod decoding;
mod events;
mod issuer;
mod minting;
mod raw_napi;
mod stores;

use convert::{Coded, inputs, output};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::{Layout, error};

/// Runs one of the functions that the JavaScript bindings share. Under `followClock`, `followed_ms` is the time.
#[napi(catch_unwind)]
pub fn call<'env>(
    env: &'env Env,
    name: String,
    arguments: Vec<Unknown<'_>>,
    followed_ms: Option<f64>,
) -> Result<Unknown<'env>> {
    let arguments = inputs(arguments)?;
    minting::FOLLOWED_MS.set(followed_ms);
    let result = snowmint_js::call(snowmint_js::subjects::all::<minting::Process>(), &name, &arguments);
    let unknown = || error!(InvalidOption, "snowmint has no function {name}: reinstall the package");
    output(env, result.and_then(|value| value.ok_or_else(unknown)).coded()?)
}

/// A function that decodes its argument into `scratch`.
#[napi(catch_unwind)]
pub fn reader<'env>(env: &'env Env, spec: String, scratch: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
    let layout = Layout::parse(&spec).coded()?;
    raw_napi::function(env, scratch, move |call, scratch| {
        scratch.read(&layout, call.id_argument());
        raw_napi::UNDEFINED
    })
}

/// Tells native code what only JavaScript knows.
#[napi(catch_unwind)]
pub fn mark_sibling(what: String) {
    snowmint::internal::fork::mark_sibling(&what);
}

/// Makes a restored snapshot start afresh.
#[napi(catch_unwind)]
pub fn after_restore() {
    snowmint::after_restore();
}

/// Tells this copy of the addon from any other in the process.
#[napi(catch_unwind)]
pub fn library_id() -> String {
    snowmint::internal::fork::library_id().to_string()
}

/// Runs the `snowmint` command, and gives its exit status.
#[napi(catch_unwind)]
pub fn run_command(arguments: Vec<String>) -> u8 {
    snowmint_cli::run(arguments.into_iter().map(Into::into).collect())
}
