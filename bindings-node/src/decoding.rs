//! The fast paths that read one ID, or write one in an encoding. `js/fast-paths.ts` builds their results.

use crate::raw_napi::{self, Call};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::formats::hex;
use snowmint_core::formats::uuid::{DecodedUuid, to_ascii};
use snowmint_core::{Encoding, ObjectId, TypeId, Ulid, Uuid, snowflake::IdText};

/// The argument, if it has `length` characters and none in upper case, so that it can stand as the result's `id`.
#[inline(always)]
fn usual_text<'a, const N: usize>(call: &Call, length: usize, buffer: &'a mut [u8; N]) -> Option<&'a [u8]> {
    let text = call.ascii_argument(buffer).filter(|text| text.len() == length)?;
    // Digits, hyphens and lower-case letters all have this bit.
    (text.iter().fold(0x20, |all, byte| all & byte) != 0).then_some(text)
}

/// The encoding that the second argument names.
fn encoding(call: &Call) -> Option<Encoding> {
    call.text_argument(1, &mut [0; 24])?.parse().ok()
}

/// Functions that decode into `scratch`, where NaN stands for null. To give up, `uuid` sets the version to 0, `objectId` and
/// `decimal` give no time, and the others return `undefined`.
#[napi(catch_unwind)]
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
    let ulid = raw_napi::function(env, scratch, |call, scratch| {
        let mut buffer = [0; 32];
        let text = call.ascii_argument(&mut buffer).filter(|text| !text.iter().any(u8::is_ascii_lowercase));
        let id = text.filter(|text| text.len() == 26).and_then(|text| str::from_utf8(text).ok()?.parse::<Ulid>().ok());
        id.map_or(raw_napi::UNDEFINED, |id| {
            scratch.unix_ms = id.time().unix_ms() as f64;
            call.ascii(to_ascii(id.into()))
        })
    });
    functions.set("ulid", ulid?)?;
    let typeid = raw_napi::function(env, scratch, |call, scratch| {
        let mut buffer = [0; 96];
        let text = call.ascii_argument(&mut buffer).filter(|text| text.iter().all(u8::is_ascii_graphic));
        text.and_then(|text| str::from_utf8(text).ok()?.parse::<TypeId>().ok()).map_or(raw_napi::UNDEFINED, |id| {
            scratch.unix_ms = id.time().map_or(f64::NAN, |time| time.unix_ms() as f64);
            call.ascii(to_ascii(id.uuid()))
        })
    });
    functions.set("typeid", typeid?)?;
    let parse = raw_napi::function(env, scratch, |call, scratch| {
        let id =
            call.ascii_argument(&mut [0; 24]).and_then(|text| encoding(call)?.parse(str::from_utf8(text).ok()?).ok());
        id.inspect(|id| scratch.id = *id).map_or(raw_napi::UNDEFINED, |_| call.yes())
    });
    functions.set("parse", parse?)?;
    let decimal = raw_napi::function(env, scratch, |call, scratch| {
        let id = call.ascii_argument(&mut [0; 24]).and_then(snowmint_core::snowflake::decimal::parse);
        (scratch.id, scratch.unix_ms) = (id.unwrap_or(0), id.map_or(f64::NAN, |_| 0.0));
        raw_napi::UNDEFINED
    });
    functions.set("decimal", decimal?)?;
    let format = raw_napi::function(env, scratch, |call, _| {
        let given = call.bigint_argument().zip(encoding(call));
        given.map_or(raw_napi::UNDEFINED, |(id, encoding)| call.ascii(encoding.format_into(id, &mut IdText::default())))
    });
    functions.set("format", format?)?;
    Ok(functions)
}
