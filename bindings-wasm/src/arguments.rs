//! A call's arguments, which `js/arguments.ts` sorts and hands over one at a time, before the call itself.
//!
//! Reading them from a JavaScript array instead would take a dozen imports, each with its glue, in every module.

use snowmint_bindings::Input;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static PASSED: RefCell<Vec<Input<'static>>> = const { RefCell::new(Vec::new()) };
}

/// The arguments that have been passed since `begin`.
pub fn take_arguments() -> Vec<Input<'static>> {
    PASSED.take()
}

#[inline(never)]
fn push(input: Input<'static>) {
    PASSED.with_borrow_mut(|passed| passed.push(input));
}

/// Forgets the arguments of a call that was cut short, as by a stack overflow.
#[wasm_bindgen]
pub fn begin() {
    take_arguments();
}

#[wasm_bindgen]
pub fn nothing() {
    push(Input::Nothing);
}

#[wasm_bindgen]
pub fn flag(flag: bool) {
    push(Input::Flag(flag));
}

#[wasm_bindgen]
pub fn integer(integer: i128) {
    push(Input::Integer(integer));
}

#[wasm_bindgen]
pub fn float(number: f64, shown: String) {
    push(Input::Float(number, shown));
}

#[wasm_bindgen]
pub fn text(text: String) {
    push(Input::Text(text.into()));
}

#[wasm_bindgen]
pub fn bytes(bytes: Vec<u8>) {
    push(Input::Bytes(bytes.into()));
}

#[wasm_bindgen]
pub fn date(ms: f64) {
    push(snowmint_js::date_input(ms));
}

#[wasm_bindgen]
pub fn other(shown: String) {
    push(Input::Other(shown));
}
