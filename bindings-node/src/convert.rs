//! JavaScript values in and out.

use napi::bindgen_prelude::*;
use napi::{JsDate, JsString, ValueType, check_status, sys};
use snowmint_bindings::{Input, MAX_LENGTH, Value};
use std::ptr::null_mut;

pub trait Coded<T> {
    /// Turns a core error into the Error that the JavaScript side recodes.
    fn coded(self) -> Result<T>;
}

impl<T> Coded<T> for snowmint_core::Result<T> {
    fn coded(self) -> Result<T> {
        self.map_err(|error| Error::from_reason(snowmint_js::thrown(&error)))
    }
}

/// Sorts a value for the core to check.
pub fn input(value: Unknown<'_>) -> Result<Input<'static>> {
    Ok(match value.get_type()? {
        ValueType::Undefined | ValueType::Null => Input::Nothing,
        ValueType::Boolean => Input::Flag(bool::from_unknown(value)?),
        ValueType::String if JsString::from_unknown(value)?.utf16_len()? > MAX_LENGTH => Input::too_long(),
        ValueType::String => Input::Text(String::from_unknown(value)?.into()),
        ValueType::Number => {
            let shown = || value.coerce_to_string().and_then(|text| text.into_utf8()?.into_owned()).unwrap_or_default();
            Input::from_js_number(f64::from_unknown(value)?, shown)
        }
        ValueType::BigInt => Input::Integer(saturated(value)?),
        ValueType::Object if value.is_date()? => snowmint_js::date_input(JsDate::from_unknown(value)?.value_of()?),
        ValueType::Object if let Some(bytes) = bytes(value) => bytes,
        ValueType::Object if let Some(pair) = pair(value) => Input::Pair(Box::new(pair)),
        ValueType::Object if value.is_error()? => {
            let message: Unknown = Object::from_unknown(value)?.get_named_property("message")?;
            match JsString::from_unknown(message)?.utf16_len()? {
                ..=MAX_LENGTH => Input::Other(String::from_unknown(message)?),
                _ => Input::too_long(),
            }
        }
        other => Input::Other(format!("a value of type {}", other.to_string().to_lowercase())),
    })
}

/// An array of two values that are not objects, and so can't lead back to it.
fn pair(value: Unknown<'_>) -> Option<[Input<'static>; 2]> {
    let array = value.is_array().ok()?.then(|| Array::from_unknown(value).ok())?.filter(|array| array.len() == 2)?;
    let item = |index| {
        let item = array.get::<Unknown>(index).ok()??;
        input(Some(item).filter(|item| item.get_type().is_ok_and(|kind| kind != ValueType::Object))?).ok()
    };
    Some([item(0)?, item(1)?])
}

fn bytes(value: Unknown<'_>) -> Option<Input<'static>> {
    let bytes = value.is_typedarray().ok()?.then(|| Uint8ArraySlice::from_unknown(value).ok())??;
    Some(if bytes.len() > MAX_LENGTH { Input::too_long() } else { Input::Bytes(bytes.to_vec().into()) })
}

/// Reads no more than two words of a bigint, where napi's own conversion would copy them all.
fn saturated(bigint: Unknown<'_>) -> Result<i128> {
    let (env, raw, mut length) = (bigint.value().env, bigint.raw(), 0);
    // SAFETY: the handles are valid, and with no place for the sign and the words the call only counts the words.
    check_status!(unsafe { sys::napi_get_value_bigint_words(env, raw, null_mut(), &mut length, null_mut()) })?;
    let (mut sign, mut words, mut room) = (0, [0u64; 2], 2);
    // SAFETY: the handles are valid, and the call writes no more than `room` words.
    check_status!(unsafe { sys::napi_get_value_bigint_words(env, raw, &mut sign, &mut room, words.as_mut_ptr()) })?;
    let magnitude = i128::try_from(u128::from(words[1]) << 64 | u128::from(words[0])).ok().filter(|_| length <= 2);
    Ok(if sign == 0 { magnitude.unwrap_or(i128::MAX) } else { magnitude.map_or(i128::MIN, |magnitude| -magnitude) })
}

pub fn inputs(values: Vec<Unknown<'_>>) -> Result<Vec<Input<'static>>> {
    values.into_iter().map(input).collect()
}

pub fn output(env: &Env, value: Value) -> Result<Unknown<'_>> {
    match value {
        Value::Nothing => Null.into_unknown(env),
        Value::Flag(flag) => flag.into_unknown(env),
        Value::Integer(integer) => integer.into_unknown(env),
        Value::Float(float) => float.into_unknown(env),
        Value::Big(integer) => integer.into_unknown(env),
        Value::Text(text) => text.into_unknown(env),
        Value::Uuid(uuid) => snowmint_core::formats::uuid::text(uuid).into_unknown(env),
        Value::Time(time) => snowmint_js::date_ms(time).map(|ms| env.create_date(ms)).transpose()?.into_unknown(env),
        Value::List(items) => {
            items.into_iter().map(|item| output(env, item)).collect::<Result<Vec<_>>>()?.into_unknown(env)
        }
        Value::Map(entries) => {
            let mut object = Object::new(env)?;
            for (name, value) in entries {
                object.set(name, output(env, value)?)?;
            }
            object.into_unknown(env)
        }
    }
}
