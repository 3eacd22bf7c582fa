//! What `snowmint sql` prints: a function for each part of an ID, or else the expressions.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::{Column, postgres, snowflake};
use crate::formats::shape::Storage;
use crate::{Layout, Result, error};
use sha2::{Digest, Sha256};

/// The functions' arguments.
const ID: &str = "id";
const MOMENT: &str = "moment";
/// In MySQL this type takes any bytes whole, and MariaDB's UUID as its text.
const ANY_TEXT: &str = "VARCHAR(255) CHARACTER SET latin1";

/// The SQL for one kind of ID.
pub struct Script<'a> {
    /// Whose SQL to write.
    pub dialect: Dialect,
    /// What it reads.
    pub kind: &'a Column,
    /// What each function's name starts with.
    pub prefix: &'a str,
}

/// The time, the floor or a field.
struct Part {
    name: String,
    expression: String,
    role: Role,
}

impl Part {
    /// What MySQL's `SHA2` makes of its function's body.
    fn digest(&self) -> String {
        Sha256::digest(format!("RETURN {}", self.expression)).iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Time,
    Floor,
    Field,
}

impl Script<'_> {
    /// Each part's name and its expression, on the `column` of IDs, and for the floor a column of times named `moment`.
    pub fn expressions(&self, column: &str) -> Result<Vec<(String, String)>> {
        let parts = self.parts(&self.dialect.quote(column)?, &self.dialect.quote(MOMENT)?)?;
        Ok(parts.into_iter().map(|part| (part.name, part.expression)).collect())
    }

    /// Whether the engine can keep a function that is written in SQL.
    pub fn has_functions(&self) -> bool {
        !matches!(self.dialect, Sqlite | Spark)
    }

    /// Statements that define the functions. They can be run again, which keeps grants, and they fail rather than
    /// change what an installed function means. With `generator_bits`, PostgreSQL gets `PREFIX_next()` too.
    pub fn functions(&self, generator_bits: Option<u64>) -> Result<String> {
        let parts = self.parts(ID, MOMENT)?;
        check_apart(&parts, generator_bits.is_some())?;
        let define = |part: &Part| self.define(part, &self.name(&part.name)?);
        let mut statements = parts.iter().map(define).collect::<Result<Vec<_>>>()?;
        if self.dialect != PostgreSql {
            let checks = parts.iter().map(|part| self.check_installed(part)).collect::<Result<Vec<_>>>()?;
            return Ok([checks, statements].concat().join("\n\n"));
        }

        // A database may hold two functions that these don't replace, since their arguments differ. Both are unsafe:
        // one sets any sequence that it is given, and the other gives a floor without looking at the column.
        if let (Column::Snowflake(layout), Some(bits)) = (self.kind, generator_bits) {
            statements.push(postgres::generator(layout, bits, &self.name("next")?)?);
            statements.push(postgres::drop_function(&format!("{}(regclass, regclass, bigint)", self.name("claim")?)));
        } else if self.floor_takes_an_id() {
            statements.push(postgres::drop_function(&format!("{}(timestamptz)", self.name("floor")?)));
        }
        let signature = format!("{}({})", self.name("time")?, self.types().0);
        let names: Vec<_> = parts.iter().map(|part| format!("{}_{}", self.prefix, part.name)).collect();
        Ok(postgres::install(&names, &signature, &self.meaning(), &statements.join("\n\n")))
    }

    /// Comments to stand above the rest.
    pub fn heading(&self) -> String {
        let subject = match self.kind {
            Column::Snowflake(layout) => layout.to_string(),
            Column::Fixed(stored) => stored.to_string(),
        };
        let remark = match self.kind {
            Column::Snowflake(layout) if !is_time_first(layout) => {
                "\n-- A field stands above time, so no range of time is one range of IDs, and there is no floor."
            }
            Column::Fixed(stored) if (stored.storage, self.dialect) == (Storage::Uuid, ClickHouse) => {
                "\n-- ClickHouse sorts UUIDs by their second half, so compare the floor with toUInt128(id)."
            }
            _ => "",
        };
        let check =
            "\n-- The floor takes an ID of the column beside the time, and fails if that is stored in another way.";
        let check = if self.floor_takes_an_id() { check } else { "" };
        format!("-- Written by snowmint for {subject}{check}{remark}")
    }

