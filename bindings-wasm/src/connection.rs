//! The wire, which JavaScript finds in the module's memory.

use snowmint_core::text::ascii;
use snowmint_js::{Dispatcher, Subject, Wire};
use wasm_bindgen::prelude::*;

// A `RefCell` would stay borrowed for good after a call that a stack overflow cut short.
static mut WIRE: Wire = Wire::EMPTY;
static mut DISPATCHER: Dispatcher = Dispatcher::EMPTY;

#[wasm_bindgen(raw_module = "../js/imports.js")]
extern "C" {
    #[wasm_bindgen(js_name = receiveText)]
    fn receive_text(units: &[u16]);
}

/// Where the wire is. Every module exports this.
#[wasm_bindgen(js_name = wireAddress)]
pub fn wire_address() -> usize {
    (&raw mut WIRE).expose_provenance()
}

/// Runs the call that is on the wire, and hands JavaScript the text of its results.
pub fn run(text_length: usize, subjects: &[Subject]) {
    let (wire, dispatcher) = (&raw mut WIRE, &raw mut DISPATCHER);
    // SAFETY: a module has one thread, and `js/modules.ts` has the wire refuse any call that is made during this one.
    let text = unsafe { (*dispatcher).run(&mut *wire, text_length, subjects) };
    // Each unit becomes an argument of a call, and engines limit those.
    ascii(text).encode_utf16().collect::<Vec<_>>().chunks(8_192).for_each(receive_text);
}
