//! The fast paths that read one UUID or ObjectId. `js/decoding.ts` builds their results.

use crate::raw_napi::{self, Call};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::formats::hex;
use snowmint_core::formats::uuid::DecodedUuid;
use snowmint_core::{ObjectId, Uuid};

/// The argument, if it has `length` characters and none in upper case, so that it can stand as the result's `id`.
#[inline(always)]
fn usual_text<'a, const N: usize>(call: &Call, length: usize, buffer: &'a mut [u8; N]) -> Option<&'a [u8]> {
    let text = call.ascii_argument(buffer).filter(|text| text.len() == length)?;
    // Digits, hyphens and lower-case letters all have this bit.
    (text.iter().fold(0x20, |all, byte| all & byte) != 0).then_some(text)
}

/// Functions that decode into `scratch`, where NaN stands for null. The first gives up with a version of 0, and the
/// second with no time.
#[napi]
pub fn decoders<'env>(env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Object<'env>> {
    let mut functions = Object::new(env)?;
    let uuid = raw_napi::function(env, scratch, |call, scratch| {
        let decoded =
            usual_text(call, 36, &mut [0; 40]).and_then(hex::uuid).map(Uuid::from_u128).map(DecodedUuid::from);
        scratch.fields[0] = decoded.and_then(|decoded| decoded.version).map_or(0.0, f64::from);
        if let Some(decoded) = decoded {
            scratch.unix_ms = decoded.time.map_or(f64::NAN, |time| time.unix_ms() as f64);
            for (place, (_, value)) in scratch.fields[1..].iter_mut().zip(decoded.fields()) {
                *place = value.map_or(f64::NAN, |value| value as i64 as f64);
            }
        }
        raw_napi::UNDEFINED
    });
    functions.set("uuid", uuid?)?;
    let object_id = raw_napi::function(env, scratch, |call, scratch| {
        let id = usual_text(call, 24, &mut [0; 32]).and_then(ObjectId::from_ascii);
        scratch.unix_ms = id.map_or(f64::NAN, |id| id.time().unix_ms() as f64);
        raw_napi::UNDEFINED
    });
    functions.set("objectId", object_id?)?;
    Ok(functions)
}
