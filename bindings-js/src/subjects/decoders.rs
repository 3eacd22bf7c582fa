//! `decodeUuid` and `decodeUlid`.

use crate::call::Function;
use snowmint_core::{Ulid, formats::uuid::AnyUuid};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "decodeUuid" => |call| call.give_parts::<AnyUuid>(),
        "decodeUlid" => |call| call.give_parts::<Ulid>(),
        _ => return None,
    })
}
