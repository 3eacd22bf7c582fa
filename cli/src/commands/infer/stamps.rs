//! Reads times as databases and spreadsheets export them.

use crate::failure::Outcome;
use crate::zone::Zone;
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use snowmint_core::snowflake::looks_like_float;
use snowmint_core::time::{timestamps::Count, written::Written};
use snowmint_core::{Quoted, Time, Unit, error};
use std::ops::Range;

/// 1990 to 2100, in Unix seconds. Units are a thousand times apart, so at most one puts a number here.
const PLAUSIBLE: Range<i64> = 631_152_000..4_102_444_800;
/// The start of 1970, as a spreadsheet's serial number.
const SERIAL_1970: f64 = 25_569.0;
const DAY_MS: f64 = 86_400_000.0;

/// A cell's time if the day comes first, and if the month does. It has at least one.
pub type Stamp = [Option<Time>; 2];

pub struct Stamps<'a> {
    zone: &'a Zone,
    unit: Option<Unit>,
    /// Whether a time with no zone has been met, with no `--tz` to give it one.
    pub lacks_zone: bool,
}

impl<'a> Stamps<'a> {
    pub fn new(zone: &'a Zone, unit: Option<Unit>) -> Self {
        Self { zone, unit, lacks_zone: false }
    }

    pub fn read(&mut self, text: &str) -> Outcome<Stamp> {
        let stamp = match self.read_number(text).or_else(|| self.read_iso(text)) {
            Some(time) => [Some(time); 2],
            None => Written::read(text).map(|date| match date? {
                Written { time, has_offset: true, .. } => Some(time),
                Written { time, .. } => self.move_to_zone(time),
            }),
        };
        if stamp != [None; 2] {
            return Ok(stamp);
        }
        let cause = match (Count::parse(text), self.unit) {
            (Some(_), Some(_)) => "is over 285,000 years from 1970: check --unit",
            (Some(_), None) => {
                "is no time from 1990 to 2099, in any unit or as a spreadsheet's serial number: check --time-column, or \
                 pass --unit for an older or later Unix time"
            }
            _ if text.contains(['e', 'E']) && looks_like_float(text) => {
                "is a number that a spreadsheet has rounded: export it again from the source, with the column as text"
            }
            _ => {
                "is not a time: export it like 2024-01-01 10:00:00, with or without a fraction and an offset, or as a \
                 Unix number"
            }
        };
        Err(error!(InvalidTime, "{} {cause}", Quoted(text)).into())
    }

    fn read_number(&mut self, text: &str) -> Option<Time> {
        let unix = |unit| Count::parse(text)?.since_1970(unit);
        match self.unit {
            Some(unit) => unix(unit),
            None => {
                let plausible = Unit::ALL.iter().filter_map(|(_, unit)| unix(*unit)).find(is_plausible);
                plausible.or_else(|| self.move_to_zone(serial(text).filter(is_plausible)?))
            }
        }
    }

    fn read_iso(&mut self, text: &str) -> Option<Time> {
        // jiff would take a number such as 20240101 for a date.
        if Count::parse(text).is_some() {
            return None;
        }
        // A time with an offset is tried first, since `DateTime` would accept it too, and ignore the offset.
        match text.parse::<Timestamp>() {
            Ok(instant) => Some(Time::from_unix_us(instant.as_microsecond())),
            Err(_) => self.in_zone(text.parse().ok().filter(|_| !text.contains('['))?),
        }
    }

    /// For a time with no zone that was read as if it were in UTC.
    fn move_to_zone(&mut self, time: Time) -> Option<Time> {
        self.in_zone(Offset::UTC.to_datetime(Timestamp::from_microsecond(time.unix_us()).ok()?))
    }

    fn in_zone(&mut self, civil: DateTime) -> Option<Time> {
        self.lacks_zone |= !self.zone.is_given();
        self.zone.instant_of(civil).map(|instant| Time::from_unix_us(instant.as_microsecond()))
    }
}

fn is_plausible(time: &Time) -> bool {
    PLAUSIBLE.contains(&time.unix_s())
}

/// A spreadsheet keeps a time as a count of days, to the millisecond. Its fraction may follow a comma.
fn serial(text: &str) -> Option<Time> {
    let days: f64 = text.replacen(',', ".", 1).parse().ok()?;
    Count::Float(((days - SERIAL_1970) * DAY_MS).round()).since_1970(Unit::Milliseconds)
}
