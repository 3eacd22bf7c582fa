//! A call's result, which is built on a stack in `js/imports.ts`: first the parts, then what holds them.

use snowmint_bindings::Value;
use wasm_bindgen::prelude::*;

/// What the number that is given to `push` means.
enum Kind {
    Nothing,
    Flag,
    Number,
    Date,
    /// A list of that many values from the stack.
    List,
    /// An object of that many names and values from the stack.
    Map,
}

#[wasm_bindgen(raw_module = "../js/imports.js")]
extern "C" {
    fn push(kind: u8, number: f64);
    #[wasm_bindgen(js_name = pushBig)]
    fn push_big(integer: u128);
    #[wasm_bindgen(js_name = pushText)]
    pub fn push_text(text: &str);
}

pub fn push_value(value: &Value) {
    let (kind, number) = match value {
        Value::Big(integer) => return push_big(*integer),
        Value::Text(text) => return push_text(text),
        Value::Uuid(uuid) => return push_text(&snowmint_core::formats::uuid::text(*uuid)),
        Value::Nothing => (Kind::Nothing, 0.0),
        Value::Flag(flag) => (Kind::Flag, f64::from(*flag)),
        Value::Integer(integer) => (Kind::Number, *integer as f64),
        Value::Float(float) => (Kind::Number, *float),
        Value::Time(time) => snowmint_js::date_ms(*time).map_or((Kind::Nothing, 0.0), |ms| (Kind::Date, ms)),
        Value::List(items) => {
            items.iter().for_each(push_value);
            (Kind::List, items.len() as f64)
        }
        Value::Map(entries) => {
            for (name, value) in entries {
                push_text(name);
                push_value(value);
            }
            (Kind::Map, entries.len() as f64)
        }
    };
    push(kind as u8, number);
}
