//! TypeIDs.

use crate::call::{Function, Platform};
use snowmint_bindings::formats;
use snowmint_core::{TypeId, formats::prefix::MAX_TEXT};

/// A [`Subject`](crate::Subject).
pub fn find<P: Platform>(name: &str) -> Option<Function> {
    Some(match name {
        "typeid" => |call| {
            let prefix = call.at(0);
            let (prefix, uuid) = (formats::prefix(&prefix)?, call.mint::<P, _>(|minter, now| minter.uuid7(now))?);
            call.give_text(prefix.before::<26>(uuid.as_u128(), &mut [0; MAX_TEXT]))
        },
        "decodeTypeid" => |call| call.give_parts::<TypeId>(),
        _ => return None,
    })
}
