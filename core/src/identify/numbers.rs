//! Bare numbers, which fit several layouts and units at once. Dates rule some out; the rest are ranked, never settled.

use super::Confidence::{self, Likely, Possible};
use super::{Kind, Reading, clocks, services};
use crate::snowflake::rounding::looks_rounded;
use crate::text::{digits, list};
use crate::time::timestamps::{Count, TimeFits};
use crate::{Encoding, Layout, Micros, Time, Unit};

const DAY_S: i64 = 86_400;
/// A layout of 64 bits passes this within weeks of its epoch. A smaller number was cut short, or is something else.
pub const LEAST_ID: u64 = 1 << 52;

/// The presets, those most often met first, each with the year before which it had no IDs.
const CANDIDATES: [(&str, i64); 18] = [
    ("twitter", 2010),
    ("discord", 2015),
    ("instagram", 2011),
    ("mastodon", 2016),
    ("tiktok", 2014),
    ("standard", 2026),
    ("sonyflake", 2014),
    ("atproto-tid", 2022),
    ("tsid", 2020),
    ("classic", 2010),
    ("business", 2010),
    ("yitter", 2020),
    ("js53", 2026),
    ("sonyflake-v2", 2025),
    ("leaf", 2010),
    ("flake-idgen", 2010),
    ("baidu", 2016),
    ("seata", 2020),
];

/// The start of a year, to within a day.
pub fn about(year: i64) -> i64 {
    (year - 1970) * 31_556_952
}

pub fn is_usual(time: Time) -> bool {
    (about(2000)..about(2040)).contains(&time.unix_s())
}

/// A day's grace allows for clocks and zones that are set wrong.
pub fn is_future(time: Time, now: Time) -> bool {
    time.unix_s() > now.unix_s() + DAY_S
}

/// By chance, a number lands in the last two days under one layout in thousands.
pub fn is_recent(time: Time, now: Time) -> bool {
    time.unix_s() > now.unix_s() - 2 * DAY_S && !is_future(time, now)
}

pub fn read(number: u64, now: Time) -> Vec<Reading> {
    let mut readings = snowflakes(number, now);
    for reading in clocks::read(number, now).into_iter().chain(timestamp(&number.to_string())) {
        // Tweets and Discord messages are far more common than such fine times, so those don't go first without a reason.
        let place = match reading.time {
            _ if reading.confidence == Likely => 0,
            Some(time) if is_usual(time) => readings.len().min(2),
            _ => readings.len(),
        };
        readings.insert(place, reading);
    }
    // A number that JavaScript rounded has fewer zeros than a spreadsheet leaves, so three are enough for a warning. A time
    // that ends in six gets none, since it is more probably a round time.
    let ends_in_zeros = looks_rounded(number) || (number >= 10u64.pow(17) && number.is_multiple_of(1_000));
    if ends_in_zeros && !is_bound(number, &readings) {
        let is_round_time = |reading: &Reading| reading.kind.is_time() && number.is_multiple_of(1_000_000);
        for reading in readings.iter_mut().filter(|reading| !is_round_time(reading)) {
            reading.note +=
                " It ends in zeros, so it may be an ID that a spreadsheet or a float rounded: digits may be lost.";
        }
    }
    readings
}

/// Whether it is the bound of a range: a time, and then only zero bits. A round time gives it decimal zeros too.
fn is_bound(number: u64, readings: &[Reading]) -> bool {
    // Most layouts have 22 bits or more below the time. Fewer are too often zero in a real ID, so the time must be round.
    let starts_a_second = |reading: &Reading| {
        matches!(reading.kind, Kind::Snowflake(_))
            && reading.fields.iter().all(|(_, value)| *value == 0)
            && reading.time.is_some_and(|time| time.unix_us() % 1_000_000 == 0)
    };
    // Each decimal zero makes a zero bit, so a number that was cut to 1.21292E+18 has many.
    !number.is_multiple_of(10u64.pow(12)) && (number.is_multiple_of(1 << 22) || readings.iter().any(starts_a_second))
}

/// A negative number, as the unsigned one with the same 64 bits.
pub fn read_overflowed(text: &str, now: Time) -> Option<Vec<Reading>> {
    let size = digits(text.strip_prefix(['-', '−'])?).filter(|size| (LEAST_ID..=1 << 63).contains(size))?;
    let id = size.wrapping_neg();
    let note = "An ID that overflowed a signed column would be this one. If you know its layout, \
                \"snowmint decode --signed\" gives its time.";
    let unsigned = Reading::new(Kind::Overflowed, id, None, Possible, note);
    Some([unsigned].into_iter().chain(snowflakes(id, now)).collect())
}

