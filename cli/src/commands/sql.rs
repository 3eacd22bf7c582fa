//! `snowmint sql`

use crate::failure::{Failure, Outcome};
use crate::{decoder::layout_or, flags, output::Output};
use snowmint_bindings::{Value, layouts};
use snowmint_core::sql::{Dialect, Format, IdKind, Script, Stored};

#[derive(clap::Args)]
pub struct Sql {
    /// postgresql, mysql, sqlite, duckdb, clickhouse or spark
    dialect: String,
    /// A preset, a spec, "uuid7", "objectid" or "ulid"
    #[arg(long)]
    layout: String,
    /// How the column holds a uuid7, objectid or ulid: text, upper, lower, hex, upper-hex, bytes or uuid
    /// [default: text, or uuid for a uuid7 where the engine has that type]
    #[arg(long)]
    storage: Option<String>,
    /// On PostgreSQL, also define PREFIX_next(), with this value; every field but time and sequence needs one
    #[arg(long, value_name = "NAME=VALUE")]
    field: Vec<String>,
    /// What each function's name starts with
    #[arg(long, value_name = "PREFIX", default_value = "snowmint")]
    name: String,
    /// Print expressions on this column instead of functions, as sqlite and spark always get; the floor's is on
    /// a column named moment [default: id]
    #[arg(long, value_name = "NAME", conflicts_with = "field")]
    column: Option<String>,
}

impl Sql {
    pub fn run(self, output: &mut Output) -> Outcome {
        let dialect = self.dialect.parse()?;
        let kind = id_kind(&self.layout, self.storage.as_deref(), dialect)?;
        let script = Script { dialect, kind: &kind, prefix: &self.name };
        let body = match (self.generator_bits(&script)?, &self.column) {
            (bits, None) if script.has_functions() => script.functions(bits)?,
            (_, column) => {
                let expressions = script.expressions(column.as_deref().unwrap_or("id"))?;
                if output.json {
                    return output
                        .value(&Value::map(expressions.iter().map(|(part, sql)| (&**part, sql.as_str().into()))));
                }
                expressions.iter().map(|(part, sql)| format!("-- {part}\n{sql}")).collect::<Vec<_>>().join("\n\n")
            }
        };
        print(&format!("{}\n\n{body}", script.heading()), output)
    }

    fn generator_bits(&self, script: &Script) -> Outcome<Option<u64>> {
        match script.kind {
            // A layout with no field to set has nothing to keep two generators apart, and so gets none unasked.
            _ if self.field.is_empty() => Ok(None),
            IdKind::Snowflake(layout) if script.dialect == Dialect::PostgreSql => {
                let values = flags::fields(&self.field)?;
                flags::check_given_once(values.iter().map(|(name, _)| name.as_str()))?;
                Ok(Some(layout.generator_bits(None, &layouts::field_values(&values))?))
            }
            IdKind::Snowflake(_) => {
                Err(Failure::usage("--field is for making IDs, which only postgresql can do: drop it"))
            }
            IdKind::Fixed(_) => Err(Failure::usage("--field is only for Snowflake layouts: drop it")),
        }
    }
}

/// What `--layout` and `--storage` name.
pub fn id_kind(layout: &str, storage: Option<&str>, dialect: Dialect) -> Outcome<IdKind> {
    let formats = [Format::Uuid7, Format::ObjectId, Format::Ulid];
    match formats.into_iter().find(|format| format.as_str().eq_ignore_ascii_case(layout)) {
        Some(format) => Ok(IdKind::Fixed(Stored::new(format, storage, dialect)?)),
        None if layout.eq_ignore_ascii_case("uuid") => {
            Err(Failure::usage("SQL is for one version of UUID: pass --layout uuid7"))
        }
        None if storage.is_some() => Err(Failure::usage("--storage is only for uuid7, objectid and ulid: drop it")),
        None => Ok(IdKind::Snowflake(layout_or(layout, "uuid7, objectid and ulid")?)),
    }
}

pub fn print(sql: &str, output: &mut Output) -> Outcome {
    if output.json { output.value(&Value::map([("sql", sql.into())])) } else { output.line(sql) }
}
