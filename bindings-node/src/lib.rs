//! The native half of the Node package. `js/addon.ts` declares its few exports, and all else is called over the wire.

// napi registers nothing in a test build, which clippy makes too.
#![cfg_attr(test, allow(dead_code))]

mod connection;
mod events;
mod issuing;
mod pause;
mod process;
mod raw_function;
mod stores;

/// Runs the `snowmint` command, and gives its exit status.
#[cfg(feature = "command")]
#[napi_derive::napi(catch_unwind)]
pub fn run_command(arguments: Vec<String>) -> u8 {
    snowmint_cli::run(arguments.into_iter().map(Into::into).collect())
}
