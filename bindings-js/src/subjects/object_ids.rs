//! MongoDB ObjectIds.

use crate::call::{Function, Platform};
use snowmint_bindings::Value;
use snowmint_core::{ObjectId, formats::LegacyObjectId};

/// A [`Subject`](crate::Subject).
pub fn find<P: Platform>(name: &str) -> Option<Function> {
    Some(match name {
        "objectId" => |call| {
            let origin = call.option(0, "legacy")?.flag("legacy")?.then(P::legacy_origin).transpose()?;
            call.give_text(call.mint::<P, _>(|minter, now| minter.object_id(now, origin))?.to_ascii())
        },
        "decodeObjectId" => |call| match call.option(1, "legacy")?.flag("legacy")? {
            true => call.give_parts::<LegacyObjectId>(),
            false => call.give_parts::<ObjectId>(),
        },
        "objectIdBounds" => |call| {
            let ids = ObjectId::bounds(call.at(0).time()?, call.at(1).time()?)?;
            call.give(Value::list([ids.start, ids.end].map(|id| Value::Text(id.to_string()))))
        },
        _ => return None,
    })
}
