//! `snowmint infer`

mod orders;
mod reading;
mod stamps;

use crate::csv::Table;
use crate::failure::{Blame, Failure, Outcome};
use crate::{output::Output, reader::Spelling, rounding::RoundingFlag};
use reading::Reading;
use snowmint_bindings::Value;
use snowmint_core::{Code, Encoding, Inferred};
use stamps::Stamps;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Infer {
    /// A table of IDs and creation times; "-" is standard input
    #[arg(long, value_name = "FILE")]
    csv: PathBuf,
    /// The column that holds the IDs
    #[arg(long, value_name = "NAME")]
    column: String,
    /// The column that holds the times; those with no zone need --tz
    #[arg(long, value_name = "NAME")]
    time_column: String,
    /// For Unix times: s, ms, us or ns [default: the one that gives a year from 1990 to 2099]
    #[arg(long)]
    unit: Option<String>,
    /// decimal, hex, crockford32, base62 or base32-sortable
    #[arg(long, default_value = "decimal")]
    encoding: String,
    /// Read a negative ID as one that overflowed a signed 64-bit column
    #[arg(long)]
    signed: bool,
    #[command(flatten)]
    rounding: RoundingFlag,
}

impl Infer {
    pub fn run(self, output: &mut Output) -> Outcome {
        let encoding: Encoding = self.encoding.parse()?;
        let unit = self.unit.as_deref().map(str::parse).transpose()?;
        let spelling = Spelling::new(encoding == Encoding::Decimal, self.signed)?;
        let rounding = self.rounding.check_for(encoding == Encoding::Decimal)?;
        let is_id = |text: &str| spelling.read(text, |id| encoding.parse(id)).is_ok();
        let table = Table::open(&self.csv, &self.column, is_id, output)?;
        let time_column = table.header.other_column("--time-column", &self.time_column)?;
        let zone = output.zone.clone();
        let mut stamps = Stamps::new(&zone, unit);
        let mut reading = Reading::of(table, time_column, (&spelling, encoding), rounding, &mut stamps)?;

        if stamps.lacks_zone {
            let fix = "name the zone that they are in, as in --tz UTC or --tz Asia/Shanghai";
            let message = format!("the times have no zone, and a wrong one would move the epoch by its offset: {fix}");
            return Err(Failure::new(Blame::DataOrHost, Code::InvalidTime.as_str(), message));
        }
        if let Some(first) = reading.first_unreadable.take() {
            // If most rows can't be read, the rest are no fair sample of the table.
            if reading.unreadable > reading.used {
                return Err(first.followed_by(&format!("Rows that can't be read: {}", reading.unreadable)));
            }
            output.warn(&format!(
                "skipped rows that can't be read: {}; the first is {}",
                reading.unreadable, first.message
            ));
        }
        let inferred = reading.orders.settled()?.finish().map_err(|refusal| {
            let failure = Failure { blame: Blame::DataOrHost, ..refusal.into() };
            match reading.nulls {
                0 => failure,
                nulls => failure.followed_by(&format!("Rows skipped for a null cell: {nulls}")),
            }
        })?;
        if output.json { output.value(&describe(inferred, &reading)) } else { show(inferred, &reading, output) }
    }
}

fn describe(inferred: Inferred, reading: &Reading) -> Value {
    let count = |count: u64| Value::Integer(count as i64);
    Value::map([
        ("spec", Value::Text(inferred.layout.to_string())),
        ("preset", inferred.preset.map(Value::from).into()),
        ("error_ms", count(inferred.error_ms)),
        ("rows", count(inferred.rows)),
        ("old_keys", count(inferred.old_keys)),
        ("share_fit", Value::Float(inferred.share_fit)),
        ("null_rows", count(reading.nulls)),
        ("unreadable_rows", count(reading.unreadable)),
        ("notes", Value::list(inferred.notes.into_iter().map(Value::Text))),
    ])
}

fn show(inferred: Inferred, reading: &Reading, output: &mut Output) -> Outcome {
    let Inferred { layout, preset, error_ms, rows, old_keys, share_fit, notes, .. } = inferred;
    let mut lines = vec![
        ["spec".into(), layout.to_string()],
        ["preset".into(), preset.unwrap_or("none; to generate, divide opaque into the old generator's fields").into()],
        ["error".into(), format!("{error_ms} ms")],
        // Rounded down, so that 100% means every row.
        ["fit".into(), format!("{}% of {} rows", (share_fit * 1_000.0).floor() / 10.0, rows - old_keys)],
    ];
    let skipped = [("old keys", old_keys), ("null rows", reading.nulls), ("unreadable rows", reading.unreadable)];
    let skipped = skipped.into_iter().filter(|(_, count)| *count > 0);
    lines.extend(skipped.map(|(name, count)| [name.into(), format!("{count}, skipped")]));
    lines.extend(notes.into_iter().map(|note| ["note".into(), note]));
    output.table(&lines)
}
