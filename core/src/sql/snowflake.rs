//! Expressions for Snowflake IDs.

use super::Dialect;
use super::ticks::{Ticks, only_if};
use crate::text::{list, trim};
use crate::{Field, Layout, Quoted, Result, Time, error};

impl Layout {
    /// A SQL expression for one `part` of the IDs in an integer `column`: `"time"`, or another field's name. It gives
    /// NULL for a value that is no ID of this layout. With `"floor"`, the column holds times, and the expression gives
    /// the start of [`Layout::bounds`] for each. The column's name is quoted.
    pub fn sql(&self, column: &str, dialect: Dialect, part: &str) -> Result<String> {
        let column = dialect.quote(column)?;
        match (trim(part), self.value_fields().find(|field| field.name == trim(part))) {
            (_, Some(found)) => Ok(field(self, found, dialect, &column)),
            ("time", _) => Ok(time(self, dialect, &column)),
            ("floor", _) => floor(self, dialect, &column),
            _ => {
                let parts = list(self.fields().iter().map(|field| field.name.as_str()).chain(["floor"]));
                Err(error!(InvalidField, "`part` is {}, but must be one of: {parts}", Quoted(part)))
            }
        }
    }
}

/// `id` in a type with room for every shift. OR takes only integers, so the engine refuses a float, which has lost digits.
fn widened(dialect: Dialect, id: &str) -> String {
    match dialect {
        Dialect::PostgreSql | Dialect::Spark => format!("({id} | CAST(0 AS BIGINT))"),
        Dialect::DuckDb => format!("({id} | CAST(0 AS HUGEINT))"),
        Dialect::ClickHouse => format!("bitOr({id}, toInt128(0))"),
        Dialect::MySql => format!("CAST({id} AS UNSIGNED)"),
        Dialect::Sqlite => id.into(),
    }
}

/// What holds for an ID of the layout. In a layout of 64 bits, a negative number is an ID that has its top bit set.
fn checks(layout: &Layout, dialect: Dialect, id: &str) -> Vec<String> {
    // MySQL and SQLite would make an integer of a float, or of any text, without a word.
    let is_integer = match dialect {
        Dialect::MySql => Some(format!("CAST({id} AS CHAR) REGEXP '^-?[0-9]+$'")),
        Dialect::Sqlite => Some(format!("CAST({id} AS TEXT) = CAST(CAST({id} AS INTEGER) AS TEXT)")),
        _ => None,
    };
    let width = layout.max_id().count_ones();
    let fits = match dialect {
        _ if width < 64 => Some(format!("{} = 0", dialect.bits(&widened(dialect, id), width, None))),
        // DuckDB and ClickHouse have integers of over 64 bits, which are no IDs.
        Dialect::DuckDb | Dialect::ClickHouse => {
            Some(format!("{} BETWEEN -1 AND 1", dialect.bits(&widened(dialect, id), 63, None)))
        }
        _ => None,
    };
    is_integer.into_iter().chain(fits).collect()
}

fn read(field: &Field, dialect: Dialect, id: &str) -> String {
    // Only time can be 64 bits wide. Its top bit then stands for a year that no engine has.
    let mask = (field.bits < 64).then(|| field.max());
    let bits = dialect.bits(&widened(dialect, id), field.shift, mask);
    match dialect {
        Dialect::DuckDb => format!("TRY_CAST({bits} AS BIGINT)"),
        Dialect::MySql | Dialect::ClickHouse => dialect.bigint(&bits),
        _ => bits,
    }
}

pub fn field(layout: &Layout, field: &Field, dialect: Dialect, id: &str) -> String {
    only_if(&checks(layout, dialect, id), read(field, dialect, id))
}

pub fn time(layout: &Layout, dialect: Dialect, id: &str) -> String {
    let field = layout.time_field();
    let ticks = Ticks { epoch: layout.epoch(), length: layout.tick_micros(), last: field.max() };
    ticks.time(dialect, &read(field, dialect, id), checks(layout, dialect, id))
}

pub fn floor(layout: &Layout, dialect: Dialect, time: &str) -> Result<String> {
    let end = layout.bounds(Time::UNIX_EPOCH, Time::MAX)?.end.min(dialect.max_integer().into());
    let (field, is_unsigned) = (layout.time_field(), end > i64::MAX as u128);
    let last = field.max().min(dialect.max_integer() >> field.shift);
    let typed = |integer: &str| match dialect {
        Dialect::MySql => format!("CAST({integer} AS UNSIGNED)"),
        Dialect::ClickHouse if is_unsigned => format!("toUInt64({integer})"),
        Dialect::DuckDb if is_unsigned => format!("CAST({integer} AS UBIGINT)"),
        _ => integer.into(),
    };
    // An engine with signed integers can't read the literal 2^63. With that step its last tick is 0, so any other will do.
    let step = (1u64 << field.shift).min(dialect.max_integer()).to_string();
    let ticks = Ticks { epoch: layout.epoch(), length: layout.tick_micros(), last };
    let floor = ticks.floor(dialect, time, [typed("0"), typed(&end.to_string())], |count| {
        format!("{} * {}", typed(count), typed(&step))
    });
    // ClickHouse has no type that holds both a signed and an unsigned literal of 64 bits, but for one of 128.
    let is_signed_in_clickhouse = dialect == Dialect::ClickHouse && !is_unsigned;
    // Only a cast makes SQLite compare it with a column of text as a number, and not digit by digit.
    Ok(if is_signed_in_clickhouse || dialect == Dialect::Sqlite { dialect.bigint(&floor) } else { floor })
}
