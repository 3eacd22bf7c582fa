//! The fast path of `Layout.decode`.

use super::Result;
use snowmint_core::{Encoding, Layout};
use snowmint_js::Scratch;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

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
