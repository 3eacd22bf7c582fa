//! `decodeMany` and `Layout.decodeMany`. JavaScript makes a plan, passes it each row, and then has it checked.

use crate::call::{Call, Function};
use snowmint_bindings::columns::{check_number, check_row, configure, kind};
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

/// A [`Subject`](crate::Subject) for the wasm module that keeps the layouts. It does without the table of kinds, and
/// without links, which would take it over its size.
pub fn of_layouts(name: &str) -> Option<Function> {
    match name {
        "planForLayout" => Some(|call| plan(call, IdKind::Snowflake(call.argument(0).kept::<Layout>()?.clone()))),
        "decodeRow" => Some(|call| decode_row(call, check_unlinked)),
        "checkColumn" => Some(|call| check_rounding(call.argument(0).kept()?)),
        _ => refusals(name),
    }
}

/// A [`Subject`](crate::Subject) for the top-level `decodeMany`. Where both are, it reads a layout's rows too.
pub fn of_any_kind(name: &str) -> Option<Function> {
    match name {
        "planForKind" => Some(|call| plan(call, kind(&call.at(0))?)),
        "decodeRow" => Some(|call| decode_row(call, check_row)),
        "checkColumn" => Some(|call| {
            let decoding: &Decoding = call.argument(0).kept()?;
            decoding.plan.finish().and_then(|()| check_rounding(decoding))
        }),
        _ => refusals(name),
    }
}

fn check_rounding(Decoding { plan, head }: &Decoding) -> Result<()> {
    head.as_ref().map_or(Ok(()), |head| head.borrow().check(plan.signed))
}

/// A link is never forgiven, since that would give a null where every other build gives its time.
fn check_unlinked(plan: &Plan, row: usize, id: &Input) -> Result<Option<u64>> {
    match id {
        Input::Text(text) if text.as_bytes().windows(3).any(|part| part == b"://") => {
            Err(error!(InvalidId, "in a bundle, only the top-level decodeMany reads links"))
        }
        _ => check_number(plan, row, id),
    }
}

fn refusals(name: &str) -> Option<Function> {
    Some(match name {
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
    let [columns, errors, allow_rounded, signed] = call.options(1, ["columns", "errors", "allowRounded", "signed"])?;
    let mut plan = Plan::new(kind, "unixMs");
    let names = (!columns.is_nothing()).then(|| columns.list());
    configure(&mut plan, names.as_deref(), [&errors.input(), &allow_rounded.input(), &signed.input()])?;
    let names = Value::list(plan.columns().iter().map(|column| column.name.as_str()));
    let is_integer = plan.kind.is_integer();
    let head = (is_integer && allow_rounded.input() != Input::Flag(true)).then(RefCell::default);
    call.keep(Decoding { plan, head })?;
    call.give_flag(is_integer)?;
    call.give(names)
}

/// Gives the row's cell in each column, or nothing for a null.
fn decode_row(call: &mut Call, check: fn(&Plan, usize, &Input) -> Result<Option<u64>>) -> Result<()> {
    let Decoding { plan, head } = call.argument(0).kept()?;
    let word = match (call.argument(1).number(), call.at(2)) {
        // Eight bytes may be an integer in binary, and would be misread if they all happened to be digits.
        (row, id @ Input::Bytes(_)) if plan.kind.is_integer() => check_number(plan, row, &id),
        (row, id) => check(plan, row, &id),
    };
    let Some(word) = word? else { return Ok(()) };
    head.as_ref().inspect(|head| head.borrow_mut().note(&[word]));
    plan.columns().iter().try_for_each(|column| {
        let mut cell = [0];
        plan.kind.write_cells(column.content, &[word], &mut cell);
        call.give_number(cell[0])
    })
}