    fn parts(&self, id: &str, moment: &str) -> Result<Vec<Part>> {
        let part = |name: &str, role, expression| Part { name: name.into(), expression, role };
        let (dialect, mut parts) = (self.dialect, Vec::new());
        match self.kind {
            Column::Fixed(stored) => {
                parts.push(part("time", Role::Time, stored.time(dialect, id)));
                parts.push(part("floor", Role::Floor, stored.floor(dialect, moment, id)));
            }
            Column::Snowflake(layout) => {
                parts.push(part("time", Role::Time, snowflake::time(layout, dialect, id)));
                if is_time_first(layout) {
                    parts.push(part("floor", Role::Floor, snowflake::floor(layout, dialect, moment)?));
                }
                let read = |field| snowflake::field(layout, field, dialect, id);
                parts.extend(layout.value_fields().map(|field| part(&field.name, Role::Field, read(field))));
            }
        }
        check_apart(&parts, false)?;
        Ok(parts)
    }

    fn floor_takes_an_id(&self) -> bool {
        matches!(self.kind, Column::Fixed(stored) if !stored.is_typed(self.dialect))
    }

    fn name(&self, part: &str) -> Result<String> {
        self.dialect.quote(self.prefix)?;
        self.dialect.quote(&format!("{}_{part}", self.prefix))
    }

    /// The types of an ID as an argument, of an ID as a result, and of a time.
    fn types(&self) -> (&str, &str, &str) {
        match (self.dialect, self.kind) {
            // As text, a signed or an unsigned integer arrives whole, and a float can be told from both.
            (MySql, Column::Snowflake(_)) => ("VARCHAR(255)", "BIGINT UNSIGNED", "DATETIME(6)"),
            (_, Column::Snowflake(_)) => ("bigint", "bigint", "timestamptz"),
            (_, Column::Fixed(stored)) => match (self.dialect, stored.storage) {
                (MySql, Storage::Bytes) => ("VARBINARY(255)", "VARBINARY(16)", "DATETIME(6)"),
                (MySql, _) if stored.length() > 36 => (ANY_TEXT, "VARCHAR(255) CHARACTER SET ascii", "DATETIME(6)"),
                (MySql, _) => (ANY_TEXT, "VARCHAR(36) CHARACTER SET ascii", "DATETIME(6)"),
                (_, Storage::Uuid) => ("uuid", "uuid", "timestamptz"),
                (_, Storage::Bytes) => ("bytea", "bytea", "timestamptz"),
                _ => ("text", "text", "timestamptz"),
            },
        }
    }

    /// The statement that gives `part` a function with this quoted `name`. Outside PostgreSQL it replaces nothing.
    fn define(&self, part: &Part, name: &str) -> Result<String> {
        let (body, (id_in, id_out, time)) = (&part.expression, self.types());
        let (arguments, gives) = match part.role {
            Role::Time => (vec![(ID, id_in)], time),
            Role::Floor if self.floor_takes_an_id() => (vec![(MOMENT, time), (ID, id_in)], id_out),
            Role::Floor => (vec![(MOMENT, time)], id_out),
            Role::Field => (vec![(ID, id_in)], "bigint"),
        };
        let untyped = arguments.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let typed = arguments.iter().map(|(name, takes)| format!("{name} {takes}")).collect::<Vec<_>>().join(", ");
        let head = format!("{name}({typed}) RETURNS {gives}");
        Ok(match self.dialect {
            PostgreSql => format!("CREATE OR REPLACE FUNCTION {head} IMMUTABLE PARALLEL SAFE\nRETURN {body};"),
            MySql => {
                let digest = part.digest();
                format!("CREATE FUNCTION IF NOT EXISTS {head} DETERMINISTIC NO SQL COMMENT '{digest}'\nRETURN {body};")
            }
            DuckDb => format!("CREATE MACRO IF NOT EXISTS {name}({untyped}) AS\n{body};"),
            ClickHouse => format!("CREATE FUNCTION IF NOT EXISTS {name} AS ({untyped}) ->\n{body};"),
            Sqlite | Spark => {
                return Err(error!(InvalidOption, "{} has no functions: use the expressions", self.dialect));
            }
        })
    }

