//! UUIDs.

use crate::{Arguments, Platform};
use snowmint_bindings::{Input, Value, uuids};
use snowmint_core::formats::uuid::{self, NameHasher};
use snowmint_core::{Minter, Result, Time, Uuid};
use std::cell::Cell;

thread_local! {
    /// The hash of a long name, between the calls that bring its pieces.
    static LONG_NAME: Cell<Option<NameHasher>> = const { Cell::new(None) };
}

/// A [`Subject`](crate::Subject).
pub fn call<P: Platform>(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "uuid1" | "uuid2" | "uuid4" | "uuid6" | "uuid7" => {
            text(P::mint(|minter, now| mint(name, arguments, minter, now))?)
        }
        "uuid3" | "uuid5" | "uuid3Start" | "uuid5Start" | "namePiece" | "nameEnd" => return hash(name, arguments),
        "uuid8" => text(uuid::v8(uuids::data(arguments.at(0))?)),
        "uuid7Bounds" => {
            let range = uuid::v7_bounds(arguments.at(0).time()?, arguments.at(1).time()?)?;
            Value::List(vec![text(range.start), text(range.end)])
        }
        "decodeUuid" => uuids::describe(uuids::uuid(arguments.at(0))?),
        _ => return Ok(None),
    }))
}

fn mint(name: &str, arguments: Arguments, minter: &mut Minter, now: Time) -> Result<Uuid> {
    let node = |start| uuids::node(arguments.only_option(start, "node")?);
    match name {
        "uuid1" => minter.uuid1(now, node(0)?),
        "uuid2" => minter.uuid2(now, uuids::domain(arguments.at(0))?, uuids::local_id(arguments.at(1))?, node(2)?),
        "uuid4" => minter.uuid4(),
        "uuid6" => minter.uuid6(now, node(0)?),
        _ => match arguments.only_option(0, "time")? {
            Input::Nothing => minter.uuid7(now),
            time => minter.uuid7_at(time.time()?),
        },
    }
}

fn text(id: Uuid) -> Value {
    Value::Text(uuid::text(id))
}

fn hash(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    let (mut hasher, piece) = match name {
        "uuid3" | "uuid3Start" => (NameHasher::v3(arguments.at(0).optional(uuids::namespace)?), arguments.at(1)),
        "uuid5" | "uuid5Start" => (NameHasher::v5(uuids::namespace(arguments.at(0))?), arguments.at(1)),
        _ if let Some(hasher) = LONG_NAME.take() => (hasher, arguments.at(0)),
        _ => return Ok(None),
    };
    hasher.update(uuids::name(piece)?);
    if matches!(name, "uuid3" | "uuid5" | "nameEnd") {
        return Ok(Some(text(hasher.finish(&[]))));
    }
    LONG_NAME.set(Some(hasher));
    Ok(Some(Value::Nothing))
}
