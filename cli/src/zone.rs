//! The zone that `--tz` names.

use crate::failure::{Failure, Outcome};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, civil::DateTime};
use snowmint_core::{Quoted, Time};
use std::fmt;

/// UTC unless asked, so that no result depends on the machine's settings.
#[derive(Clone, Default)]
pub struct Zone {
    /// None for UTC.
    rules: Option<TimeZone>,
    is_given: bool,
}

impl Zone {
    pub fn parse(name: &str) -> Outcome<Self> {
        let zone = match name.trim() {
            "UTC" | "utc" | "Z" => return Ok(Self { rules: None, is_given: true }),
            "local" => TimeZone::try_system()
                .map_err(|cause| Failure::usage(format!("--tz is \"local\", but this system names no zone: {cause}"))),
            name => snowmint::internal::time_zone(name).ok_or_else(|| unknown(name)),
        };
        Ok(Self { rules: Some(zone?), is_given: true })
    }

    /// Whether the user named it, even as UTC.
    pub fn is_given(&self) -> bool {
        self.is_given
    }

    /// The instant at which this zone's clocks showed `civil`. If they showed it twice, this is the first.
    pub fn instant_of(&self, civil: DateTime) -> Option<Timestamp> {
        self.rules.as_ref().unwrap_or(&TimeZone::UTC).to_timestamp(civil).ok()
    }

    /// Reads a time as the library does, except that a bare date starts at midnight in this zone.
    pub fn read(&self, text: &str) -> Outcome<Time> {
        let time = Time::parse(text)?;
        let is_date = !text.contains(':') && text.matches('-').count() == 2;
        let Some(zone) = self.rules.as_ref().filter(|_| is_date) else { return Ok(time) };
        let midnight = Timestamp::from_microsecond(time.unix_us())
            .and_then(|midnight| zone.to_timestamp(Offset::UTC.to_datetime(midnight)));
        Ok(midnight.map_or(time, |midnight| Time::from_unix_us(midnight.as_microsecond())))
    }

    pub fn rules(&self) -> TimeZone {
        self.rules.clone().unwrap_or(TimeZone::UTC)
    }

    pub fn show(&self, time: Time) -> Shown<'_> {
        Shown { zone: self, time, always_microseconds: false }
    }
}

fn unknown(name: &str) -> Failure {
    let forms = "an IANA name such as Asia/Shanghai, an offset such as +08:00, or local";
    Failure::usage(format!("--tz is {}, but must be {forms}", Quoted(name)))
}

/// RFC 3339, with milliseconds even when they are zero: programs that read a column guess one format for all of it.
pub struct Shown<'a> {
    zone: &'a Zone,
    time: Time,
    pub always_microseconds: bool,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // After the year 9999 there are no zone rules, and no RFC 3339.
        let Ok(instant) = Timestamp::from_microsecond(self.time.unix_us()) else { return self.time.fmt(f) };
        let digits = if self.always_microseconds || self.time.unix_us() % 1_000 != 0 { 6 } else { 3 };
        // RFC 3339 has no room for the seconds that some old offsets had.
        match self
            .zone
            .rules
            .as_ref()
            .and_then(|zone| Offset::from_seconds(zone.to_offset(instant).seconds() / 60 * 60).ok())
        {
            Some(offset) => write!(f, "{:.digits$}", instant.display_with_offset(offset)),
            None => write!(f, "{instant:.digits$}"),
        }
    }
}
