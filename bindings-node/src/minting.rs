//! The fast paths of the formats that need no generator.

use crate::raw_napi::{self, Call, text_function};
use napi::bindgen_prelude::*;
use napi::sys;
use napi_derive::napi;
use snowmint::Uuid;
use snowmint::internal::{legacy_origin, mint_followed, minter, now};
use snowmint_bindings::{generators::followed_time, uuids};
use snowmint_core::formats::typeid::{MAX_TEXT, Prefix};
use snowmint_core::formats::uuid::to_ascii;
use snowmint_core::{Minter, ObjectId, Time, Ulid};
use std::cell::Cell;

thread_local! {
    /// What `Date.now()` gave for the call in progress, under `followClock`.
    pub static FOLLOWED_MS: Cell<Option<f64>> = const { Cell::new(None) };
}

/// Mints from the state that the whole process shares.
pub struct Process;

impl snowmint_js::Platform for Process {
    fn mint<T>(make: impl FnOnce(&mut Minter, Time) -> snowmint_core::Result<T>) -> snowmint_core::Result<T> {
        match FOLLOWED_MS.get() {
            None => make(&mut minter(), now()),
            Some(ms) => mint_followed(followed_time(ms * 1_000.0)?, make),
        }
    }

    fn legacy_origin() -> snowmint_core::Result<u64> {
        Ok(legacy_origin())
    }
}

#[inline(always)]
fn uuid(call: &Call, made: snowmint_core::Result<Uuid>) -> sys::napi_value {
    made.map_or(raw_napi::UNDEFINED, |uuid| call.ascii(to_ascii(uuid)))
}

/// Raw napi functions for the commonest calls.
#[napi]
pub fn quick<'env>(env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Object<'env>> {
    let mut functions = Object::new(env)?;
    functions.set("uuid4", text_function!(env, minter().uuid4().map(to_ascii))?)?;
    functions.set("uuid7", text_function!(env, minter().uuid7(now()).map(to_ascii))?)?;
    functions.set("objectId", text_function!(env, minter().object_id(now(), None).map(ObjectId::to_ascii))?)?;
    functions.set("ulid", text_function!(env, minter().ulid(now()).map(Ulid::to_ascii))?)?;
    functions.set("nanoid", text_function!(env, minter().nanoid())?)?;
    let uuid5 = raw_napi::function(env, scratch, |call, _| {
        match (call.text_argument(0, &mut [0; 64]), call.text_argument(1, &mut [0; 512])) {
            (Some(namespace), Some(name)) => {
                uuid(call, uuids::namespace(&namespace.into()).map(|namespace| snowmint::uuid5(namespace, name)))
            }
            _ => raw_napi::UNDEFINED,
        }
    });
    functions.set("uuid5", uuid5?)?;
    let typeid = raw_napi::function(env, scratch, |call, _| {
        let mut buffer = [0; 32];
        let given = call.ascii_argument(&mut buffer).and_then(|text| str::from_utf8(text).ok());
        let Some(Ok(prefix)) = given.map(Prefix::new) else { return raw_napi::UNDEFINED };
        let made = minter().uuid7(now());
        made.map_or(raw_napi::UNDEFINED, |uuid| call.ascii(prefix.before_uuid(uuid, &mut [0; MAX_TEXT])))
    });
    functions.set("typeid", typeid?)?;
    Ok(functions)
}
