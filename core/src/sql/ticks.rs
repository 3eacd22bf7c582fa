//! Between a count of ticks and a time, in integers alone, so that nothing is rounded.

use super::Dialect;
use crate::{Micros, Time};

/// How an ID counts time.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub epoch: Time,
    pub length: Micros,
    /// The highest count.
    pub last: u64,
}

impl Ticks {
    /// The time at which tick `count` starts, or NULL unless the `checks` pass and the engine has such a time.
    pub fn time(self, dialect: Dialect, count: &str, mut checks: Vec<String>) -> String {
        let (earliest, latest) = dialect.calendar();
        let first = earliest.steps_since(self.epoch, self.length);
        let last = latest.since(self.epoch).0.div_euclid(self.length.0);
        if first > 0 || last < 0 || (last as u64) < self.last {
            checks.push(format!("{count} BETWEEN {first} AND {last}"));
        }
        only_if(&checks, self.start_of(dialect, count))
    }

    fn start_of(self, dialect: Dialect, count: &str) -> String {
        let (epoch, length) = (self.epoch.unix_us(), self.length.0);
        let since = |origin: Time| format!("{count} * {length} + {}", epoch - origin.unix_us());
        let unix_us = since(Time::UNIX_EPOCH);
        match dialect {
            // An interval is multiplied as a float, which is exact for seconds but not for centuries of microseconds.
            Dialect::PostgreSql => format!(
                "(TIMESTAMP 'epoch' + ({unix_us}) / 1000000 * INTERVAL '1 second' + mod({unix_us}, 1000000) * \
                 INTERVAL '1 microsecond') AT TIME ZONE 'UTC'"
            ),
            Dialect::MySql => format!("TIMESTAMPADD(MICROSECOND, {unix_us}, TIMESTAMP '1970-01-01 00:00:00')"),
            // Counted from the year 1, no time is negative, so division rounds down.
            Dialect::Sqlite => {
                let (us, origin) = (since(Time::YEAR_1), -Time::YEAR_1.unix_s());
                let (digits, unit) = if epoch % 1_000 == 0 && length % 1_000 == 0 { (3, 1_000) } else { (6, 1) };
                format!(
                    "datetime(({us}) / 1000000 - {origin}, 'unixepoch') || printf('.%0{digits}d', ({us}) % 1000000 / {unit})"
                )
            }
            Dialect::DuckDb => format!("make_timestamptz({unix_us})"),
            Dialect::ClickHouse => format!("fromUnixTimestamp64Micro({unix_us}, 'UTC')"),
            Dialect::Spark => format!("timestamp_micros({unix_us})"),
        }
    }

    /// What `first_id` makes of the first tick that starts at `time` or later; `lowest` or `highest` beyond the ticks.
    pub fn floor(
        self,
        dialect: Dialect,
        time: &str,
        [lowest, highest]: [String; 2],
        first_id: impl Fn(&str) -> String,
    ) -> String {
        let (us, epoch, length) = (dialect.unix_us(time), self.epoch.unix_us(), self.length.0);
        let last_start =
            (i128::from(epoch) + i128::from(self.last) * i128::from(length)).min(Time::MAX.unix_us().into());
        let id = first_id(&dialect.bigint(&dialect.divide(&format!("{us} + {}", length - 1 - epoch), length)));
        format!("CASE WHEN {us} <= {epoch} THEN {lowest} WHEN {us} > {last_start} THEN {highest} ELSE {id} END")
    }
}

/// `value`, or NULL unless every check passes.
pub fn only_if(checks: &[String], value: String) -> String {
    if checks.is_empty() {
        format!("({value})")
    } else {
        format!("CASE WHEN {} THEN {value} END", checks.join(" AND "))
    }
}
