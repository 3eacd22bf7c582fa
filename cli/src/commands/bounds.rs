//! `snowmint bounds`

use crate::failure::{Failure, Outcome};
use crate::{decoder::layout_or, output::Output};
use snowmint_bindings::Value;
use snowmint_core::{ObjectId, TypeId, Ulid};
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
        let (low, high) = match self.layout.to_ascii_lowercase().as_str() {
            "typeid" => {
                let prefix = self.prefix.ok_or_else(|| Failure::usage("typeid needs --prefix, which may be empty"))?;
                let uuids = snowmint::uuid7_bounds(start, end)?;
                ends(TypeId::new(&prefix, uuids.start)?..TypeId::new(&prefix, uuids.end)?)
            }
            _ if self.prefix.is_some() => return Err(Failure::usage("--prefix is only for --layout typeid: drop it")),
            "ulid" => ends(Ulid::bounds(start, end)?),
            "objectid" => ends(ObjectId::bounds(start, end)?),
            "uuid7" => ends(snowmint::uuid7_bounds(start, end)?),
            "uuid" => return Err(Failure::usage("bounds are for one version of UUID: pass --layout uuid7")),
            _ => ends(layout_or(&self.layout, "objectid, uuid7, ulid and typeid")?.bounds(start, end)?),
        };
        if output.json {
            let (low, high) = (("low", Value::Text(low)), ("high", Value::Text(high)));
            return output.value(&Value::map([low, high, ("start", Value::Time(start)), ("end", Value::Time(end))]));
        }
        let [start, end] = [start, end].map(|time| output.zone.show(time).to_string());
        output.table(&[["id >=".into(), low, start], ["id <".into(), high, end]])
    }
}

fn ends(range: Range<impl ToString>) -> (String, String) {
    (range.start.to_string(), range.end.to_string())
}
