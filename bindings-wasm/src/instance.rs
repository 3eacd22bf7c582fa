//! The clock, the randomness and the state behind new IDs.

use snowmint_core::{Minter, Result, Time, error};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../js/imports.js")]
extern "C" {
    #[wasm_bindgen(js_name = fillRandom)]
    fn fill_random(bytes: &mut [u8]) -> bool;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn now_ms() -> f64;
}

fn fill(bytes: &mut [u8]) -> Result<()> {
    match fill_random(bytes) {
        true => Ok(()),
        false => Err(error!(StateUnavailable, "crypto.getRandomValues is missing or not allowed here")),
    }
}

thread_local! {
    static MINTER: Cell<Option<Minter>> = const { Cell::new(None) };
    /// The last time under `followClock`, and the minter for it.
    static FOLLOWED: Cell<Option<(Time, Minter)>> = const { Cell::new(None) };
    static ORIGIN: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Makes this module start afresh. Every module exports it.
#[wasm_bindgen(js_name = afterRestore)]
pub fn after_restore() {
    MINTER.set(None);
    FOLLOWED.set(None);
    ORIGIN.set(None);
}

/// A minter never goes back in time, so a test's clock that does gets a new one.
fn take_minter(followed: Option<Time>) -> Minter {
    let kept = match followed {
        Some(now) => FOLLOWED.take().filter(|(last, _)| *last <= now).map(|(_, minter)| minter),
        None => MINTER.take(),
    };
    kept.unwrap_or_else(|| Minter::new(fill))
}

fn put_back(minter: Minter, followed: Option<Time>) {
    match followed {
        Some(now) => FOLLOWED.set(Some((now, minter))),
        None => MINTER.set(Some(minter)),
    }
}

/// Mints from the state of this instance of a module.
pub struct Instance;

impl snowmint_js::Platform for Instance {
    fn mint<T>(followed: Option<Time>, make: impl FnOnce(&mut Minter) -> Result<T>) -> Result<T> {
        let mut minter = take_minter(followed);
        let made = make(&mut minter);
        put_back(minter, followed);
        made
    }

    fn now() -> Time {
        Time::from_unix_us(now_ms() as i64 * 1_000)
    }

    /// There is no machine or process to name, so random bytes stand for them.
    fn legacy_origin() -> Result<u64> {
        let mut bytes = [0; 8];
        let origin = ORIGIN.get().map_or_else(|| fill(&mut bytes).map(|()| u64::from_ne_bytes(bytes)), Ok)?;
        ORIGIN.set(Some(origin));
        Ok(origin)
    }
}
