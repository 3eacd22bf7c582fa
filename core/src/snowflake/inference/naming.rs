//! Picks the epoch that a line allows: a preset's, then a round one, and otherwise the likeliest.

use super::{DAY, HOUR, MILLISECOND, MINUTE, SECOND, line::Line, percentile, roughly, sorted};
use crate::snowflake::PRESETS;
use crate::{Layout, Micros, Result, error};

/// Every zone is a whole number of these from UTC.
const QUARTER_HOUR: i128 = 15 * MINUTE;
const FURTHEST_ZONE: i128 = 14 * HOUR;
/// A delay or a difference of clocks that all stamps may share, and still match a preset or a midnight.
const SHARED_DELAY: i128 = SECOND;
/// A queue or a bad clock can delay every stamp by this much, while few epochs are so near a round one by chance.
const LONG_DELAY: i128 = 5 * MINUTE;
/// With a larger error, an epoch that is no preset's would be a guess.
const MAX_ERROR: i128 = 6 * HOUR;

pub struct Named {
    pub layout: Layout,
    pub preset: Option<&'static str>,
    /// In microseconds.
    pub error: i128,
    pub notes: Vec<String>,
}

/// Where the true epoch lies.
struct Interval {
    earliest: i128,
    likeliest: i128,
    latest: i128,
}

impl Interval {
    /// Stamps are mostly late, so the epoch is near the low end. Even the promptest may be late, hence the room below.
    fn of(line: &Line, rounding: i128) -> Self {
        let lost = (rounding - line.tick()).max(0);
        Self {
            earliest: line.low - line.scatter() - line.tick(),
            likeliest: (line.low + lost).min(line.high),
            latest: line.high + rounding,
        }
    }

    fn holds(&self, epoch: i128, slack: i128) -> bool {
        (self.earliest - slack..=self.latest + slack).contains(&epoch)
    }

    fn error_of(&self, epoch: i128) -> i128 {
        (epoch - self.earliest).max(self.latest - epoch)
    }

    /// The likeliest epoch that is a whole number of `step`s from `origin`, if it is allowed.
    fn on_grid(&self, origin: i128, step: i128, slack: i128) -> Option<i128> {
        let nearest = origin + (self.likeliest - origin + step / 2).div_euclid(step) * step;
        self.holds(nearest, slack).then_some(nearest)
    }

    /// A wide interval holds a quarter hour by chance.
    fn on_quarter_hour_from(&self, origin: i128) -> Option<i128> {
        self.on_grid(origin, QUARTER_HOUR, SHARED_DELAY).filter(|_| self.latest - self.earliest < QUARTER_HOUR / 2)
    }
}

/// A preset with the line's shift and tick.
struct Candidate {
    name: &'static str,
    layout: Layout,
    /// Its epoch as the line would see it, which differs if the line counts a constant field as part of time.
    epoch: i128,
}

pub fn name(line: &Line) -> Result<Named> {
    let interval = Interval::of(line, line.rounding());
    let candidates = candidates(line);
    let mut matches = candidates.iter().filter(|preset| interval.holds(preset.epoch, SHARED_DELAY));
    let Some(first) = matches.next() else { return custom(line, &interval, &candidates) };

    let error = interval.error_of(first.epoch);
    let alike = matches.map(|other| {
        format!("{} fits as well as {}: times can't show how the bits below time are divided", other.name, first.name)
    });
    let loose = (error >= QUARTER_HOUR).then(|| {
        let (error, name) = (roughly(error), first.name);
        format!("the stamps fix the epoch only to within {error}, so one that is merely near {name}'s would fit too")
    });
    let apart = (!interval.holds(first.epoch, 0)).then(|| {
        let (gap, name) = (roughly((first.epoch - interval.likeliest).abs()), first.name);
        let side = if first.epoch > interval.likeliest { "before" } else { "after" };
        format!(
            "the stamps put the epoch {gap} {side} {name}'s: either they are all off by that much, or the epoch is not \
             {name}'s, so look for it in the old generator's code"
        )
    });
    let assumed = format!(
        "the fields are assumed to be {}'s, since times can't show how the bits below time are divided: compare them \
         with the old generator's",
        first.name
    );
    let notes = alike.chain(loose).chain(apart).chain([assumed]).collect();
    Ok(Named { layout: first.layout.clone(), preset: Some(first.name), error, notes })
}

fn candidates(line: &Line) -> Vec<Candidate> {
    let candidate = |name: &'static str| {
        let layout = Layout::parse(name).ok()?;
        if (layout.time_field().shift, layout.tick_micros().0) != (line.scale.shift, line.scale.tick) {
            return None;
        }
        let epoch_of = |id| Some(i128::from(layout.time_of(id).ok()?.unix_us()) - line.scale.elapsed(id));
        let epochs = sorted(line.rows.iter().map(|row| epoch_of(row.id)).collect::<Option<Vec<_>>>()?);
        let epoch = percentile(&epochs, 0);
        (epoch == percentile(&epochs, 100)).then_some(Candidate { name, layout, epoch })
    };
    PRESETS.iter().filter_map(|preset| candidate(preset.names[0])).collect()
}

