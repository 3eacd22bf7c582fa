//! `Layout.sql` and `Layout.infer`.

use crate::Arguments;
use snowmint_bindings::{Value, layouts, sql};
use snowmint_core::Result;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    Ok(Some(match name {
        "sql" => {
            let (layout, part) = (layouts::layout(arguments.at(0))?, arguments.only_option(3, "part")?);
            Value::Text(sql::expression(&layout, arguments.at(1), arguments.at(2), part)?)
        }
        _ => return Ok(None),
    }))
}
