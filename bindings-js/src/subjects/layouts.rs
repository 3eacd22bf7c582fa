//! `Layout`, `formatId` and `parseId`.

use crate::{Arguments, named};
use snowmint_bindings::{Input, Value, layouts};
use snowmint_core::{Layout, Result};
use std::cell::RefCell;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    let layout = || layout_of(arguments.at(0));
    let big = |id: u64| Value::Big(id.into());
    Ok(Some(match name {
        "presets" => Value::list(Layout::preset_names()),
        "layout" => describe(&layout()?),
        "checkedId" => {
            let id = arguments.at(1).id()?;
            layout()?.time_of(id).map(|_| big(id))?
        }
        "unixMs" => {
            let allow_rounded = arguments.only_option(2, "allowRounded")?.flag("allow_rounded")?;
            Value::Integer(layouts::time_of(&layout()?, arguments.at(1), allow_rounded)?.unix_ms())
        }
        "compose" => {
            let (time, layout) = (arguments.at(1).time()?, layout()?);
            big(layout.compose(time, layouts::field_values(&named(arguments.rest(2))))?)
        }
        "bounds" => {
            let range = layout()?.bounds(arguments.at(1).time()?, arguments.at(2).time()?)?;
            Value::list([Value::Big(range.start), Value::Big(range.end)])
        }
        "formatId" => Value::Text(layouts::encoding(arguments.at(1))?.format(arguments.at(0).id()?)),
        "parseId" => big(layouts::parse_id(arguments.at(0), arguments.at(1))?),
        _ => return Ok(None),
    }))
}

/// Parsing a spec takes longer than the rest of a call, so the last layout is kept, except where bytes matter more.
fn layout_of(spec: &Input) -> Result<Layout> {
    thread_local!(static LAST: RefCell<Option<(String, Layout)>> = const { RefCell::new(None) });
    let Some(text) = spec.text().filter(|_| cfg!(not(target_family = "wasm"))) else { return layouts::layout(spec) };
    LAST.with_borrow_mut(|last| match last {
        Some((known, layout)) if known == text => Ok(layout.clone()),
        _ => Ok(last.insert((text.into(), layouts::layout(spec)?)).1.clone()),
    })
}

fn describe(layout: &Layout) -> Value {
    let fields = layout.fields().iter().map(|field| {
        let labels = field
            .labels
            .iter()
            .map(|(label, value)| Value::list([Value::Integer(*value as i64), label.as_str().into()]));
        Value::map([
            ("name", field.name.as_str().into()),
            ("bits", Value::Integer(field.bits.into())),
            ("shift", Value::Integer(field.shift.into())),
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
