//! An `IdGenerator`'s field values and batch sizes. Each binding issues the IDs in its own way.

use crate::{Arguments, named};
use snowmint_bindings::{Input, Value, generators::batch_size, layouts};
use snowmint_core::Result;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    let layout = || layouts::layout(arguments.at(0));
    let fields = |start| layouts::field_values(&named(arguments.rest(start)));
    Ok(Some(match name {
        "generatorBits" => Value::Big(layout()?.generator_bits(None, &fields(1))?.into()),
        "changedBits" => {
            Value::Big(layout()?.changed_bits(arguments.at(1).id()?, arguments.at(2).text(), &fields(3))?.into())
        }
        "batchSize" => Value::Integer(batch_size(arguments.at(0), *arguments.at(1) == Input::Flag(true))? as i64),
        _ => return Ok(None),
    }))
}
