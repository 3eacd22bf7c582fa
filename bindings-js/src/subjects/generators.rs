//! An `IdGenerator`'s field values and batch sizes. Each binding issues the IDs in its own way.

use crate::{Arguments, named};
use snowmint_bindings::{Input, Value, generators::batch_size, layouts};
use snowmint_core::Result;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    let layout_and_fields = |start: usize| {
        let layout = layouts::layout(arguments.at(0))?;
        layouts::field_values(&layout, &named(arguments.rest(start))).map(|fields| (layout, fields))
    };
    Ok(Some(match name {
        "generatorBits" => {
            let (layout, fields) = layout_and_fields(1)?;
            Value::Big(layout.generator_bits(None, &fields)?.into())
        }
        "changedBits" => {
            let (layout, fields) = layout_and_fields(3)?;
            Value::Big(layout.changed_bits(arguments.at(1).id()?, arguments.at(2).text(), &fields)?.into())
        }
        "batchSize" => Value::Integer(batch_size(arguments.at(0), *arguments.at(1) == Input::Flag(true))? as i64),
        _ => return Ok(None),
    }))
}
