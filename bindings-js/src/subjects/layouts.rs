//! `Layout`, `formatId` and `parseId`.

use crate::call::{Call, Function};
use snowmint_bindings::{Value, generators::clock_reading, layouts};
use snowmint_core::{Layout, Result, snowflake::IdText};

/// A [`Subject`](crate::Subject).
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "presets" => |call| call.give(Value::list(Layout::preset_names())),
        "newLayout" => |call| {
            let layout = layouts::layout(&call.at(0))?;
            call.keep(layout.clone())?;
            call.give(describe(&layout))
        },
        "decode" => decode,
        "isValid" => |call| call.give_flag(layouts::is_valid(call.argument(0).kept()?, &call.at(1))),
        "unixMs" => |call| {
            let allow_rounded = call.option(2, "allowRounded")?.flag("allow_rounded")?;
            call.give_number(layouts::time_of(call.argument(0).kept()?, &call.at(1), allow_rounded)?.unix_ms())
        },
        "compose" => |call| {
            let (layout, time): (&Layout, _) = (call.argument(0).kept()?, call.at(1).time()?);
            call.give_id(layout.compose(time, layouts::field_values(&call.argument(2).named()))?)
        },
        "bounds" => |call| {
            let ids = call.argument(0).kept::<Layout>()?.bounds(call.at(1).time()?, call.at(2).time()?)?;
            call.give(Value::list([Value::Big(ids.start), Value::Big(ids.end)]))
        },
        "beyondDate" => |call| Err(clock_reading(&call.at(0))?.beyond("the range of a Date")),
        "formatId" => {
            |call| call.give_text(layouts::encoding(&call.at(1))?.format_into(call.at(0).id()?, &mut IdText::default()))
        }
        "parseId" => |call| call.give_id(layouts::parse_id(&call.at(0), &call.at(1))?),
        _ => return None,
    })
}

/// Gives the ID, its Unix milliseconds, and the value of each other field.
fn decode(call: &mut Call) -> Result<()> {
    let (layout, id): (&Layout, _) = (call.argument(0).kept()?, call.at(1).id()?);
    call.give_id(id)?;
    call.give_number(layout.time_of(id)?.unix_ms())?;
    layout.value_fields().try_for_each(|field| call.give_number(field.read(id) as i64))
}

/// A `Shape` of `js/shape.ts`.
fn describe(layout: &Layout) -> Value {
    let fields = layout.fields().iter().map(|field| {
        let labels =
            field.labels.iter().map(|(label, value)| Value::list([Value::field(*value), label.as_str().into()]));
        Value::map([
            ("name", field.name.as_str().into()),
            ("bits", Value::field(field.bits)),
            ("shift", Value::field(field.shift)),
            ("labels", Value::list(labels)),
        ])
    });
    Value::map([
        ("spec", Value::Text(layout.to_string())),
        ("fields", Value::list(fields)),
        ("epoch", Value::Time(layout.epoch())),
        ("tickUs", Value::Integer(layout.tick_micros().0)),
        ("expiresAt", Value::Time(layout.expires_at())),
        ("idsPerSecond", layout.ids_per_second().map(Value::Float).into()),
    ])
}
