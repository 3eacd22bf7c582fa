//! `layoutSql` and `inferLayout`. They may be in another wasm module than the layouts, so they take a spec.

use crate::call::Function;
use snowmint_bindings::{inference, layouts, sql};
use snowmint_core::snowflake::Inference;
use std::cell::RefCell;

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "sql" => |call| {
            let (layout, part) = (layouts::layout(&call.at(0))?, call.option(3, "part")?);
            call.give_text(sql::expression(&layout, &call.at(1), &call.at(2), &part)?)
        },
        "newInference" => |call| call.keep(RefCell::<Inference>::default()),
        "inferRow" => |call| {
            let (rows, index): (&RefCell<_>, _) = (call.argument(0).kept()?, call.argument(1).number());
            inference::push(&mut rows.borrow_mut(), index, &call.at(2), &call.at(3))
        },
        "inferred" => |call| call.give(inference::finish(&call.argument(0).kept::<RefCell<_>>()?.borrow())?),
        "notTwoColumns" => |_| Err(inference::not_two_columns()),
        _ => return None,
    })
}
