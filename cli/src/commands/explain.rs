//! `snowmint explain`

use crate::failure::{Failure, Outcome};
use crate::{flags::kind_help, output::Output, zone::Zone};
use snowmint::internal::now;
use snowmint_bindings::Value;
use snowmint_core::{Field, IdFormat, IdKind, Layout, MAX_SAFE_INTEGER, Time, kinds::Row};

const YEAR_US: f64 = 31_556_952e6;

#[derive(clap::Args)]
pub struct Explain {
    #[arg(required_unless_present = "layout", help = kind_help(|row| row.format != IdFormat::Uuid))]
    kind: Option<String>,
    /// Another way to give KIND
    #[arg(long, value_name = "KIND", conflicts_with = "kind")]
    layout: Option<String>,
    /// Say instead whether moving to this layout makes IDs that equal or sort below the old ones
    #[arg(long, value_name = "NEW")]
    to: Option<String>,
    /// When the move happens [default: now]
    #[arg(long, value_name = "TIME", requires = "to")]
    at: Option<String>,
    /// The time of the oldest old ID [default: the old layout's epoch]
    #[arg(long, value_name = "TIME", requires = "to")]
    since: Option<String>,
}

impl Explain {
    pub fn run(self, output: &mut Output) -> Outcome {
        let layout = match self.kind.or(self.layout).unwrap_or_default().parse()? {
            IdKind::Snowflake(layout) => layout,
            IdKind::Fixed(_) if self.to.is_some() => return Err(Failure::usage("--to is only for Snowflake layouts")),
            IdKind::Fixed(row) => return explain_format(row, output),
        };
        if let Some(new) = &self.to {
            let read = |time: Option<String>, default| time.map_or(Ok(default), |time| output.zone.read(&time));
            let period = (read(self.since, layout.epoch())?, read(self.at, now())?);
            return super::migration::explain(&layout, &Layout::parse(new)?, period, output);
        }
        if output.json {
            return output.value(&Value::map(facts(&layout)));
        }
        let runs = layout.fields().iter().map(|field| {
            let labels: String = field.labels.iter().map(|(label, value)| format!("  {label}={value}")).collect();
            (field.name.as_str(), field.bits, format!("0 to {}{labels}", grouped(field.max())))
        });
        show_bits(&layout.to_string(), runs.collect(), "VALUES", output)?;
        output.line("")?;
        let rows = summary(&layout, &output.zone, now());
        output.table(&rows.map(|(name, text)| [name.into(), text]))
    }
}

fn explain_format(row: &Row, output: &mut Output) -> Outcome {
    if row.format == IdFormat::Uuid {
        return Err(Failure::usage("each version of UUID has its own bits: name one, such as uuid7"));
    }
    let (_, widths) = (row.anatomy)(row.example)?;
    if !output.json {
        let runs = widths.into_iter().map(|(name, bits)| (name, bits, String::new())).collect();
        return show_bits(&format!("{}, such as {}", row.title, row.example), runs, "", output);
    }
    let total: u32 = widths.iter().map(|(_, bits)| bits).sum();
    let fields = widths.into_iter().scan(total, |shift, (name, bits)| {
        *shift -= bits;
        Some(Value::map([("name", name.into()), ("bits", Value::field(bits)), ("shift", Value::field(*shift))]))
    });
    output.value(&Value::map([
        ("name", row.name.into()),
        ("bits", Value::field(total)),
        ("fields", Value::list(fields)),
    ]))
}

