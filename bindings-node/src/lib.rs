//! The native half of the Node package. `js/addon.ts` declares its few exports, and all else is called over the wire.

// napi registers nothing in a test build, which clippy makes too.
#![cfg_attr(test, allow(dead_code))]

mod connection;
mod events;
mod issuing;
mod pause;
mod process;
mod stores;

use napi::bindgen_prelude::*;
use napi_derive::napi;

/// Gives the function that runs the call on the wire, for which `wire` is the memory.
#[napi(catch_unwind)]
pub fn connect<'env>(env: &'env Env, wire: ArrayBuffer<'_>) -> Result<Unknown<'env>> {
    let shared = snowmint_js::subjects::all::<process::Process>;
    connection::function(env, wire, vec![shared, events::find, issuing::find, process::find, stores::find])
}

/// Runs the `snowmint` command, and gives its exit status.
#[cfg(feature = "command")]
#[napi(catch_unwind)]
pub fn run_command(arguments: Vec<String>) -> u8 {
    snowmint_cli::run(arguments.into_iter().map(Into::into).collect())
}
