//! New UUIDs and ObjectIds.

use crate::convert::{Result, inputs, now, output};
use snowmint_bindings::{Input, Value};
use snowmint_core::{Minter, error};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues, catch)]
    fn get_random_values(bytes: &mut [u8]) -> std::result::Result<(), JsValue>;
}

fn fill(bytes: &mut [u8]) -> snowmint_core::Result<()> {
    get_random_values(bytes)
        .map_err(|_| error!(StateUnavailable, "crypto.getRandomValues is missing or not allowed here"))
}

fn new_minter() -> Minter {
    Minter::new(fill, || now().unix_us())
}

thread_local! {
    static MINTER: RefCell<Minter> = RefCell::new(new_minter());
    static ORIGIN: Cell<Option<u64>> = const { Cell::new(None) };
}

/// There is no machine or process to name, so random bytes stand for them.
fn legacy_origin() -> snowmint_core::Result<u64> {
    let mut bytes = [0; 8];
    fill(&mut bytes)?;
    let origin = ORIGIN.get().unwrap_or(u64::from_ne_bytes(bytes));
    ORIGIN.set(Some(origin));
    Ok(origin)
}

/// Runs one of the minting functions that the JavaScript bindings share, or `afterRestore`.
#[wasm_bindgen]
pub fn mint(name: &str, values: &js_sys::Array) -> Result<JsValue> {
    Ok(output(&run(name, &inputs(values))?))
}

// The build moves this, by name, to a module that bundlers can drop: see `xtask/src/wasm/split.rs`.
#[inline(never)]
fn run(name: &str, arguments: &[Input]) -> snowmint_core::Result<Value> {
    if name == "afterRestore" {
        MINTER.set(new_minter());
        ORIGIN.set(None);
        return Ok(Value::Nothing);
    }
    MINTER.with_borrow_mut(|minter| snowmint_js::mint(name, arguments, (minter, now()), legacy_origin))
}
