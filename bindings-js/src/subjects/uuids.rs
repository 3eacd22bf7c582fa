//! The UUIDs that most programs need.

use crate::call::{Function, Platform};
use snowmint_bindings::{Input, uuids};
use snowmint_core::Minter;
use snowmint_core::formats::uuid::to_ascii;

/// A [`Subject`](crate::Subject).
pub fn find<P: Platform>(name: &str) -> Option<Function> {
    Some(match name {
        "uuid4" => |call| call.give_text(to_ascii(P::mint(None, Minter::uuid4)?)),
        "uuid7" => |call| {
            let time = call.option(0, "time")?.optional(Input::time)?;
            let id = call.mint::<P, _>(
                |minter, now| if let Some(time) = time { minter.uuid7_at(time) } else { minter.uuid7(now) },
            );
            call.give_text(to_ascii(id?))
        },
        "isUuid" => |call| call.give_flag(uuids::is_uuid(&call.at(0))),
        _ => return None,
    })
}
