//! JavaScript values in and out.

use js_sys::{Array, Date, Object, Reflect, Uint8Array};
use snowmint_bindings::{Input, Value};
use snowmint_core::{Error, Time};
use wasm_bindgen::prelude::*;

/// A core error on its way to the JavaScript side, which recodes it.
pub struct Failure(Error);

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        JsError::new(&snowmint_js::thrown(&error)).into()
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn shown(value: &JsValue) -> String;
}

/// Sorts a value for the core to check. It has been through `tame` in `js/engine.ts`, so looking at it can't throw,
/// it is short, and a bigint fits 128 bits.
pub fn input(value: &JsValue) -> Input<'static> {
    if let Some(text) = value.as_string() {
        Input::Text(text.into())
    } else if let Some(number) = value.as_f64() {
        Input::from_js_number(number, || shown(value))
    } else if let Some(flag) = value.as_bool() {
        Input::Flag(flag)
    } else if value.is_null_or_undefined() {
        Input::Nothing
    } else if value.is_bigint() {
        Input::Integer(i128::try_from(value.clone()).unwrap_or(i128::MAX))
    } else if let Some(date) = value.dyn_ref::<Date>() {
        snowmint_js::date_input(date.get_time())
    } else if let Some(bytes) = value.dyn_ref::<Uint8Array>() {
        Input::Bytes(bytes.to_vec().into())
    } else {
        Input::Other(shown(value))
    }
}

pub fn inputs(values: &Array) -> Vec<Input<'static>> {
    values.iter().map(|value| input(&value)).collect()
}

pub fn output(value: &Value) -> JsValue {
    match value {
        Value::Nothing => JsValue::NULL,
        Value::Flag(flag) => (*flag).into(),
        Value::Integer(integer) => (*integer as f64).into(),
        Value::Float(float) => (*float).into(),
        Value::Big(integer) => (*integer).into(),
        Value::Text(text) => text.into(),
        Value::Time(time) => snowmint_js::date_ms(*time).map_or(JsValue::NULL, |ms| Date::new(&ms.into()).into()),
        Value::List(items) => items.iter().map(output).collect::<Array>().into(),
        Value::Map(entries) => {
            let object = Object::new();
            for (name, value) in entries {
                // Setting a property of a new plain object can't fail.
                _ = Reflect::set(&object, &name.into(), &output(value));
            }
            object.into()
        }
    }
}

pub fn now() -> Time {
    Time::from_unix_us(Date::now() as i64 * 1_000)
}
