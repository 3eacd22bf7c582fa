//! The WebAssembly half of the `snowmint-wasm` package.

mod convert;
mod issuer;
mod minting;

use convert::{Result, inputs, output};
use snowmint_core::{Encoding, Layout};
use snowmint_js::Scratch;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// The standard allocator is several times as large.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Memory that JavaScript reads and writes between calls.
#[repr(C)]
struct Shared {
    scratch: Scratch,
    /// An ID's digits. Copying them here costs a tenth of passing a string.
    digits: [u8; 20],
}

thread_local! {
    static SHARED: RefCell<Shared> =
        const { RefCell::new(Shared { scratch: Scratch { id: 0, unix_ms: 0.0, fields: [0.0; 64] }, digits: [0; 20] }) };
}

/// Where the scratch is, with the digits after it.
#[wasm_bindgen(js_name = sharedAddress)]
pub fn shared_address() -> usize {
    SHARED.with(|shared| shared.as_ptr().expose_provenance())
}

/// Runs one of the functions that the JavaScript bindings share.
#[wasm_bindgen]
pub fn call(name: &str, values: &js_sys::Array) -> Result<JsValue> {
    Ok(output(&snowmint_js::call(name, &inputs(values))?))
}

/// Decodes IDs of one layout into the scratch.
#[wasm_bindgen]
pub struct Reader(Layout);

#[wasm_bindgen]
impl Reader {
    /// Parses the layout.
    #[wasm_bindgen(constructor)]
    pub fn new(spec: &str) -> Result<Self> {
        Ok(Self(Layout::parse(spec)?))
    }

    /// Reads a bigint, which the caller has checked to be within 64 bits.
    pub fn integer(&self, id: u64) {
        SHARED.with_borrow_mut(|shared| shared.scratch.read(&self.0, Some(id)));
    }

    /// Reads the first `length` of the digits.
    pub fn digits(&self, length: usize) {
        SHARED.with_borrow_mut(|Shared { scratch, digits }| {
            let text = digits.get(..length).and_then(|digits| str::from_utf8(digits).ok());
            scratch.read(&self.0, text.and_then(|text| Encoding::Decimal.parse(text).ok()));
        });
    }
}
