//! `snowmint layouts`

use super::explain;
use crate::{failure::Outcome, output::Output};
use snowmint_bindings::Value;
use snowmint_core::{Layout, Time, snowflake::PRESETS};

pub fn run(output: &mut Output) -> Outcome {
    let mut rows = vec![["NAME", "FIELDS", "TICK", "FROM", "UNTIL", "ALIASES"].map(String::from)];
    for preset in PRESETS {
        let (layout, name, aliases) = (Layout::parse(preset.spec)?, preset.names[0], &preset.names[1..]);
        if output.json {
            let names = [("name", name.into()), ("aliases", Value::list(aliases.iter().copied()))];
            output.value(&Value::map(names.into_iter().chain(explain::facts(&layout))))?;
            continue;
        }
        let date = |time: Time| output.zone.show(time).to_string().split('T').take(1).collect::<String>();
        let fields: Vec<_> = layout.fields().iter().map(|field| format!("{}:{}", field.name, field.bits)).collect();
        let (tick, from, until) = (layout.tick_micros().to_string(), date(layout.epoch()), date(layout.expires_at()));
        rows.push([name.into(), fields.join(","), tick, from, until, aliases.join(", ")]);
    }
    if output.json { Ok(()) } else { output.table(&rows) }
}
