//! Finds the line that the rows bear out, or says why there is none.

use super::{HOUR, MILLISECOND, MINUTE, SECOND, extent, line::Line, percentile, roughly, sample::Row, sorted};
use crate::{Error, Result, error};

pub const MIN_ROWS: usize = 12;
const MIN_SHARE: f64 = 0.6;
/// Over this many times the stamps' scatter, scales that are 2.4% apart differ by about five times the scatter.
const SPAN_PER_SCATTER: i128 = 200;
/// A counter may grow this fast in a second, and be near some scale by chance, so a slower line needs a longer span.
const COUNTER_RATE: i128 = 10_000;
const SLOW_SPAN_PER_SCATTER: i128 = 10_000;
/// Stamps that happen to agree for a moment are still taken to be this uncertain.
const MIN_SCATTER: i128 = 50 * MILLISECOND;
/// Where a field stands above time, it is taken to leave at least this many bits for time and all that is below it.
const MIN_WIDTH: u32 = 32;

/// `rows` are a shuffled sample of `count` rows.
pub fn best_line(rows: &[Row], count: u64) -> Result<Line> {
    if rows.len() < MIN_ROWS {
        return Err(error!(
            InvalidOption,
            "too few rows to infer a layout: got {} different ones, and it takes at least {MIN_ROWS}, made well apart",
            rows.len()
        ));
    }
    // This comes first, since a counter could gain exactly 1,024 a second.
    if extent(rows.iter().map(|row| row.id.into())) < 4 * i128::from(count) {
        return Err(error!(
            InvalidId,
            "the IDs are nearly consecutive, so they come from an auto-increment counter and hold no time: check the \
             column"
        ));
    }
    // A field above time parts the rows into one line for each of its values, until its bits are left out.
    let mut best = checked_line(rows);
    let used_bits = rows.iter().fold(0, |bits, row| bits | row.id);
    for width in (MIN_WIDTH..64).rev().filter(|width| used_bits >> width & 1 == 1) {
        let to_beat = best.as_ref().map_or(0.0, |line| line.share() + 0.01);
        if to_beat >= 1.0 {
            break;
        }
        let joins_lines = |line: &Line| line.rows.iter().any(|row| (row.id ^ line.rows[0].id) >> width != 0);
        let is_better = |line: &Line| line.share() > to_beat && joins_lines(line) && check(line).is_ok();
        if let Some(line) = Line::through(rows, width).filter(is_better) {
            best = Ok(line);
        }
    }
    best
}

fn checked_line(rows: &[Row]) -> Result<Line> {
    let Some(line) = Line::through(rows, 64) else { return Err(explain(rows, Flaw::OtherSlope)) };
    check(&line).map_err(|flaw| explain(rows, flaw))?;
    Ok(line)
}

enum Flaw {
    OtherSlope,
    TooBrief { span: i128, scatter: i128, needed: i128 },
    FewFit { share: f64 },
    TwoLines(Error),
}

fn check(line: &Line) -> Result<(), Flaw> {
    check_slope(line)?;
    if let Some(rival) = rival(line) {
        return Err(Flaw::TwoLines(two_lines(line, &rival)));
    }
    if line.share() < MIN_SHARE {
        return Err(Flaw::FewFit { share: line.share() });
    }
    Ok(())
}

fn check_slope(line: &Line) -> Result<(), Flaw> {
    let (span, scatter) = (line.span(), line.scatter().max(line.rounding()).max(line.tick()).max(MIN_SCATTER));
    let needed = scatter * if line.scale.rate() < COUNTER_RATE { SLOW_SPAN_PER_SCATTER } else { SPAN_PER_SCATTER };
    if line.drifts() {
        Err(Flaw::OtherSlope)
    } else if span < needed {
        Err(Flaw::TooBrief { span, scatter, needed })
    } else {
        Ok(())
    }
}

/// A second line, through the rows that the first leaves out. A tail of very late stamps is too loose to be one.
fn rival(line: &Line) -> Option<Line> {
    [line.scale.width, 64].into_iter().filter_map(|width| Line::through(&line.misfits, width)).find(|rival| {
        let is_apart = rival.scale != line.scale || (rival.low - line.low).abs() > 10 * rival.scatter() + MINUTE;
        is_apart && rival.rows.len() >= MIN_ROWS && check_slope(rival).is_ok()
    })
}

fn two_lines(one: &Line, other: &Line) -> Error {
    let gap = (one.low - other.low).abs();
    if one.scale == other.scale && (gap - HOUR).abs() < MINUTE {
        return error!(
            InvalidTime,
            "some stamps are an hour from the rest, as in local time with daylight saving: give the times with their \
             zone, or in UTC"
        );
    }
    let period = |line: &Line| (line.rows[0].time, line.rows[line.rows.len() - 1].time);
    let (early, late) = (period(one).min(period(other)), period(one).max(period(other)));
    error!(
        InvalidLayout,
        "the rows follow two layouts, one from about {} to {} and one from about {} to {}: the layout or the stamps' \
         zone changed, so infer from each part alone",
        early.0,
        early.1,
        late.0,
        late.1
    )
}

/// The error for rows that fit no layout. Their line's `flaw` may be an accident, so plainer causes are looked for first.
fn explain(rows: &[Row], flaw: Flaw) -> Error {
    let slopes: Vec<_> = rows
        .windows(2)
        .map(|pair| (i128::from(pair[1].id) - i128::from(pair[0].id), pair[1].stamp() - pair[0].stamp()))
        .filter(|&(gain, wait)| gain != 0 && wait != 0)
        .collect();
    let rising = slopes.iter().filter(|(gain, wait)| gain.signum() == wait.signum()).count();
    let span = extent(rows.iter().map(Row::stamp));
    match flaw {
        Flaw::TwoLines(error) => error,
        _ if span < SPAN_PER_SCATTER * MIN_SCATTER || 2 * slopes.len() < rows.len() => error!(
            InvalidTime,
            "the rows span too little time to tell the shift from the tick: most are within {} or share a stamp; give \
             rows from a longer period",
            roughly(span.max(SECOND))
        ),
        _ if 10 * rising < 7 * slopes.len() => error!(
            InvalidId,
            "the IDs are not time-ordered: the later of two rows has the higher ID in {}% of pairs; check both \
             columns, since random or hashed IDs have no layout",
            100 * rising / slopes.len()
        ),
        Flaw::TooBrief { span, scatter, needed } => error!(
            InvalidTime,
            "the rows span too little time to tell the shift from the tick, or from a steady counter: {} without \
             their longest gap, with stamps uncertain by {}; give rows that span {} or more, or finer stamps",
            roughly(span),
            roughly(scatter),
            roughly(needed)
        ),
        Flaw::FewFit { share } => error!(
            InvalidLayout,
            "only {:.0}% of the rows fit any one layout: check that the times are those of creation, and leave out \
             imported rows",
            100.0 * share
        ),
        Flaw::OtherSlope => error!(
            InvalidId,
            "the IDs grow by about {} a second, but not by a steady power of two in a tick of 1us, 10us and so on to \
             1s: they may come from an auto-increment counter, have another tick, or span too little time to tell",
            percentile(&sorted(slopes.iter().map(|(gain, wait)| gain * SECOND / wait)), 50)
        ),
    }
}
