//! The fast paths that turn times into IDs. `js/composer.ts` is their other half.

use crate::convert::Coded;
use crate::raw_napi;
use napi::bindgen_prelude::*;
use napi_derive::napi;
use snowmint_core::{Layout, Time, Unit};
use snowmint_js::Scratch;

fn whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|whole| *whole as f64 == number)
}

fn time(unix_ms: f64) -> Option<Time> {
    Time::from_unix(whole(unix_ms)?, Unit::Milliseconds)
}

/// Makes an ID from the time and the fields.
fn compose(layout: &Layout, scratch: &mut Scratch) -> Option<()> {
    let values = scratch.fields.iter().map(|value| u64::try_from(whole(*value)?).ok());
    scratch.id = layout.try_compose(time(scratch.unix_ms)?, values)?;
    Some(())
}

/// The start comes as the time, and the low ID leaves as the ID. The end and the high ID use the first field's place.
fn bounds(layout: &Layout, scratch: &mut Scratch) -> Option<()> {
    let range = layout.bounds(time(scratch.unix_ms)?, time(scratch.fields[0])?).ok()?;
    (scratch.id, scratch.fields[0]) = (range.start.try_into().ok()?, f64::from_bits(range.end.try_into().ok()?));
    Some(())
}

/// Functions that work on `scratch`, and say whether they could.
#[napi(catch_unwind)]
pub fn composer<'env>(env: &'env Env, spec: String, scratch: ArrayBuffer<'_>) -> Result<Object<'env>> {
    fn function<'env>(
        env: &'env Env,
        scratch: ArrayBuffer<'_>,
        layout: Layout,
        work: impl Fn(&Layout, &mut Scratch) -> Option<()> + 'static,
    ) -> Result<Unknown<'env>> {
        raw_napi::function(env, scratch, move |call, scratch| {
            work(&layout, scratch).map_or(raw_napi::UNDEFINED, |()| call.yes())
        })
    }
    let (layout, mut functions) = (Layout::parse(&spec).coded()?, Object::new(env)?);
    functions.set("compose", function(env, scratch, layout.clone(), compose)?)?;
    functions.set("bounds", function(env, scratch, layout, bounds)?)?;
    Ok(functions)
}
