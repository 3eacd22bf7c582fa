//! The fast paths of `IdCodec`.

use crate::convert::{Coded, inputs};
use crate::raw_napi::{self, UNDEFINED};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::formats::codec::Kind;
use snowmint_core::formats::typeid::MAX_TEXT;
use snowmint_core::{Uuid, formats::uuid, text::ascii};

/// Raw napi functions for one codec, which give up on anything unusual. `decode` gives a UUID as text; it puts an integer
/// in `scratch`, and gives true.
#[napi(catch_unwind)]
pub fn codec<'env>(env: &'env Env, settings: Vec<Unknown<'_>>, scratch: ArrayBuffer<'_>) -> Result<Object<'env>> {
    let encoder = snowmint_js::subjects::codecs::codec(&inputs(settings)?).coded()?;
    let decoder = encoder.clone();
    let encode = raw_napi::function(env, scratch, move |call, _| {
        let id = match encoder.kind() {
            Kind::Int => call.bigint_argument().or_else(|| call.id_argument()).map(u128::from),
            Kind::Uuid => {
                call.ascii_argument(&mut [0; 40]).and_then(|text| Some(uuid::parse(ascii(text)).ok()?.as_u128()))
            }
        };
        id.map_or(UNDEFINED, |id| call.ascii(encoder.write(id, &mut [0; MAX_TEXT])))
    })?;
    let decode = raw_napi::function(env, scratch, move |call, scratch| {
        match (call.ascii_argument(&mut [0; 48]).and_then(|text| decoder.read(text)), decoder.kind()) {
            (None, _) => UNDEFINED,
            (Some(id), Kind::Uuid) => call.ascii(snowmint_core::formats::uuid::to_ascii(Uuid::from_u128(id))),
            (Some(id), Kind::Int) => {
                scratch.id = id as u64;
                call.yes()
            }
        }
    })?;
    let mut functions = Object::new(env)?;
    functions.set("encode", encode)?;
    functions.set("decode", decode)?;
    Ok(functions)
}
