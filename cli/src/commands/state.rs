//! `snowmint state`

use crate::failure::{Blame, Failure, Outcome};
use crate::{output::Output, stdio::Blocking};
use snowmint::internal::{StateRecord, StateSummary, now};
use snowmint_bindings::Value;
use snowmint_core::{Layout, Micros, snowflake::issuing::Space};
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;

const RISK: &str = "\
A reset forgets every ID that was issued ahead of the clock. When the clock reaches those times, the same IDs can be
issued again, and new IDs will sort before them until then. Reset only if the clock is right now, and those IDs are gone
or a duplicate would be caught.
";

#[derive(clap::Args)]
pub struct State {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only the file that this layout uses
    #[arg(long, global = true)]
    layout: Option<String>,
    /// The folder that generators were given [default: SNOWMINT_STATE_DIR, or the account's]
    #[arg(long, global = true, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    state_dir: Option<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Bring state that is ahead of the clock back to now, at the risk of duplicate IDs
    Reset {
        /// Accept the risk without being asked
        #[arg(long)]
        yes: bool,
    },
}

impl State {
    pub fn run(self, output: &mut Output) -> Outcome {
        let space = self.layout.as_deref().map(|layout| Space::of(&Layout::parse(layout)?)).transpose()?;
        let (folder, mut records) = StateRecord::list(self.state_dir.as_deref().map(Path::new))?;
        records.retain(|record| space.is_none_or(|space| record.is_for(&space)));
        if let Some(Action::Reset { yes }) = self.action {
            if records.is_empty() {
                let message =
                    format!("there is no state file to reset in {}: check --state-dir and --layout", folder.display());
                return Err(Failure::new(Blame::DataOrHost, "state_unavailable", message));
            }
            reset(&records, yes, output)?;
        }
        let mut files = Vec::new();
        for record in &records {
            match record.summary() {
                Ok(summary) => files.push((record.path.as_path(), summary)),
                Err(error) => output.report(&error.into()),
            }
        }
        if output.json {
            let files = Value::list(files.iter().map(|(path, summary)| describe(path, summary)));
            return output.value(&Value::map([("folder", path_value(&folder)), ("files", files)]));
        }
        let count = if records.len() == 1 { "1 state file".into() } else { format!("{} state files", records.len()) };
        output.table(&[[format!("{count} in {}", folder.display())]])?;
        files.iter().try_for_each(|(path, summary)| show(path, summary, output))
    }
}

fn reset(records: &[StateRecord], confirmed: bool, output: &mut Output) -> Outcome {
    let paths: String = records.iter().map(|record| format!("  {}\n", record.path.display())).collect();
    output.tell(&format!("{RISK}\nTo be reset:\n{paths}\n"));
    if !confirmed {
        confirm(output)?;
    }
    // A damaged file is skipped, so that the others are still reset. It is reported when the files are shown.
    records.iter().filter(|record| record.summary().is_ok()).try_for_each(|record| Ok(record.reset()?))
}

fn confirm(output: &mut Output) -> Outcome {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err(Failure::usage(
            "nothing was reset, since there is no terminal to ask on: pass --yes to accept the risk",
        ));
    }
    output.tell("Type yes to reset: ");
    let mut answer = Vec::new();
    let typed = BufReader::new(Blocking(io::stdin()).take(1_024)).read_until(b'\n', &mut answer);
    typed.map_err(|cause| Failure::reading("the answer", cause))?;
    match answer.trim_ascii().eq_ignore_ascii_case(b"yes") {
        true => Ok(()),
        false => Err(Failure::new(Blame::DataOrHost, "cancelled", "nothing was reset")),
    }
}

/// How far the file is ahead of the clock. The clock is read last, or a running generator would seem to be ahead.
fn lead(summary: &StateSummary) -> Micros {
    summary.last_tick.max(summary.highest_clock).map_or(Micros(0), |latest| latest.since(now()).max(Micros(0)))
}

fn presets(space: Space) -> Vec<&'static str> {
    let uses_it = |name: &&str| Layout::parse(name).and_then(|layout| Space::of(&layout)) == Ok(space);
    Layout::preset_names().filter(uses_it).collect()
}

fn path_value(path: &Path) -> Value {
    Value::Text(path.display().to_string())
}

fn describe(path: &Path, summary: &StateSummary) -> Value {
    Value::map([
        ("path", path_value(path)),
        ("presets", Value::list(presets(summary.space))),
        ("tick_us", Value::Integer(summary.space.tick.0)),
        ("epoch", Value::Time(summary.space.epoch)),
        ("last_tick", summary.last_tick.map(Value::Time).into()),
        ("highest_clock", summary.highest_clock.map(Value::Time).into()),
        ("ahead_ms", Value::Integer(lead(summary).as_ms())),
    ])
}

fn show(path: &Path, summary: &StateSummary, output: &mut Output) -> Outcome {
    let shown = |time: Option<_>| time.map_or("none".into(), |time| output.zone.show(time).to_string());
    let status = match lead(summary).as_ms() {
        0 => "ok".into(),
        ms => format!(
            "AHEAD of the clock by {:#}: wait, or correct the clock, or if it is right see \"snowmint state reset\"",
            jiff::SignedDuration::from_millis(ms)
        ),
    };
    let presets = presets(summary.space).join(", ");
    let rows = [
        ("file", path.file_name().unwrap_or_default().display().to_string()),
        ("presets", if presets.is_empty() { "none".into() } else { presets }),
        ("last tick", shown(summary.last_tick)),
        ("highest clock", shown(summary.highest_clock)),
        ("status", status),
    ];
    output.line("")?;
    output.table(&rows.map(|(name, text)| [name.into(), text]))
}
