//! ULIDs and Nano IDs.

use crate::call::{Function, Platform};
use snowmint_bindings::{Input, formats};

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
        "nanoid" => |call| {
            let [size, alphabet] = call.options(0, ["size", "alphabet"])?;
            let (size, alphabet) = formats::nanoid_shape(&size.input(), &alphabet.input())?;
            call.give_text(P::mint(None, |minter| minter.nanoid(size, &alphabet))?)
        },
        _ => return None,
    })
}
