//! Range partitions on an ID, one for each period of time.

use super::postgres::{block, literal};
use crate::formats::shape::Shape;
use crate::{IdKind, Layout, Micros, Result, Time, error, kinds::Row, sql::Dialect};

/// Keys of 32 bits are taken for old auto-increment ones, unless the layout reaches them after its first hour.
const OLD_KEYS: u128 = 1 << 32;
const HOUR: Micros = Micros(3_600_000_000);
const MYSQL_LIMITS: &str = "\
-- MySQL and MariaDB can't partition a table that has a foreign key, or that a foreign key refers to: drop those first.
-- Every unique key, the primary one too, must include the column of IDs.";

/// A stretch of time that gets a partition.
pub struct Period {
    /// What the partition's name ends with, such as `2026_01`.
    pub label: String,
    /// The first time inside.
    pub start: Time,
    /// The first time outside.
    pub end: Time,
}

/// How a table is to be split.
pub struct Partitioning<'a> {
    /// Whose SQL to write.
    pub dialect: Dialect,
    /// What the column holds.
    pub kind: &'a IdKind,
    /// The table's name.
    pub table: &'a str,
    /// The name of its column of IDs.
    pub column: &'a str,
}

/// A period's label, and its ends as literals.
type Range<'a> = (&'a str, String, String);

impl Partitioning<'_> {
    /// Statements for the `periods`, which adjoin, and for the IDs below and above them all.
    pub fn statements(&self, periods: &[Period]) -> Result<String> {
        let ranges = match (self.kind, self.dialect) {
            (IdKind::Snowflake(layout), Dialect::PostgreSql | Dialect::MySql) => {
                self.snowflake_ranges(layout, periods)?
            }
            (IdKind::Fixed(row), Dialect::PostgreSql) if row.sql.is_some_and(Shape::is_uuid) => {
                periods.iter().map(|period| uuid_range(row, period)).collect::<Result<_>>()?
            }
            _ => {
                let fix = "Snowflake IDs in postgresql and mysql, and for uuid7 in postgresql";
                return Err(error!(InvalidOption, "partitions are written for {fix}"));
            }
        };
        let Some((_, lowest, _)) = ranges.first() else {
            return Err(error!(
                InvalidTime,
                "no ID is from between these times: check them against the layout's years"
            ));
        };
        if self.dialect == Dialect::MySql {
            self.for_mysql(lowest, &ranges)
        } else {
            self.for_postgres(lowest, &ranges)
        }
    }

    fn snowflake_ranges<'a>(&self, layout: &Layout, periods: &'a [Period]) -> Result<Vec<Range<'a>>> {
        let old_keys = layout.bounds(layout.epoch(), layout.epoch() + HOUR)?.end.min(OLD_KEYS);
        let mut ranges = Vec::new();
        for Period { label, start, end } in periods {
            let ids = layout.bounds(*start, *end)?;
            if ids.end > i64::MAX as u128 {
                let last = layout.expires_at();
                return Err(error!(InvalidTime, "IDs outgrow a BIGINT at {last}, so partitions must end before {end}"));
            }
            if ids.end > ids.start.max(old_keys) {
                ranges.push((label.as_str(), ids.start.max(old_keys).to_string(), ids.end.to_string()));
            }
        }
        Ok(ranges)
    }

    fn for_postgres(&self, lowest: &str, ranges: &[Range]) -> Result<String> {
        let (table, column) = (self.dialect.quote(self.table)?, self.dialect.quote(self.column)?);
        let mut bounds = vec![("_before", format!("FOR VALUES FROM (MINVALUE) TO ({lowest})"))];
        bounds.extend(ranges.iter().map(|(label, low, high)| (*label, format!("FOR VALUES FROM ({low}) TO ({high})"))));
        bounds.push(("_after", "DEFAULT".into()));

        let (mut statements, mut rows) = (Vec::new(), Vec::new());
        for (label, bound) in &bounds {
            let name = self.dialect.quote(&format!("{}_p{label}", self.table))?;
            statements.push(format!("CREATE TABLE IF NOT EXISTS {name} PARTITION OF {table} {bound};"));
            // An earlier run may have had an earlier start.
            let pattern = if *label == "_before" { "FOR VALUES FROM (MINVALUE)%" } else { bound };
            rows.push(format!("({}, {})", literal(&name), literal(pattern)));
        }
        // As one statement it makes nothing if a check fails, even in a client that goes on after an error.
        Ok(block(&format!(
            include_str!("postgres_partitions.sql"),
            table = literal(&table),
            column = literal(&column),
            types = if matches!(self.kind, IdKind::Snowflake(_)) { "'bigint', 'numeric'" } else { "'uuid'" },
            statements = statements.join("\n"),
            rows = rows.join(",\n  "),
        )))
    }

    fn for_mysql(&self, lowest: &str, ranges: &[Range]) -> Result<String> {
        let (table, column) = (self.dialect.quote(self.table)?, self.dialect.quote(self.column)?);
        let mut lines = vec![
            MYSQL_LIMITS.into(),
            format!("ALTER TABLE {table} PARTITION BY RANGE ({column}) ("),
            format!("  PARTITION p_before VALUES LESS THAN ({lowest}),"),
        ];
        lines.extend(ranges.iter().map(|(label, _, high)| format!("  PARTITION p{label} VALUES LESS THAN ({high}),")));
        lines.push("  PARTITION p_after VALUES LESS THAN MAXVALUE\n);".into());
        Ok(lines.join("\n"))
    }
}

fn uuid_range<'a>(row: &Row, period: &'a Period) -> Result<Range<'a>> {
    let ids = (row.bounds)(period.start..period.end, None)?;
    Ok((&period.label, format!("'{}'", ids.start), format!("'{}'", ids.end)))
}
