//! Reads times as databases export them.

use crate::failure::Outcome;
use crate::zone::Zone;
use jiff::{Timestamp, civil::DateTime};
use snowmint_core::identify::exported_time;
use snowmint_core::time::timestamps::Count;
use snowmint_core::{Quoted, Time, Unit, error};
use std::ops::Range;

/// 1990 to 2100, in Unix seconds. Units are a thousand times apart, so at most one puts a number here.
const PLAUSIBLE: Range<i64> = 631_152_000..4_102_444_800;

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

    pub fn read(&mut self, text: &str) -> Outcome<Time> {
        if let Some(count) = Count::parse(text) {
            return self.read_number(count, text);
        }
        let time =
            self.read_iso(&text.replacen('/', "-", 2)).map(|instant| Time::from_unix_us(instant.as_microsecond()));
        Ok(time.or_else(|| exported_time(text)).ok_or_else(|| {
            let forms = "2024-01-01 10:00:00, with or without a fraction and an offset, or as a Unix number";
            error!(InvalidTime, "{} is not a time: export it like {forms}", Quoted(text))
        })?)
    }

    fn read_number(&self, count: Count, text: &str) -> Outcome<Time> {
        let text = Quoted(text);
        Ok(match self.unit {
            Some(unit) => count
                .since_1970(unit)
                .ok_or_else(|| error!(InvalidTime, "{text} is over 285,000 years from 1970: check --unit")),
            None => Unit::ALL
                .iter()
                .filter_map(|(_, unit)| count.since_1970(*unit))
                .find(|time| PLAUSIBLE.contains(&time.unix_s()))
                .ok_or_else(|| {
                    error!(InvalidTime, "{text} is not a Unix time from 1990 to 2099 in any unit: pass --unit")
                }),
        }?)
    }

    fn read_iso(&mut self, text: &str) -> Option<Timestamp> {
        // A time with an offset is tried first, since `DateTime` would accept it too, and ignore the offset.
        text.parse().ok().or_else(|| {
            let civil: DateTime = text.parse().ok().filter(|_| !text.contains('['))?;
            self.lacks_zone |= !self.zone.is_given();
            self.zone.instant_of(civil)
        })
    }
}
