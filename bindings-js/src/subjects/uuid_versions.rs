//! UUIDs of versions 1, 2, 3, 5, 6 and 8.

use crate::call::{Call, Function, Platform};
use snowmint_bindings::{Input, uuids};
use snowmint_core::formats::uuid::{self, NameHasher, to_ascii};
use snowmint_core::{Minter, Result, Time, Uuid};
use std::cell::Cell;

/// A [`Subject`](crate::Subject).
pub fn find<P: Platform>(name: &str) -> Option<Function> {
    Some(match name {
        "uuid1" => |call| with_node::<P>(call, Minter::uuid1),
        "uuid2" => |call| {
            let (domain, local_id) = (uuids::domain(&call.at(0))?, uuids::local_id(&call.at(1))?);
            let node = uuids::node(&call.option(2, "node")?)?;
            call.give_text(to_ascii(call.mint::<P, _>(|minter, now| minter.uuid2(now, domain, local_id, node))?))
        },
        "uuid3" => |call| hash(call, NameHasher::v3(call.at(0).optional(uuids::namespace)?)),
        "uuid5" => |call| hash(call, NameHasher::v5(uuids::namespace(&call.at(0))?)),
        "uuid6" => |call| with_node::<P>(call, Minter::uuid6),
        "uuid8" => |call| call.give_text(to_ascii(uuid::v8(uuids::data(&call.at(0))?))),
        _ => return None,
    })
}

fn with_node<P: Platform>(
    call: &mut Call,
    make: fn(&mut Minter, Time, Option<uuid::Node>) -> Result<Uuid>,
) -> Result<()> {
    let node = uuids::node(&call.option(0, "node")?)?;
    call.give_text(to_ascii(call.mint::<P, _>(|minter, now| make(minter, now, node))?))
}

/// A name may be longer than the wire, so it comes in pieces. After the namespace are one piece, whether it is the first,
/// and whether it is the last.
fn hash(call: &mut Call, new: NameHasher) -> Result<()> {
    thread_local!(static UNFINISHED: Cell<Option<NameHasher>> = const { Cell::new(None) });
    let [is_first, is_last] = [2, 3].map(|index| call.at(index) == Input::Flag(true));
    let mut hasher = UNFINISHED.take().filter(|_| !is_first).unwrap_or(new);
    hasher.update(uuids::name(&call.at(1))?);
    if is_last {
        return call.give_text(to_ascii(hasher.finish(&[])));
    }
    UNFINISHED.set(Some(hasher));
    Ok(())
}