/// A layout, for programs.
pub fn facts(layout: &Layout) -> [(&'static str, Value); 11] {
    let field = |field: &Field| {
        let labels = Value::map(field.labels.iter().map(|(label, value)| (label.as_str(), Value::field(*value))));
        let (bits, shift) = (Value::field(field.bits), Value::field(field.shift));
        Value::map([("name", field.name.as_str().into()), ("bits", bits), ("shift", shift), ("labels", labels)])
    };
    [
        ("spec", Value::Text(layout.to_string())),
        ("bits", Value::field(layout.max_id().count_ones())),
        ("fields", Value::list(layout.fields().iter().map(field))),
        ("tick_us", Value::Integer(layout.tick_micros().0)),
        ("epoch", Value::Time(layout.epoch())),
        ("expires_at", Value::Time(layout.expires_at())),
        ("ids_per_second", layout.ids_per_second().map(Value::Float).into()),
        ("max_id", Value::Big(layout.max_id().into())),
        ("fits_js_number", Value::Flag(layout.max_id() <= MAX_SAFE_INTEGER)),
        ("outgrows_js_number_at", outgrows_js_number_at(layout).map(Value::Time).into()),
        ("even_shards", even_shards(layout).map(Value::field).into()),
    ]
}

/// The highest power of two `n` for which `id % n` is even at one ID a tick: the range of a sequence's random start.
fn even_shards(layout: &Layout) -> Option<u64> {
    layout.sequence_field().map(|sequence| if sequence.shift == 0 { (sequence.max() >> 2) + 1 } else { 1 })
}

/// The start of the first tick in which some ID is above 2^53 - 1.
fn outgrows_js_number_at(layout: &Layout) -> Option<Time> {
    let time = layout.time_field();
    let other_bits = layout.max_id() & !(time.max() << time.shift);
    match other_bits > MAX_SAFE_INTEGER {
        true => Some(layout.epoch()),
        false => layout.time_of(MAX_SAFE_INTEGER + 1).ok(),
    }
}

/// Draws an ID of 64 bits or more, and lists its runs of bits. Each has a name, a width, and a text for the last column.
fn show_bits(heading: &str, runs: Vec<(&str, u32, String)>, last_column: &str, output: &mut Output) -> Outcome {
    let mut shift: u32 = runs.iter().map(|(_, bits, _)| bits).sum();
    let width = shift.max(64);
    let (mut diagram, mut marks) = ("0".repeat((width - shift) as usize), String::from("0"));
    let mut rows = vec![["", "FIELD", "BITS", last_column].map(String::from)];
    for (name, bits, text) in runs {
        // A run is drawn with its initial, unless an earlier one of another name has that.
        let mut choices = name.chars().chain('A'..='Z').chain('a'..='z').chain('!'..='~');
        let namesake = rows[1..].iter().find(|row| row[1] == name).map(|row| row[0].clone());
        let mark = namesake.unwrap_or_else(|| choices.find(|mark| !marks.contains(*mark)).into_iter().collect());
        diagram.extend([" ", &mark.repeat(bits as usize)]);
        marks += &mark;
        shift -= bits;
        rows.push([mark, name.into(), format!("{}-{shift} ({bits})", shift + bits - 1), text]);
    }
    let (top, diagram) = ((width - 1).to_string(), diagram.trim_start());
    output.line(&format!("{heading}\n\n{top:room$}0\n{diagram}\n", room = diagram.len() - 1))?;
    output.table(&rows)
}

fn summary(layout: &Layout, zone: &Zone, now: Time) -> [(&'static str, String); 7] {
    let (epoch, last) = (layout.epoch(), layout.expires_at());
    let years = |from: Time| last.since(from).0 as f64 / YEAR_US;
    let left = if last < now { "it has ended".into() } else { format!("{:.1} left", years(now.max(epoch))) };
    let generators = 1 << layout.user_fields().map(|field| field.bits).sum::<u32>();
    let capacity = match layout.ids_per_second() {
        Some(rate) if rate >= 100.0 => format!("{} IDs a second for each generator", grouped(rate as u64)),
        Some(rate) => format!("{rate} IDs a second for each generator"),
        None => format!("none: without a sequence field, it only decodes{}", renaming(layout).unwrap_or_default()),
    };
    let javascript = match outgrows_js_number_at(layout) {
        None => "every ID fits a number".into(),
        Some(time) if time <= now.max(epoch) => "IDs don't fit a number: use a bigint or a string".into(),
        Some(time) => format!("IDs fit a number only until {}", zone.show(time)),
    };
    let sharding = match even_shards(layout) {
        None | Some(1) => "uneven at low rates: shard by a hash of the ID".into(),
        Some(most) => format!("even at any rate for a power of two up to {}; for more, shard by a hash", grouped(most)),
    };
    [
        ("tick", layout.tick_micros().to_string()),
        ("epoch", zone.show(epoch).to_string()),
        ("last tick", format!("{} ({:.1} years in all; {left})", zone.show(last), years(epoch))),
        ("capacity", capacity),
        ("generators", format!("{}, one for each set of field values", grouped(generators))),
        ("JavaScript", javascript),
        ("id % n", sharding),
    ]
}

/// Advice for a layout that has its sequence under another name.
fn renaming(layout: &Layout) -> Option<String> {
    let is_counter = |name: &str| ["seq", "count", "inc", "serial", "step"].iter().any(|start| name.starts_with(start));
    let field = layout.fields().iter().find(|field| is_counter(&field.name.to_ascii_lowercase()))?;
    Some(format!("; to generate, rename {} to sequence", field.name))
}

fn grouped(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}