    /// Statements that fail if a function has the name of `part` and another definition.
    fn check_installed(&self, part: &Part) -> Result<String> {
        let (dialect, name) = (self.dialect, format!("{}_{}", self.prefix, part.name));
        let message = "the installed functions differ from these. Drop them first, or pass: --name other";
        if dialect == MySql {
            // Only some accounts may read a body, so its digest is in the comment too.
            let digest = format!(
                "(SELECT coalesce(SHA2(nullif(ROUTINE_DEFINITION, ''), 256), ROUTINE_COMMENT) \
                 FROM information_schema.ROUTINES \
                 WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_NAME = {})",
                dialect.literal(&name)
            );
            let hidden = "this account may not read the installed functions. Run this as the one that made them";
            let hidden = dialect.fail_when("length(@snowmint) = 0", hidden);
            let differs = dialect.fail_when(&format!("@snowmint <> '{}'", part.digest()), message);
            return Ok(format!("SET @snowmint = {digest};\nSET @snowmint = CASE {hidden} {differs} END;"));
        }

        // DuckDB and ClickHouse reword a definition as they store it, so ours is installed as a draft and the two are
        // compared. The draft's name is free, since no field has a space in its name.
        let draft = format!("{name} draft");
        let quoted = dialect.quote(&draft)?;
        let (name, draft, define) = (dialect.literal(&name), dialect.literal(&draft), self.define(part, &quoted)?);
        let (define, definitions) = if dialect == DuckDb {
            let query = format!(
                "SELECT macro_definition AS body FROM duckdb_functions() WHERE function_name = {draft} OR \
                 (database_name, schema_name, lower(function_name)) = \
                 (current_database(), current_schema(), lower({name}))"
            );
            (define.replacen("CREATE", "CREATE TEMPORARY", 1), query)
        } else {
            let body = "extract(create_query, ' -> (.*)')";
            (define, format!("SELECT {body} AS body FROM system.functions WHERE name IN ({name}, {draft})"))
        };
        let check = dialect.fail_if("count(DISTINCT body) > 1", message);
        let drop = format!("DROP FUNCTION IF EXISTS {quoted};");
        Ok(format!("{drop}\n{define}\nSELECT {check} AS checked FROM ({definitions});\n{drop}"))
    }

    /// All that the functions' results depend on. Labels are left out, so that adding one is no change.
    fn meaning(&self) -> String {
        match self.kind {
            Column::Fixed(stored) => stored.meaning(self.dialect),
            Column::Snowflake(layout) => {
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

/// Refuses a field whose function would replace another. Most engines ignore case.
fn check_apart(parts: &[Part], has_generator: bool) -> Result<()> {
    for (index, Part { name, .. }) in parts.iter().enumerate() {
        let other = match parts[..index].iter().find(|other| other.name.eq_ignore_ascii_case(name)) {
            Some(Part { role: Role::Time, .. }) => "the function that gives an ID's time".into(),
            Some(Part { role: Role::Floor, .. }) => "the function that gives the lowest ID of a time".into(),
            Some(field) => format!("the field {}", field.name),
            None if has_generator && name.eq_ignore_ascii_case("next") => "the function that makes IDs".into(),
            None => continue,
        };
        let fix = "rename the field in the spec, which changes no ID";
        return Err(error!(InvalidLayout, "the field {name} would have the same name in SQL as {other}: {fix}"));
    }
    Ok(())
}
