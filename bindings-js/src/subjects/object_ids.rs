//! MongoDB ObjectIds.

use crate::call::{Function, Platform};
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
        _ => return None,
    })
}