/// Numbers that aren't plain decimal: seconds with a fraction, hex, a TSID or an AT Protocol TID.
pub fn read_other_spellings(text: &str, now: Time) -> Vec<Reading> {
    if let Ok(number) = Encoding::Hex.parse(text) {
        return read(number, now);
    }
    let spelt = [(Encoding::Base32Sortable, "atproto-tid"), (Encoding::Crockford32, "tsid")];
    let spelt = spelt.into_iter().filter_map(|(encoding, preset)| {
        let mut readings = snowflakes(encoding.parse(text).ok()?, now).into_iter();
        Some(Reading { confidence: Likely, ..readings.find(|reading| reading.kind == Kind::Snowflake(preset))? })
    });
    let may_have_fraction =
        |time: &Reading| matches!(time.kind, Kind::Timestamp(Some(Unit::Seconds | Unit::Milliseconds)));
    spelt.chain(timestamp(text).filter(may_have_fraction)).collect()
}

/// `id` as one preset reads it.
pub fn snowflake(preset: &'static str, id: u64, confidence: Confidence, note: &str) -> Option<Reading> {
    read_in(&Layout::parse(preset).ok()?, preset, id, confidence, note)
}

fn read_in(layout: &Layout, preset: &'static str, id: u64, confidence: Confidence, note: &str) -> Option<Reading> {
    let fields = layout.value_fields().map(|field| (field.name.clone(), field.read(id))).collect();
    Some(Reading {
        fields,
        ..Reading::new(Kind::Snowflake(preset), id, Some(layout.time_of(id).ok()?), confidence, note)
    })
}

fn snowflakes(id: u64, now: Time) -> Vec<Reading> {
    // No preset has so small an ID after its first day. Leaving early saves time on a line of many small numbers.
    if id < 1 << 32 {
        return Vec::new();
    }
    let plausible = |(preset, first_year): (&'static str, i64)| {
        let layout = Layout::parse(preset).ok()?;
        let time = layout.time_of(id).ok()?;
        // Every small number decodes to a layout's first moments.
        let too_early = time.unix_s() < about(first_year) || time < layout.epoch() + Micros(DAY_S * 1_000_000);
        match is_recent(time, now) {
            _ if too_early || is_future(time, now) => None,
            true => read_in(&layout, preset, id, Likely, "A guess, ranked high for being from the last two days."),
            false => read_in(&layout, preset, id, Possible, "A guess: the number alone doesn't say its layout."),
        }
    };
    // LinkedIn keeps its time where the classic layout does.
    let with_twin = |reading: Reading| {
        let is_twin = reading.kind == Kind::Snowflake("classic");
        let twin = is_twin.then(|| services::linkedin(id, reading.confidence, &reading.note)).flatten();
        [reading].into_iter().chain(twin)
    };
    CANDIDATES.into_iter().filter_map(plausible).flat_map(with_twin).collect()
}

/// The one unit, if any, that puts `count` between 1973 and 2286.
fn timestamp(text: &str) -> Option<Reading> {
    let count = Count::parse(text)?;
    let is_plausible = |time: &Time| (100_000_000..10_000_000_000).contains(&time.unix_s());
    let (unit, time) =
        Unit::ALL.iter().find_map(|(_, unit)| Some((*unit, count.since_1970(*unit).filter(is_plausible)?)))?;
    let read_as = |unit, name| count.since_1970(unit).map(|wrong| format!(" Read as {name}, it would be {wrong}."));
    let (name, mistake) = match unit {
        Unit::Seconds => ("seconds", read_as(Unit::Milliseconds, "milliseconds")),
        Unit::Milliseconds => ("milliseconds", read_as(Unit::Seconds, "seconds")),
        Unit::Microseconds => ("microseconds", None),
        Unit::Nanoseconds => ("nanoseconds", None),
    };
    // Few clocks fill every digit of the nanoseconds, but a rounded ID ends in zeros too.
    let is_coarse = |count: u64| count.is_multiple_of(if looks_rounded(count) { 1_000_000 } else { 1_000 });
    let has_reason = unit != Unit::Nanoseconds || digits(text).is_some_and(is_coarse);
    let confidence = if has_reason && is_usual(time) { Likely } else { Possible };
    let note = format!("Unix {name}.{} {}", mistake.unwrap_or_default(), columns_note(time));
    Some(Reading::new(Kind::Timestamp(Some(unit)), text, Some(time), confidence, &note))
}

pub fn columns_note(time: Time) -> String {
    let fits = TimeFits::of(time);
    let all = [
        ("a signed INT", fits.signed_int),
        ("an unsigned INT", fits.unsigned_int),
        ("MySQL's TIMESTAMP", fits.mysql_timestamp),
        ("MySQL's DATETIME", fits.mysql_datetime),
    ];
    let columns = |wanted| list(all.into_iter().filter(|(_, fits)| *fits == wanted).map(|(name, _)| name));
    match (columns(true), columns(false)) {
        (fitting, others) if others.is_empty() => format!("In seconds it fits {fitting}."),
        (fitting, others) if fitting.is_empty() => format!("In seconds it fits none of {others}."),
        (fitting, others) => format!("In seconds it fits {fitting}; it does not fit {others}."),
    }
}
