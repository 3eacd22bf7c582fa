//! `snowmint sql`

use crate::failure::{Failure, Outcome};
use crate::{flags, output::Output};
use snowmint_bindings::{Value, layouts};
use snowmint_core::sql::{Column, Dialect, Script};

#[derive(clap::Args)]
pub struct Sql {
    /// postgresql, mysql, sqlite, duckdb, clickhouse or spark
    dialect: String,
    #[arg(long, help = flags::kind_help(|row| row.sql.is_some()))]
    layout: String,
    /// How the column holds IDs that are not Snowflake IDs: text, upper, lower, hex, upper-hex, bytes or uuid
    /// [default: text, or uuid for a uuid7 where the engine has that type]
    #[arg(long)]
    storage: Option<String>,
    /// What the IDs start with, before the underscore, if their kind has a prefix
    #[arg(long)]
    prefix: Option<String>,
    /// On PostgreSQL, also define snowmint_next(), with this value; every field but time and sequence needs one
    #[arg(long, value_name = "NAME=VALUE")]
    field: Vec<String>,
    /// What each function's name starts with
    #[arg(long, default_value = "snowmint")]
    name: String,
    /// Print expressions on this column instead of functions, as sqlite and spark always get; the floor's is on
    /// a column named moment [default: id]
    #[arg(long, value_name = "NAME", conflicts_with = "field")]
    column: Option<String>,
}

impl Sql {
    pub fn run(self, output: &mut Output) -> Outcome {
        let dialect = self.dialect.parse()?;
        let kind = Column::new(self.layout.parse()?, self.storage.as_deref(), self.prefix.as_deref(), dialect)?;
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
            Column::Snowflake(layout) if script.dialect == Dialect::PostgreSql => {
                let values = flags::fields(&self.field)?;
                flags::check_given_once(values.iter().map(|(name, _)| name.as_str()))?;
                Ok(Some(layout.generator_bits(None, &layouts::field_values(&values))?))
            }
            Column::Snowflake(_) => {
                Err(Failure::usage("--field is for making IDs, which only postgresql can do: drop it"))
            }
            Column::Fixed(_) => Err(Failure::usage("--field is only for Snowflake layouts: drop it")),
        }
    }
}

pub fn print(sql: &str, output: &mut Output) -> Outcome {
    if output.json { output.value(&Value::map([("sql", sql.into())])) } else { output.line(sql) }
}
