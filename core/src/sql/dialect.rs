//! How each engine spells names, integers and times.

use crate::{Error, Quoted, Result, Time, error, option};
use std::{fmt, str::FromStr};

/// The longest name that any dialect is given, in bytes.
const MAX_NAME: usize = 255;

/// A database's kind of SQL.
///
/// ```
/// let discord: snowmint::Layout = "discord".parse()?;
/// let worker = discord.sql("id", "duckdb".parse()?, "worker")?;
/// assert_eq!(worker, discord.sql("id", snowmint::Dialect::DuckDb, "worker")?);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// `postgresql` or `postgres`, from version 14.
    PostgreSql,
    /// `mysql` or `mariadb`.
    MySql,
    /// `sqlite`
    Sqlite,
    /// `duckdb`
    DuckDb,
    /// `clickhouse`
    ClickHouse,
    /// `spark`
    Spark,
}

impl Dialect {
    /// Each dialect with its name, and then the aliases.
    #[doc(hidden)]
    pub const ALL: [(&str, Self); 8] = [
        ("postgresql", Self::PostgreSql),
        ("mysql", Self::MySql),
        ("sqlite", Self::Sqlite),
        ("duckdb", Self::DuckDb),
        ("clickhouse", Self::ClickHouse),
        ("spark", Self::Spark),
        ("postgres", Self::PostgreSql),
        ("mariadb", Self::MySql),
    ];

