//! `snowmint bounds`

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use snowmint_bindings::Value;
use snowmint_core::IdKind;
use std::ops::Range;

#[derive(clap::Args)]
pub struct Bounds {
    /// A preset, a spec, "objectid", "uuid7", "ulid" or "typeid"
    #[arg(long)]
    layout: String,
    /// With typeid: what comes before the underscore
    #[arg(long)]
    prefix: Option<String>,
    /// The first time inside: RFC 3339, a date (midnight in --tz), or a number with its unit, such as 1700000000s
    start: String,
    /// The first time outside
    end: String,
}

impl Bounds {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (start, end) = (output.zone.read(&self.start)?, output.zone.read(&self.end)?);
        let Range { start: low, end: high } = match (self.layout.parse()?, self.prefix.as_deref()) {
            (IdKind::Fixed(row), prefix) => (row.bounds)(start..end, prefix)?,
            (IdKind::Snowflake(_), Some(_)) => return Err(Failure::usage("Snowflake IDs have no --prefix: drop it")),
            (IdKind::Snowflake(layout), None) => {
                let ids = layout.bounds(start, end)?;
                ids.start.to_string()..ids.end.to_string()
            }
        };
        if output.json {
            let (low, high) = (("low", Value::Text(low)), ("high", Value::Text(high)));
            return output.value(&Value::map([low, high, ("start", Value::Time(start)), ("end", Value::Time(end))]));
        }
        let [start, end] = [start, end].map(|time| output.zone.show(time).to_string());
        output.table(&[["id >=".into(), low, start], ["id <".into(), high, end]])
    }
}
