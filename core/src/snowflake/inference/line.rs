//! The rows that agree on an epoch at one scale, and how closely they do.

use super::{DAY, HOUR, MILLISECOND, MINUTE, SECOND, percentile, sample::Row, scale::Scale, sorted, trimmed};
use std::ops::RangeInclusive;

/// Times and lengths are in microseconds.
pub struct Line {
    pub scale: Scale,
    /// The rows that fit, by ID's time. There is at least one.
    pub rows: Vec<Row>,
    /// The others, still shuffled.
    pub misfits: Vec<Row>,
    /// What the stamps seem to have been cut or rounded to.
    pub precision: i128,
    /// Nine in ten of the rows that fit give an epoch between these two.
    pub low: i128,
    pub high: i128,
    band: RangeInclusive<i128>,
}

impl Line {
    pub fn through(rows: &[Row], width: u32) -> Option<Self> {
        let scale = Scale::elect(rows, width)?;
        let epochs = sorted(rows.iter().map(|row| scale.epoch_of(row)));
        // The closest third stays within one group of rows, even where a table has two groups and outliers besides.
        let third = (rows.len() / 3).max(6).min(rows.len());
        let core = epochs.windows(third).min_by_key(|core| core[third - 1] - core[0])?;
        let reach = 16 * (core[third - 1] - core[0]) + 2 * SECOND;
        let band = core[0] - reach..=core[third - 1] + reach;

        let (mut rows, misfits): (Vec<_>, Vec<_>) = rows.iter().partition(|row| band.contains(&scale.epoch_of(row)));
        let precision = precision(&rows);
        rows.sort_by_key(|row| scale.elapsed(row.id));
        let epochs: Vec<_> = epochs.into_iter().filter(|epoch| band.contains(epoch)).collect();
        let (low, high) = (percentile(&epochs, 5), percentile(&epochs, 95));
        Some(Self { scale, rows, misfits, precision, low, high, band })
    }

    pub fn holds(&self, row: &Row) -> bool {
        self.band.contains(&self.scale.epoch_of(row))
    }

    pub fn share(&self) -> f64 {
        self.rows.len() as f64 / (self.rows.len() + self.misfits.len()) as f64
    }

    pub fn tick(&self) -> i128 {
        self.scale.tick.into()
    }

    pub fn scatter(&self) -> i128 {
        self.high - self.low
    }

    /// As much of the precision as shows in the scatter. Rows made on the hour have round stamps that lost nothing.
    pub fn rounding(&self) -> i128 {
        self.precision.min(4 * self.scatter())
    }

    /// The time that the rows cover, less their longest gap, since any two bursts of rows lie on some line.
    pub fn span(&self) -> i128 {
        let stamps = trimmed(self.rows.iter().map(Row::stamp));
        let gaps = stamps.windows(2).map(|pair| pair[1] - pair[0]);
        gaps.clone().sum::<i128>() - gaps.max().unwrap_or(0)
    }

    /// Whether early and late rows give different epochs, as they do when the true slope is only near the scale's.
    pub fn drifts(&self) -> bool {
        let epochs: Vec<_> = self.rows.iter().map(|row| self.scale.epoch_of(row)).collect();
        let median = |values: &[i128]| percentile(&sorted(values.iter().copied()), 50);
        let third = epochs.len().div_ceil(3);
        let drift = (median(&epochs[..third]) - median(&epochs[epochs.len() - third..])).abs();
        // Neighbours differ by noise alone. The last term lets stamps grow a little later or earlier over the years.
        let noise = percentile(&sorted(epochs.windows(2).map(|pair| (pair[1] - pair[0]).abs())), 75);
        drift > 3 * noise + self.precision.min(SECOND) + self.tick() + self.span() / 100_000
    }
}

/// The unit that the stamps were cut to. It is found from the gaps between them, which are the same in any time zone.
fn precision(rows: &[Row]) -> i128 {
    let divides_most = |unit: &i128| {
        let whole = rows.windows(2).filter(|pair| (pair[1].stamp() - pair[0].stamp()) % unit == 0).count();
        10 * whole >= 8 * (rows.len() - 1)
    };
    [DAY, HOUR, MINUTE, SECOND, 10 * MILLISECOND, MILLISECOND].into_iter().find(divides_most).unwrap_or(1)
}
