//! `snowmint partitions`

use super::sql::print;
use crate::failure::{Failure, Outcome};
use crate::{flags::kind_help, output::Output};
use jiff::{Span, Timestamp, civil::Date, tz::TimeZone};
use snowmint_core::sql::{Partitioning, Period};
use snowmint_core::{Time, formats::shape::Shape};

/// MySQL takes 8,192 partitions, and two are for the IDs outside every period.
const MAX_PERIODS: usize = 8_190;

#[derive(clap::Args)]
pub struct Partitions {
    /// postgresql or mysql
    dialect: String,
    /// The table's name, without its schema
    table: String,
    #[arg(long, help = kind_help(|row| row.sql.is_some_and(Shape::is_uuid)) + " (for postgresql)")]
    layout: String,
    /// How much time each partition holds; it starts at midnight in --tz
    #[arg(long, value_enum)]
    every: Every,
    /// The column that holds the IDs
    #[arg(long, value_name = "NAME", default_value = "id")]
    column: String,
    /// A time in the first partition: a date, RFC 3339, or a number with its unit
    start: String,
    /// The first time that needs no partition of its own
    end: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Every {
    Day,
    Month,
    Year,
}

impl Partitions {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (dialect, kind) = (self.dialect.parse()?, self.layout.parse()?);
        let (start, end) = (output.zone.read(&self.start)?, output.zone.read(&self.end)?);
        if start >= end {
            return Err(Failure::usage(format!("the start, {start}, must be before the end, {end}")));
        }
        let periods = periods(self.every, start, end, &output.zone.rules())
            .map_err(|_| Failure::usage("the partitions must be within the years 1 to 9998"))?;
        if periods.len() > MAX_PERIODS {
            let fix = "pass a longer --every, or a shorter range";
            return Err(Failure::usage(format!("that is over the limit of {MAX_PERIODS} partitions: {fix}")));
        }
        let partitioning = Partitioning { dialect, kind: &kind, table: &self.table, column: &self.column };
        print(&partitioning.statements(&periods)?, output)
    }
}

/// The calendar's periods that overlap `start..end`, and one more than the limit at most.
fn periods(every: Every, start: Time, end: Time, zone: &TimeZone) -> Result<Vec<Period>, jiff::Error> {
    let day = zone.to_datetime(Timestamp::from_microsecond(start.unix_us())?).date();
    let (mut first_day, length, label) = match every {
        Every::Day => (day, Span::new().days(1), "%Y_%m_%d"),
        Every::Month => (day.first_of_month(), Span::new().months(1), "%Y_%m"),
        Every::Year => (day.first_of_year(), Span::new().years(1), "%Y"),
    };
    let midnight = |day: Date| zone.to_timestamp(day.into()).map(|time| Time::from_unix_us(time.as_microsecond()));
    let mut periods = Vec::new();
    while midnight(first_day)? < end && periods.len() <= MAX_PERIODS {
        let next = first_day.checked_add(length)?;
        periods.push(Period {
            label: first_day.strftime(label).to_string(),
            start: midnight(first_day)?,
            end: midnight(next)?,
        });
        first_day = next;
    }
    Ok(periods)
}
