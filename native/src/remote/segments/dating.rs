//! Dated numbers, such as 20261230000001: a date, and then a count that starts at 1 in each period.

use jiff::tz::TimeZone;
use jiff::{Timestamp, civil::Date, fmt::temporal::DateTimeParser};
use snowmint_core::option::{choose, within};
use snowmint_core::{Error, Quoted, Result, Time, error, text::trim};
use std::{fmt, ops::Range, ops::RangeInclusive, str::FromStr};

/// How often the count of dated numbers starts again.
///
/// ```no_run
/// use snowmint::{Period, Segments};
///
/// let orders = Segments::builder("postgres://db.internal/shop", "order").period(Period::Day).zone("Asia/Shanghai");
/// println!("{}", orders.build()?.next_id()?); // such as 20261230000001
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    /// Numbers start with YYYYMMDD.
    Day,
    /// Numbers start with YYYYMM.
    Month,
    /// Numbers start with YYYY.
    Year,
}

impl Period {
    #[doc(hidden)]
    pub const CHOICES: [(&str, Self); 3] = [("day", Self::Day), ("month", Self::Month), ("year", Self::Year)];

    /// How many digits the count may have. A BIGINT holds any number of 18.
    #[doc(hidden)]
    pub fn digits(self) -> RangeInclusive<u64> {
        1..=10 + u64::from(self.digits_left_out())
    }

    /// How many of the digits of YYYYMMDD its date does without.
    fn digits_left_out(self) -> u32 {
        2 * self as u32
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::CHOICES[*self as usize].0)
    }
}

/// The zone of an IANA name, or of an offset such as +08:00.
pub fn time_zone(name: &str) -> Option<TimeZone> {
    // Only an offset goes to this parser. It would also take "UTC+8", as a POSIX rule for eight hours behind UTC.
    if name.starts_with(['+', '-']) { DateTimeParser::new().parse_time_zone(name) } else { TimeZone::get(name) }.ok()
}

/// How a tag's numbers are dated. As text, in the tag's record, it is like `day,6,Asia/Shanghai`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dating {
    /// What its date names.
    pub period: Period,
    /// How many digits follow the date.
    pub digits: u64,
    /// The name of the zone whose calendar it follows.
    pub zone: String,
    rules: TimeZone,
}

impl Dating {
    pub(super) fn new(period: Period, digits: u64, zone: &str) -> Result<Self> {
        let (digits, zone) = (within("digits", digits, period.digits())?, trim(zone));
        let rules = time_zone(zone).filter(|rules| !rules.is_unknown()).ok_or_else(|| {
            let forms = "an IANA name such as Asia/Shanghai, or an offset such as +08:00";
            error!(InvalidOption, "`zone` is {}, but must be {forms}", Quoted(zone))
        })?;
        Ok(Self { period, digits, zone: zone.into(), rules })
    }

    /// What a date is multiplied by.
    fn scale(&self) -> u64 {
        10u64.pow(self.digits as u32)
    }

    /// The date that `number` starts with.
    pub(super) fn date_of(&self, number: u64) -> u64 {
        number / self.scale()
    }

    fn numbers_of(&self, date: u64) -> Range<u64> {
        date * self.scale() + 1..(date + 1) * self.scale()
    }

    /// The first number of the period that holds `time`.
    pub(super) fn first_at(&self, time: Time) -> u64 {
        let date = self.rules.to_datetime(Timestamp::from_microsecond(time.unix_us()).unwrap_or_default()).date();
        let day = date.year() as u64 * 10_000 + date.month() as u64 * 100 + date.day() as u64;
        self.numbers_of(day / 10u64.pow(self.period.digits_left_out())).start
    }

    /// The numbers that a row at `max_id` has left: those of the period at `time`, or of a later one that it is in
    /// already. They are none if that period is full.
    pub(super) fn left(&self, tag: &str, max_id: u64, time: Time) -> Result<Range<u64>> {
        let start = max_id.max(self.first_at(time));
        // A row that has given a period's last number stands at the next date's count of 0, which no number has.
        let date = self.date_of(start - 1);
        if !self.is_date(date) {
            let (tag, Self { period, digits, .. }) = (Quoted(tag), self);
            return Err(error!(
                SequenceExhausted,
                "the tag {tag} has reached {max_id}, which is past this {period}'s numbers, and is not a date followed \
                 by {digits} digits: give all its clients the same `period` and `digits`, or use a new tag"
            ));
        }
        Ok(start..self.numbers_of(date).end)
    }

    fn is_date(&self, date: u64) -> bool {
        let (year, month, day) = match self.period {
            Period::Day => (date / 10_000, date / 100 % 100, date % 100),
            Period::Month => (date / 100, date % 100, 1),
            Period::Year => (date, 1, 1),
        };
        year.try_into().is_ok_and(|year| Date::new(year, month as i8, day as i8).is_ok())
    }

    /// How many of a period's numbers one range may span, so that restarts don't use the period up.
    pub(super) fn longest_range(&self) -> u64 {
        (self.scale() - 1) / 100
    }

    /// The error for a period that has no numbers `left`.
    pub(super) fn full(&self, tag: &str, left: Range<u64>) -> Error {
        let (tag, date, period) = (Quoted(tag), self.date_of(left.end - 1), self.period);
        error!(
            SequenceExhausted,
            "the tag {tag} has no numbers left for {date}, and gives more when that {period} is over. Each process \
             skips what is left of its ranges when it ends, so lower the row's step, or raise `digits` for all its clients"
        )
    }
}

impl fmt::Display for Dating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.period, self.digits, self.zone)
    }
}

impl FromStr for Dating {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.splitn(3, ',');
        let [period, digits, zone] = [(); 3].map(|()| parts.next().unwrap_or_default());
        Self::new(choose("period", period, &Period::CHOICES)?, digits.parse().unwrap_or_default(), zone)
    }
}

#[cfg(test)]
#[path = "dating_tests.rs"]
mod tests;
