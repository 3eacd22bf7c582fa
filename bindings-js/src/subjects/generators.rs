//! An `IdGenerator`'s field values and batch sizes. Each binding issues the IDs in its own way.

use crate::call::Function;
use snowmint_bindings::{
    Input,
    generators::batch_size,
    layouts::{field_values, layout},
};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "generatorBits" => {
            |call| call.give_id(layout(&call.at(0))?.generator_bits(None, &field_values(&call.argument(1).named()))?)
        }
        "changedBits" => |call| {
            let (layout, changes) = (layout(&call.at(0))?, field_values(&call.argument(3).named()));
            call.give_id(layout.changed_bits(call.at(1).id()?, call.at(2).text(), &changes)?)
        },
        "batchSize" => |call| call.give_number(batch_size(&call.at(0), call.at(1) == Input::Flag(true))? as i64),
        _ => return None,
    })
}
