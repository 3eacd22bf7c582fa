//! What `snowmint sql` prints: a function for each part of an ID, or else the expressions.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::{Format, IdKind, postgres, snowflake};
use crate::{Layout, Result, error};

/// A function's one argument.
const ID: &str = "id";
const MOMENT: &str = "moment";

/// The SQL for one kind of ID.
pub struct Script<'a> {
    /// Whose SQL to write.
    pub dialect: Dialect,
    /// What it reads.
    pub kind: &'a IdKind,
    /// What each function's name starts with.
    pub prefix: &'a str,
}

/// The time, the floor or a field.
struct Part {
    name: String,
    expression: String,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Time,
    Floor,
    Field,
}

impl Script<'_> {
    /// Each part's name and its expression, on the `column` of IDs, or for the floor on a column named `moment`.
    pub fn expressions(&self, column: &str) -> Result<Vec<(String, String)>> {
        let parts = self.parts(&self.dialect.quote(column)?, &self.dialect.quote(MOMENT)?)?;
        Ok(parts.into_iter().map(|part| (part.name, part.expression)).collect())
    }

    /// Whether the engine can keep a function that is written in SQL.
    pub fn has_functions(&self) -> bool {
        !matches!(self.dialect, Sqlite | Spark)
    }

    /// Statements that define the functions, and can be run again. With `generator_bits`, PostgreSQL gets
    /// `PREFIX_next()` too.
    pub fn functions(&self, generator_bits: Option<u64>) -> Result<String> {
        let parts = self.parts(ID, MOMENT)?;
        let taken =
            parts.iter().map(|part| &*part.name).chain(generator_bits.into_iter().flat_map(|_| ["next", "claim"]));
        check_apart(taken)?;
        let mut statements = parts.iter().map(|part| self.define(part)).collect::<Result<Vec<_>>>()?;
        if let (PostgreSql, IdKind::Snowflake(layout), Some(bits)) = (self.dialect, self.kind, generator_bits) {
            statements.push(postgres::generator(layout, bits, &self.name("next")?, &self.name("claim")?)?);
        }
        let body = statements.join("\n\n");
        Ok(match self.dialect {
            PostgreSql => {
                let signature = format!("{}({})", self.name("time")?, self.types().0);
                let names: Vec<_> = parts.iter().map(|part| format!("{}_{}", self.prefix, part.name)).collect();
                postgres::install(&names, &signature, &self.meaning(), &body)
            }
            _ => body,
        })
    }

    /// Comments to stand above the rest.
    pub fn heading(&self) -> String {
        let subject = match self.kind {
            IdKind::Snowflake(layout) => layout.to_string(),
            IdKind::Fixed(format) => format.as_str().into(),
        };
        let caution = match (self.kind, self.dialect) {
            (IdKind::Snowflake(layout), _) if !is_time_first(layout) => {
                "\n-- A field stands above time, so no range of time is one range of IDs, and there is no floor."
            }
            (IdKind::Fixed(Format::Uuid7), ClickHouse) => {
                "\n-- ClickHouse sorts UUIDs by their second half, so compare the floor with toUInt128(id)."
            }
            (IdKind::Fixed(Format::Uuid7), PostgreSql) => "",
            (IdKind::Fixed(_), _) => {
                "\n-- Unless both are of a UUID type, spell the floor as the column does: its case, and its hyphens or bytes."
            }
            _ => "",
        };
        format!("-- Written by snowmint for {subject}{caution}")
    }

    fn parts(&self, id: &str, moment: &str) -> Result<Vec<Part>> {
        let part = |name: &str, role, expression| Part { name: name.into(), expression, role };
        let mut parts = vec![part("time", Role::Time, self.kind.time(self.dialect, id))];
        if !matches!(self.kind, IdKind::Snowflake(layout) if !is_time_first(layout)) {
            parts.push(part("floor", Role::Floor, self.kind.floor(self.dialect, moment)?));
        }
        if let IdKind::Snowflake(layout) = self.kind {
            let read = |field| snowflake::field(layout, field, self.dialect, id);
            parts.extend(layout.value_fields().map(|field| part(&field.name, Role::Field, read(field))));
        }
        check_apart(parts.iter().map(|part| &*part.name))?;
        Ok(parts)
    }

    fn name(&self, part: &str) -> Result<String> {
        self.dialect.quote(self.prefix)?;
        self.dialect.quote(&format!("{}_{part}", self.prefix))
    }

    /// The types of an ID as an argument, of an ID as a result, and of a time.
    fn types(&self) -> (&str, &str, &str) {
        match (self.dialect, self.kind) {
            // As text, a signed or an unsigned integer arrives whole, and a float can be told from both.
            (MySql, IdKind::Snowflake(_)) => ("VARCHAR(255)", "BIGINT UNSIGNED", "DATETIME(6)"),
            (MySql, IdKind::Fixed(_)) => ("VARBINARY(255)", "VARCHAR(36) CHARACTER SET ascii", "DATETIME(6)"),
            (_, IdKind::Snowflake(_)) => ("bigint", "bigint", "timestamptz"),
            (_, IdKind::Fixed(Format::Uuid7)) => ("uuid", "uuid", "timestamptz"),
            (_, IdKind::Fixed(_)) => ("text", "text", "timestamptz"),
        }
    }

    fn define(&self, part: &Part) -> Result<String> {
        let (name, body, (id_in, id_out, time)) = (self.name(&part.name)?, &part.expression, self.types());
        let (argument, takes, gives) = match part.role {
            Role::Time => (ID, id_in, time),
            Role::Floor => (MOMENT, time, id_out),
            Role::Field => (ID, id_in, "bigint"),
        };
        let typed = format!("{name}({argument} {takes}) RETURNS {gives}");
        Ok(match self.dialect {
            PostgreSql => format!("CREATE OR REPLACE FUNCTION {typed} IMMUTABLE PARALLEL SAFE\nRETURN {body};"),
            MySql => {
                format!("DROP FUNCTION IF EXISTS {name};\nCREATE FUNCTION {typed} DETERMINISTIC NO SQL\nRETURN {body};")
            }
            DuckDb => format!("CREATE OR REPLACE MACRO {name}({argument}) AS\n{body};"),
            ClickHouse => format!("CREATE OR REPLACE FUNCTION {name} AS ({argument}) ->\n{body};"),
            Sqlite | Spark => {
                return Err(error!(InvalidOption, "{} has no functions: use the expressions", self.dialect));
            }
        })
    }

    /// All that the functions' results depend on. Labels are left out, so that adding one is no change.
    fn meaning(&self) -> String {
        match self.kind {
            IdKind::Fixed(format) => format.as_str().into(),
            IdKind::Snowflake(layout) => {
                let fields: Vec<_> =
                    layout.fields().iter().map(|field| format!("{}:{}", field.name, field.bits)).collect();
                format!("{};tick={};epoch={}", fields.join(","), layout.tick_micros(), layout.epoch())
            }
        }
    }
}

fn is_time_first(layout: &Layout) -> bool {
    layout.fields()[0].name == "time"
}

/// Refuses names that would make one function replace another. Most engines ignore case.
fn check_apart<'a>(names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen: Vec<&str> = Vec::new();
    for name in names {
        if let Some(other) = seen.iter().find(|other| other.eq_ignore_ascii_case(name)) {
            return Err(error!(
                InvalidLayout,
                "{other} and {name} would have one name in SQL: rename the field in the spec"
            ));
        }
        seen.push(name);
    }
    Ok(())
}
