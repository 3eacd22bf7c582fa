//! The fast paths of the formats that need no generator.

use crate::raw_napi::{self, text_function};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint::Uuid;
use snowmint::internal::{legacy_origin, mint, mint_followed, mint_this_ms, now, this_second};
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
            None => mint(|minter| make(minter, now())),
            Some(ms) => mint_followed(followed_time(ms * 1_000.0)?, make),
        }
    }

    fn legacy_origin() -> snowmint_core::Result<u64> {
        Ok(legacy_origin())
    }
}

/// A function of a namespace and a short name.
fn named<'env>(env: &'env Env, scratch: ArrayBuffer<'_>, hash: fn(Uuid, &str) -> Uuid) -> Result<Unknown<'env>> {
    raw_napi::function(env, scratch, move |call, _| {
        let mut buffers = ([0; 64], [0; 512]);
        let namespace = call.text_argument(0, &mut buffers.0).and_then(|text| uuids::namespace(&text.into()).ok());
        let made = namespace.zip(call.text_argument(1, &mut buffers.1)).map(|(namespace, name)| hash(namespace, name));
        made.map_or(raw_napi::UNDEFINED, |uuid| call.ascii(to_ascii(uuid)))
    })
}

/// Raw napi functions for the commonest calls.
#[napi(catch_unwind)]
pub fn quick<'env>(env: &'env Env, scratch: ArrayBuffer<'_>) -> Result<Object<'env>> {
    let mut functions = Object::new(env)?;
    functions.set("uuid4", text_function!(env, mint(Minter::uuid4).map(to_ascii))?)?;
    functions.set("uuid7", text_function!(env, mint_this_ms(Minter::uuid7).map(to_ascii))?)?;
    functions.set(
        "objectId",
        text_function!(env, mint(|minter| minter.object_id(this_second(), None)).map(ObjectId::to_ascii))?,
    )?;
    functions.set("ulid", text_function!(env, mint_this_ms(Minter::ulid).map(Ulid::to_ascii))?)?;
    functions.set("nanoid", text_function!(env, mint(Minter::nanoid))?)?;
    functions.set("uuid1", text_function!(env, mint(|minter| minter.uuid1(now(), None)).map(to_ascii))?)?;
    functions.set("uuid6", text_function!(env, mint(|minter| minter.uuid6(now(), None)).map(to_ascii))?)?;
    functions.set("uuid3", named(env, scratch, |namespace, name| snowmint::uuid3(Some(namespace), name))?)?;
    functions.set("uuid5", named(env, scratch, |namespace, name| snowmint::uuid5(namespace, name))?)?;
    let typeid = raw_napi::function(env, scratch, |call, _| {
        let mut buffer = [0; 32];
        let given = call.ascii_argument(&mut buffer).and_then(|text| str::from_utf8(text).ok());
        let Some(Ok(prefix)) = given.map(Prefix::new) else { return raw_napi::UNDEFINED };
        let made = mint_this_ms(Minter::uuid7);
        made.map_or(raw_napi::UNDEFINED, |uuid| call.ascii(prefix.before_uuid(uuid, &mut [0; MAX_TEXT])))
    });
    functions.set("typeid", typeid?)?;
    Ok(functions)
}
