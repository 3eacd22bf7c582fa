//! The UUIDs that most programs need.

use crate::call::{Function, Platform};
use snowmint_bindings::{Input, Value, uuids};
use snowmint_core::Minter;
use snowmint_core::formats::uuid::{self, AnyUuid, to_ascii};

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
        "uuid7Bounds" => |call| {
            let ids = uuid::v7_bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::List(vec![Value::Uuid(ids.start), Value::Uuid(ids.end)]))
        },
        "decodeUuid" => |call| call.give_parts::<AnyUuid>(),
        "isUuid" => |call| call.give_flag(uuids::is_uuid(&call.at(0))),
        _ => return None,
    })
}