fn custom(line: &Line, interval: &Interval, candidates: &[Candidate]) -> Result<Named> {
    let zoned = candidates.iter().find_map(|preset| {
        let epoch = interval.on_quarter_hour_from(preset.epoch)?;
        ((epoch - preset.epoch).abs() <= FURTHEST_ZONE).then_some((epoch, preset))
    });
    let midnight = interval.on_grid(0, DAY, SHARED_DELAY);
    let (epoch, epoch_note) = if let Some((epoch, preset)) = zoned {
        let (offset, name) = (utc_offset(epoch - preset.epoch), preset.name);
        let note = format!("if the stamps are local time at {offset}, the layout is {name}: give their zone");
        (epoch, Some(note))
    } else if let Some(epoch) = midnight {
        (epoch, None)
    } else if let Some(epoch) = interval.on_quarter_hour_from(0) {
        let offset = utc_offset(from_midnight(epoch));
        let note = format!(
            "the epoch is {offset} from midnight UTC: either it is a local midnight, or the stamps are local time and \
             it is wrong by that much, so check their zone"
        );
        (epoch, Some(note))
    } else {
        let whole_ms = interval.likeliest.div_euclid(MILLISECOND) * MILLISECOND;
        let epoch = interval.on_grid(0, SECOND, 0).unwrap_or(whole_ms);
        (epoch, near_miss(epoch, candidates))
    };

    // Rows that are made at one time of day all lose the same to a date, which leaves no scatter to show it.
    let rounding = if midnight == Some(epoch) { line.rounding() } else { line.precision };
    let error = Interval::of(line, rounding).error_of(epoch);
    if error > MAX_ERROR {
        return Err(error!(
            InvalidTime,
            "the IDs have {} bits below a tick of {}, but the stamps fix the epoch only to within {}, and no preset \
             matches: give stamps that have the time of day, taken as the rows were made",
            line.scale.shift,
            Micros(line.scale.tick),
            roughly(error)
        ));
    }
    if epoch + error < -FURTHEST_ZONE {
        return Err(error!(
            InvalidLayout,
            "the IDs have {} bits below a tick of {}, but their epoch would be before 1970, so a field with one value \
             probably stands above time: give rows from several workers",
            line.scale.shift,
            Micros(line.scale.tick)
        ));
    }
    let above_note = (line.scale.width < 64).then(|| {
        "a field stands above time, and is named high: if its lowest bits never vary in these rows, it is wider than \
         shown and time is narrower"
            .into()
    });
    Ok(Named {
        layout: layout(line, epoch)?,
        preset: None,
        error,
        notes: epoch_note.into_iter().chain(above_note).collect(),
    })
}

/// A note for an epoch that may be a preset's or a midnight, seen through stamps that are all late or all early.
fn near_miss(epoch: i128, candidates: &[Candidate]) -> Option<String> {
    let presets = candidates.iter().map(|preset| (epoch - preset.epoch, format!("{}'s", preset.name)));
    let midnight = (from_midnight(epoch), "midnight UTC".into());
    let (gap, mark) = presets.chain([midnight]).find(|(gap, _)| gap.abs() <= LONG_DELAY)?;
    let (side, gap) = (if gap > 0 { "after" } else { "before" }, roughly(gap.abs()));
    Some(format!(
        "the epoch is {gap} {side} {mark}: if the stamps are all off by that much, so is the epoch, beyond the stated \
         error, so look for it in the old generator's code before you generate"
    ))
}

/// How far `time` is after the nearest midnight in UTC.
fn from_midnight(time: i128) -> i128 {
    (time + DAY / 2).rem_euclid(DAY) - DAY / 2
}

fn layout(line: &Line, epoch: i128) -> Result<Layout> {
    let (shift, tick) = (line.scale.shift, Micros(line.scale.tick));
    let bits = if line.rows.iter().any(|row| row.id > i64::MAX as u64) { 64 } else { 63 };
    let width = line.scale.width.min(bits);
    let high = if width < bits { format!("high:{},", bits - width) } else { String::new() };
    Layout::parse(&format!("{high}time:{},opaque:{shift};tick={tick};epoch={epoch}us", width - shift))
}

fn utc_offset(micros: i128) -> String {
    let minutes = micros.abs() / MINUTE;
    format!("{}{:02}:{:02}", if micros < 0 { '-' } else { '+' }, minutes / 60, minutes % 60)
}
