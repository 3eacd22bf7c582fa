//! MongoDB ObjectIds.

use crate::{Arguments, Host};
use snowmint_bindings::{Value, object_ids};
use snowmint_core::{ObjectId, Result};

/// A [`Subject`](crate::Subject).
pub fn call<H: Host>(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "objectId" => {
            let legacy = arguments.only_option(0, "legacy")?.flag("legacy")?.then(H::legacy_origin).transpose()?;
            Value::Text(H::mint(|minter, now| minter.object_id(now, legacy))?.to_string())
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
