//! `decodeMany` and `Layout.decodeMany`. JavaScript makes a plan, passes it each row, and then has it checked.

use crate::call::{Call, Function};
use snowmint_bindings::columns::{check_row, configure, kind};
use snowmint_bindings::{Input, Value};
use snowmint_core::columns::{Plan, out_of_memory};
use snowmint_core::snowflake::rounding::Head;
use snowmint_core::{IdKind, Layout, Result, error};
use std::cell::RefCell;

struct Decoding {
    plan: Plan,
    /// The first IDs, if they are to be checked for signs of rounding.
    head: Option<RefCell<Head>>,
}

/// A [`Subject`](crate::Subject) for the wasm module that keeps the layouts. It does without the table of kinds.
pub fn of_layouts(name: &str) -> Option<Function> {
    match name {
        "planForLayout" => Some(|call| plan(call, IdKind::Snowflake(call.argument(0).kept::<Layout>()?.clone()))),
        _ => of_rows(name),
    }
}

/// A [`Subject`](crate::Subject) for the top-level `decodeMany`.
pub fn of_any_kind(name: &str) -> Option<Function> {
    if name == "planForKind" { Some(|call| plan(call, kind(&call.at(0))?)) } else { of_rows(name) }
}

fn of_rows(name: &str) -> Option<Function> {
    Some(match name {
        "decodeRow" => decode_row,
        "checkRounding" => {
            |call| call.argument(0).kept::<Decoding>()?.head.as_ref().map_or(Ok(()), |head| head.borrow().check())
        }
        "notAColumn" => |call| {
            let ids = call.at(0);
            Err(error!(
                InvalidId,
                "the IDs are {ids}, but must be an array or, for Snowflake IDs, a 64-bit typed array"
            ))
        },
        "outOfMemory" => |_| Err(out_of_memory()),
        _ => return None,
    })
}

/// Gives the plan, whether its IDs are integers, and the names of its columns.
fn plan(call: &mut Call, kind: IdKind) -> Result<()> {
    let [columns, errors, allow_rounded] = call.options(1, ["columns", "errors", "allowRounded"])?;
    let mut plan = Plan::new(kind, "unixMs");
    let names = (!columns.is_nothing()).then(|| columns.list());
    configure(&mut plan, names.as_deref(), &errors.input(), &allow_rounded.input())?;
    let names = Value::list(plan.columns().iter().map(|column| column.name.as_str()));
    let is_integer = plan.kind.is_integer();
    let head = (is_integer && allow_rounded.input() != Input::Flag(true)).then(RefCell::default);
    call.keep(Decoding { plan, head })?;
    call.give_flag(is_integer)?;
    call.give(names)
}

/// Gives the row's cell in each column, or nothing for a null.
fn decode_row(call: &mut Call) -> Result<()> {
    let Decoding { plan, head } = call.argument(0).kept()?;
    let word = match (call.argument(1).number(), call.at(2)) {
        // Eight bytes may be an integer in binary, and would be misread if they all happened to be digits.
        (row, id @ Input::Bytes(_)) if plan.kind.is_integer() => plan.check(row, id.id().map(Some)),
        (row, id) => check_row(plan, row, &id),
    };
    let Some(word) = word? else { return Ok(()) };
    head.as_ref().inspect(|head| head.borrow_mut().note(&[word]));
    plan.columns().iter().try_for_each(|column| {
        let mut cell = [0];
        plan.kind.write_cells(column.content, &[word], &mut cell);
        call.give_number(cell[0])
    })
}
