//! `snowmint bounds`

use crate::failure::{Failure, Outcome};
use crate::{flags::kind_help, output::Output};
use snowmint_bindings::Value;
use snowmint_core::{IdKind, Time, kinds::Row};
use std::ops::Range;

#[derive(clap::Args)]
pub struct Bounds {
    #[arg(long, help = kind_help(has_bounds))]
    layout: String,
    /// What the IDs start with, before the underscore, if their kind has a prefix
    #[arg(long)]
    prefix: Option<String>,
    /// The first time inside: RFC 3339, a date (midnight in --tz), or a number with its unit, such as 1700000000s
    start: String,
    /// The first time outside
    end: String,
}

fn has_bounds(row: &Row) -> bool {
    [None, Some("")].into_iter().any(|prefix| (row.bounds)(Time::UNIX_EPOCH..Time::UNIX_EPOCH, prefix).is_ok())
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
