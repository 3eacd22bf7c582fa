//! ULIDs, TypeIDs and Nano IDs.

use crate::{Arguments, Platform};
use snowmint_bindings::{Input, Value, text_ids};
use snowmint_core::formats::typeid::MAX_TEXT;
use snowmint_core::{Result, Ulid, text::ascii};

/// A [`Subject`](crate::Subject).
pub fn call<P: Platform>(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "ulid" => text(match arguments.only_option(0, "time")?.optional(Input::time)? {
            None => P::mint(|minter, now| minter.ulid(now))?,
            Some(time) => P::mint(|minter, _| minter.ulid_at(time))?,
        }),
        "decodeUlid" => text_ids::describe_ulid(text_ids::ulid(arguments.at(0))?),
        "ulidBounds" => {
            let range = Ulid::bounds(arguments.at(0).time()?, arguments.at(1).time()?)?;
            Value::List(vec![text(range.start), text(range.end)])
        }
        "typeid" => {
            let prefix = text_ids::prefix(arguments.at(0))?;
            ascii(prefix.before_uuid(P::mint(|minter, now| minter.uuid7(now))?, &mut [0; MAX_TEXT])).into()
        }
        "decodeTypeid" => text_ids::describe_typeid(&text_ids::typeid(arguments.at(0))?),
        "nanoid" => {
            let [size, alphabet] = arguments.options(0, ["size", "alphabet"])?;
            let (size, alphabet) = text_ids::nanoid_shape(size, alphabet)?;
            Value::Text(P::mint(|minter, _| minter.nanoid_of(size, &alphabet))?)
        }
        _ => return Ok(None),
    }))
}

fn text(id: Ulid) -> Value {
    Value::Text(id.to_string())
}
