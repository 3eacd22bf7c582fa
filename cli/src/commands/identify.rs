//! `snowmint identify`

use crate::failure::{Failure, Outcome};
use crate::output::{Output, printable};
use crate::{rounding::RoundingFlag, source};
use snowmint::{Confidence, Kind, Reading, Result};
use snowmint_bindings::{Value, identify::describe};
use snowmint_core::{Quoted, error, time::written::Written};

#[derive(clap::Args)]
pub struct Identify {
    /// IDs, links or timestamps; with none, they are read from standard input, one a line
    #[arg(value_name = "TEXT", allow_negative_numbers = true)]
    texts: Vec<String>,
    #[command(flatten)]
    rounding: RoundingFlag,
}

impl Identify {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (mut is_first, mut rounding) = (true, self.rounding.check_for(true)?);
        source::each_item(&self.texts, output, |text, line, output| {
            let readings = readings(text).unwrap_or_else(|error| {
                output.report(&source::located(Failure::from(error), line));
                Vec::new()
            });
            // Timestamps often end in zeros, so only what is best read as a Snowflake ID is checked.
            if let Some(Reading { kind: Kind::Snowflake(_), id, .. }) = readings.first() {
                rounding.check(id)?;
            }
            if output.json {
                let readings = Value::list(readings.iter().map(describe));
                return output.value(&Value::map([("input", text.into()), ("readings", readings)]));
            }
            if !std::mem::take(&mut is_first) {
                output.line("")?;
            }
            show(text, &readings, output)
        })?;
        rounding.finish()
    }
}

fn readings(text: &str) -> Result<Vec<Reading>> {
    Some(snowmint::identify(text)?).filter(|readings| !readings.is_empty()).ok_or_else(|| {
        if let [Some(_), Some(_)] = Written::read(text) {
            return error!(InvalidTime, "{} could have the day or the month first: write the year first", Quoted(text));
        }
        let fix = "if it has a layout of its own, pass that to \"snowmint decode --layout\"";
        error!(InvalidId, "{} is no ID or timestamp that snowmint knows, with a plausible date: {fix}", Quoted(text))
    })
}

fn show(text: &str, readings: &[Reading], output: &mut Output) -> Outcome {
    let caveat = match readings {
        [] => "  (no reading)".into(),
        _ if readings.iter().all(|reading| reading.confidence == Confidence::Certain) => String::new(),
        [first, ..] if first.confidence == Confidence::Certain => {
            format!("  ({} readings, best first)", readings.len())
        }
        [_] => "  (a guess)".into(),
        _ => format!("  ({} guesses, best first)", readings.len()),
    };
    output.line(&(printable(text.trim(), &[]) + &caveat))?;
    let width = readings.iter().map(|reading| name(reading.kind).len()).max().unwrap_or(0);
    for (index, reading) in readings.iter().enumerate() {
        let mut parts = vec![format!("{:8}", reading.confidence.as_str()), format!("{:width$}", name(reading.kind))];
        parts.extend(reading.time.map(|time| output.zone.show(time).to_string()));
        parts.extend((reading.id != text.trim()).then(|| format!("id={}", reading.id)));
        parts.extend(reading.fields.iter().map(|(name, value)| format!("{name}={value}")));
        output.line(&format!("  {}", parts.join("  ").trim_end()))?;
        // A run of readings with one note gets it once, at its end.
        if readings.get(index + 1).is_none_or(|next| next.note != reading.note) {
            output.line(&format!("{:12}{}", "", reading.note))?;
        }
    }
    Ok(())
}

fn name(kind: Kind) -> String {
    match kind {
        Kind::Snowflake(layout) => layout.into(),
        Kind::Timestamp(Some(unit)) => format!("timestamp ({})", unit.as_str()),
        other => other.as_str().into(),
    }
}
