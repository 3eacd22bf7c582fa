//! MongoDB ObjectIds.

use crate::{Arguments, Platform};
use snowmint_bindings::{Value, object_ids};
use snowmint_core::{ObjectId, Result};

/// A [`Subject`](crate::Subject).
pub fn call<P: Platform>(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "objectId" => {
            let legacy = arguments.only_option(0, "legacy")?.flag("legacy")?.then(P::legacy_origin).transpose()?;
            Value::Text(P::mint(|minter, now| minter.object_id(now, legacy))?.to_string())
        }
        "decodeObjectId" => {
            let id = object_ids::object_id(arguments.at(0))?;
            object_ids::describe(id, arguments.only_option(1, "legacy")?.flag("legacy")?)
        }
        "objectIdBounds" => {
            let range = ObjectId::bounds(arguments.at(0).time()?, arguments.at(1).time()?)?;
            Value::list([range.start, range.end].map(|id| Value::Text(id.to_string())))
        }
        _ => return Ok(None),
    }))
}
