//! New UUIDs and ObjectIds.

use crate::convert::{Result, inputs, now, output};
use snowmint_core::{Minter, error};
use std::cell::{OnceCell, RefCell};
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

thread_local! {
    static MINTER: RefCell<Minter> = RefCell::new(Minter::new(fill));
    static ORIGIN: OnceCell<u64> = const { OnceCell::new() };
}

/// There is no machine or process to name, so random bytes stand for them.
fn legacy_origin() -> snowmint_core::Result<u64> {
    let mut bytes = [0; 8];
    fill(&mut bytes)?;
    Ok(ORIGIN.with(|origin| *origin.get_or_init(|| u64::from_ne_bytes(bytes))))
}

/// Runs one of the minting functions that the JavaScript bindings share.
#[wasm_bindgen]
pub fn mint(name: &str, values: &js_sys::Array) -> Result<JsValue> {
    let (values, now) = (inputs(values), now());
    Ok(output(&MINTER.with_borrow_mut(|minter| snowmint_js::mint(name, &values, (minter, now), legacy_origin))?))
}
