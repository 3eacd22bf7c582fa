//! Works out a layout from rows that have an ID and a creation time.
//!
//! The slope of ID against time gives the shift and the tick (`scale`). What is left of each stamp is then the epoch,
//! give or take lateness and rounding (`line`). `fit` refuses a line that the rows don't bear out, and `naming` turns
//! one that they do into a preset or a spec.

mod fit;
mod line;
mod naming;
mod sample;
mod scale;

use super::rounding::looks_rounded;
use crate::{Layout, Result, Time, error};
use fit::MIN_ROWS;
use line::Line;
use sample::{Row, Sample};
use std::collections::BTreeSet;

/// No counter reaches this, and a common layout passes it within minutes of its epoch.
const OLD_KEY_LIMIT: u64 = 1 << 40;
/// How many of the newest rows are kept, since a recent change of layout may have too few rows to be in a sample.
const NEWEST: usize = 16;

const MILLISECOND: i128 = 1_000;
const SECOND: i128 = 1_000 * MILLISECOND;
const MINUTE: i128 = 60 * SECOND;
const HOUR: i128 = 60 * MINUTE;
const DAY: i128 = 24 * HOUR;

/// The layout that a table's rows point to, and how well it fits them.
///
/// ```
/// use snowmint::{Layout, Time, Unit};
///
/// let rows = (0..100).map(|row: i64| {
///     let unix_ms = 1_700_000_000_000 + row * 3_600_007;
///     let id = ((unix_ms - 1_420_070_400_000) as u64) << 22;
///     (id, Time::from_unix(unix_ms + row % 5, Unit::Milliseconds).unwrap())
/// });
/// let inferred = Layout::infer(rows)?;
/// assert_eq!(inferred.preset, Some("discord"));
/// assert!(inferred.error_ms < 10);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inferred {
    /// Unless it is a preset, the bits below time are one field named `opaque`, so it decodes but can't generate.
    pub layout: Layout,
    /// The first preset that has this shift, tick and epoch.
    pub preset: Option<&'static str>,
    /// How far the epoch, and so each decoded time, may be from the truth. A delay that all stamps share can't be seen.
    pub error_ms: u64,
    /// How many rows were read.
    pub rows: u64,
    /// How many of those were set aside as old auto-increment keys.
    pub old_keys: u64,
    /// The share of the other rows that fit, from 0 to 1. In a large table it is measured on a sample.
    pub share_fit: f64,
    /// What to check before relying on the layout, as sentences for people.
    pub notes: Vec<String>,
}

impl Layout {
    /// Works out the layout of IDs from the times at which their rows were made. Memory is bounded, and the order of
    /// the rows makes no difference. Where they don't settle the layout, the error says why.
    pub fn infer(rows: impl IntoIterator<Item = (u64, Time)>) -> Result<Inferred> {
        let mut inference = Inference::default();
        rows.into_iter().for_each(|(id, time)| inference.push(id, time));
        inference.finish()
    }
}

/// [`Layout::infer`], for a caller that comes by its rows one at a time.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Inference {
    /// Small IDs are sampled apart, so that any number of old keys can't crowd out the rest.
    small: Sample,
    large: Sample,
    newest: BTreeSet<Row>,
}

impl Inference {
    /// Takes one row.
    pub fn push(&mut self, id: u64, time: Time) {
        let row = Row { time, id };
        if id < OLD_KEY_LIMIT { &mut self.small } else { &mut self.large }.push(row);
        sample::keep_highest(&mut self.newest, row, NEWEST);
    }

    /// The layout of the rows so far.
    pub fn finish(&self) -> Result<Inferred> {
        let refusal = match self.infer_from(&self.large, &self.small) {
            Err(refusal) if self.small.count > 0 => refusal,
            outcome => return outcome,
        };
        // A narrow layout's own IDs are small.
        self.infer_from(&self.small.joined(&self.large), &Sample::default()).map_err(|of_all| {
            match (self.large.count, self.small.count) {
                (large, _) if large >= MIN_ROWS as u64 => refusal,
                (large @ 1.., small) if small >= MIN_ROWS as u64 => error!(
                    InvalidOption,
                    "too few rows: {small} look like auto-increment keys, which leaves {large}; give at least \
                     {MIN_ROWS} with large IDs"
                ),
                _ => of_all,
            }
        })
    }

    fn infer_from(&self, sample: &Sample, set_aside: &Sample) -> Result<Inferred> {
        let line = fit::best_line(&sample.rows(), sample.count)?;
        let naming::Named { layout, preset, error, mut notes } = naming::name(&line)?;
        notes.extend(self.doubt_of_newest(&line));
        notes.extend(doubt_of_rounding(&line.rows));

        let aside = set_aside.rows();
        let misfits = aside.iter().filter(|row| !line.holds(row)).count() as u128;
        let old_keys = (u128::from(set_aside.count) * misfits).checked_div(aside.len() as u128).unwrap_or(0) as u64;
        Ok(Inferred {
            layout,
            preset,
            error_ms: (error as u64).div_ceil(1_000),
            rows: self.small.count + self.large.count,
            old_keys,
            share_fit: line.share(),
            notes,
        })
    }

    fn doubt_of_newest(&self, line: &Line) -> Option<String> {
        let misfits: Vec<_> = self.newest.iter().rev().take_while(|row| !line.holds(row)).collect();
        let (count, since) = (misfits.len(), misfits.last()?.time);
        (count >= 3).then(|| {
            format!(
                "the newest {count} rows, from {since} on, don't fit: unless their times are wrong, the layout has \
                 changed, so infer it again from recent rows alone"
            )
        })
    }
}

fn doubt_of_rounding(rows: &[Row]) -> Option<String> {
    rows.iter().all(|row| looks_rounded(row.id)).then(|| {
        "the IDs have only zeros after their 15th digit, so a spreadsheet has probably rounded them, and their low \
         fields are lost: export them again from the source, with the column as text"
            .into()
    })
}

/// A length of time, roughly, for a message.
fn roughly(micros: i128) -> String {
    let units = [(DAY, "days"), (HOUR, "hours"), (MINUTE, "minutes"), (SECOND, "seconds")];
    let (unit, name) = units.into_iter().find(|(unit, _)| micros >= 2 * unit).unwrap_or((MILLISECOND, "ms"));
    format!("{} {name}", (micros + unit / 2) / unit)
}

/// The value that `percent` of the `sorted` ones are below. There must be at least one.
fn percentile(sorted: &[i128], percent: usize) -> i128 {
    sorted[((sorted.len() - 1) * percent + 50) / 100]
}

fn sorted(values: impl IntoIterator<Item = i128>) -> Vec<i128> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable();
    values
}

/// The values in order, without a few at each end, which may be strays.
fn trimmed(values: impl IntoIterator<Item = i128>) -> Vec<i128> {
    let values = sorted(values);
    let strays = (values.len() / 100).max(1).min(values.len() / 4);
    values[strays..values.len() - strays].into()
}

fn extent(values: impl IntoIterator<Item = i128>) -> i128 {
    let values = trimmed(values);
    values[values.len() - 1] - values[0]
}