    /// `name` as one identifier, whatever is in it. It is refused where the engine would read it as another name.
    pub(super) fn quote(self, name: &str) -> Result<String> {
        let refuse = |cause: &str| Err(error!(InvalidOption, "the name {} {cause}", Quoted(name)));
        match self {
            _ if name.trim().is_empty() => refuse("is empty"),
            _ if name.len() > MAX_NAME => refuse(&format!("is over the limit of {MAX_NAME} bytes")),
            _ if name.contains(char::is_control) => refuse("has a line break or another control character in it"),
            Self::PostgreSql if name.len() > 63 => refuse("is over 63 bytes, where PostgreSQL would cut it short"),
            Self::MySql if name.chars().count() > 64 => refuse("is over MySQL's limit of 64 characters"),
            Self::Spark if name.contains("${") => refuse("has ${ in it, where Spark would put a variable's value"),
            Self::PostgreSql | Self::DuckDb => Ok(format!("\"{}\"", name.replace('"', "\"\""))),
            // SQLite reads an unknown name in double quotes as text, so a mistyped column would give no error.
            Self::MySql | Self::Sqlite | Self::Spark => Ok(format!("`{}`", name.replace('`', "``"))),
            Self::ClickHouse => Ok(format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`"))),
        }
    }

    /// `text` as a literal, whether or not the session takes a backslash for an escape.
    pub(super) fn literal(self, text: &str) -> String {
        let escaped = text.replace('\\', "\\\\").replace('\'', "''");
        match self {
            Self::PostgreSql => format!("E'{escaped}'"),
            Self::ClickHouse | Self::Spark => format!("'{escaped}'"),
            Self::MySql if text.contains('\\') => {
                format!("_utf8mb4 X'{}'", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
            }
            Self::MySql | Self::Sqlite | Self::DuckDb => format!("'{}'", text.replace('\'', "''")),
        }
    }

    /// A check that passes, unless `condition` holds. Then the statement fails with an error that shows `message`.
    pub(super) fn fail_if(self, condition: &str, message: &str) -> String {
        let literal = self.literal(&format!("snowmint: {message}"));
        match self {
            Self::DuckDb | Self::Spark => format!("CASE {} ELSE true END", self.fail_when(condition, message)),
            Self::ClickHouse => format!("throwIf(ifNull({condition}, 0), {literal}) = 0"),
            // In the other engines an expression can't raise an error, so it makes a mistake that the engine quotes.
            Self::PostgreSql => format!("CAST(CASE WHEN {condition} THEN {literal} ELSE 'true' END AS BOOLEAN)"),
            Self::MySql => format!("CASE WHEN {condition} THEN length({literal}) + ~0 ELSE 1 END"),
            Self::Sqlite => format!("json_extract(1, CASE WHEN {condition} THEN {literal} ELSE '$' END)"),
        }
    }

    /// A branch of a CASE that fails with `message` if `condition` holds.
    pub(super) fn fail_when(self, condition: &str, message: &str) -> String {
        let literal = self.literal(&format!("snowmint: {message}"));
        match self {
            // The error must be a result of the CASE. DuckDB skips a filter whose results it can all foresee.
            Self::DuckDb => format!("WHEN {condition} THEN error({literal})"),
            Self::Spark => format!("WHEN {condition} THEN raise_error({literal})"),
            _ => format!("WHEN NOT ({}) THEN NULL", self.fail_if(condition, message)),
        }
    }

    pub(super) fn has_uuid_type(self) -> bool {
        matches!(self, Self::PostgreSql | Self::DuckDb | Self::ClickHouse)
    }

    /// `value` as text.
    pub(super) fn text(self, value: &str) -> String {
        match self {
            Self::ClickHouse => format!("toString({value})"),
            // Any bytes are valid in this character set.
            Self::MySql => format!("CAST({value} AS CHAR CHARACTER SET latin1)"),
            Self::Spark => format!("CAST({value} AS STRING)"),
            Self::PostgreSql | Self::Sqlite | Self::DuckDb => format!("CAST({value} AS TEXT)"),
        }
    }

    /// `bytes` as hexadecimal digits, in either case.
    pub(super) fn hex(self, bytes: &str) -> String {
        match self {
            Self::PostgreSql => format!("encode({bytes}, 'hex')"),
            Self::DuckDb => format!("hex(TRY_CAST({bytes} AS BLOB))"),
            _ => format!("hex({bytes})"),
        }
    }

    /// The highest integer that its columns hold.
    pub(super) fn max_integer(self) -> u64 {
        match self {
            Self::PostgreSql | Self::Sqlite | Self::Spark => i64::MAX as u64,
            Self::MySql | Self::DuckDb | Self::ClickHouse => u64::MAX,
        }
    }

    /// The first and the last instant that its times hold.
    pub(super) fn calendar(self) -> (Time, Time) {
        let (first, end) = match self {
            // From 1900 until 2300.
            Self::ClickHouse => (-2_208_988_800_000_000, 10_413_792_000_000_000),
            _ => (Time::YEAR_1.unix_us(), Time::YEAR_10000.unix_us()),
        };
        (Time::from_unix_us(first), Time::from_unix_us(end - 1))
    }

    /// The bits of `integer` from `shift` up, and only those in `mask` if there is one.
    pub(super) fn bits(self, integer: &str, shift: u32, mask: Option<u64>) -> String {
        let shifted = match self {
            _ if shift == 0 => integer.into(),
            Self::ClickHouse => format!("bitShiftRight({integer}, {shift})"),
            Self::Spark => format!("shiftright({integer}, {shift})"),
            _ => format!("({integer} >> {shift})"),
        };
        match (self, mask) {
            (_, None) => shifted,
            (Self::ClickHouse, Some(mask)) => format!("bitAnd({shifted}, {mask})"),
            (_, Some(mask)) => format!("({shifted} & {mask})"),
        }
    }

    /// `integer` as a signed one of 64 bits.
    pub(super) fn bigint(self, integer: &str) -> String {
        match self {
            Self::MySql => format!("CAST({integer} AS SIGNED)"),
            Self::ClickHouse => format!("toInt64({integer})"),
            _ => format!("CAST({integer} AS BIGINT)"),
        }
    }

    /// Exact division of a whole number that is not negative, rounded down.
    pub(super) fn divide(self, dividend: &str, divisor: i64) -> String {
        match self {
            _ if divisor == 1 => format!("({dividend})"),
            Self::PostgreSql => format!("div({dividend}, {divisor})"),
            Self::ClickHouse => format!("intDiv({dividend}, {divisor})"),
            Self::MySql | Self::Spark => format!("(({dividend}) DIV {divisor})"),
            Self::Sqlite => format!("(({dividend}) / {divisor})"),
            Self::DuckDb => format!("(({dividend}) // {divisor})"),
        }
    }

    /// The Unix microseconds of a time.
    pub(super) fn unix_us(self, time: &str) -> String {
        match self {
            // Without a zone, `extract` is immutable, so the planner can work out a bound before it picks partitions.
            Self::PostgreSql => format!("extract(epoch FROM {time} AT TIME ZONE 'UTC') * 1000000"),
            Self::MySql => format!("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {time})"),
            Self::Sqlite => format!("CAST(round((julianday({time}) - 2440587.5) * 86400000) AS BIGINT) * 1000"),
            Self::DuckDb => format!("epoch_us(CAST({time} AS TIMESTAMPTZ))"),
            Self::ClickHouse => format!("toUnixTimestamp64Micro(toDateTime64({time}, 6, 'UTC'))"),
            Self::Spark => format!("unix_micros(CAST({time} AS TIMESTAMP))"),
        }
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        known.map_or_else(|| option::choose("dialect", name, &Self::ALL), |(_, dialect)| Ok(*dialect))
    }
}

/// Writes its name.
impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL[*self as usize].0)
    }
}
