//! ULIDs and Nano IDs.

use crate::call::{Function, Platform};
use snowmint_bindings::{Input, Value, formats};
use snowmint_core::Ulid;

/// A [`Subject`](crate::Subject).
pub fn find<P: Platform>(name: &str) -> Option<Function> {
    Some(match name {
        "ulid" => |call| {
            let time = call.option(0, "time")?.optional(Input::time)?;
            let id = call.mint::<P, _>(
                |minter, now| if let Some(time) = time { minter.ulid_at(time) } else { minter.ulid(now) },
            );
            call.give_text(id?.to_ascii())
        },
        "decodeUlid" => |call| call.give_parts::<Ulid>(),
        "ulidBounds" => |call| {
            let ids = Ulid::bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::list([ids.start, ids.end].map(|id| Value::Text(id.to_string()))))
        },
        "nanoid" => |call| {
            let [size, alphabet] = call.options(0, ["size", "alphabet"])?;
            let (size, alphabet) = formats::nanoid_shape(&size.input(), &alphabet.input())?;
            call.give_text(P::mint(None, |minter| minter.nanoid(size, &alphabet))?)
        },
        _ => return None,
    })
}
