//! Which schema holds a table, when the URL has no `schema`.
//!
//! A bare table name means whatever the session's `search_path` says. Behind a pooler another client may have set that,
//! and the URL's `options` may never have reached the server, so two clients could each use a table of their own. The
//! choice here is the table that a bare name leads to in an undisturbed session, since clients that use bare names may
//! be sharing it. Where that can't be told, it is a failure and never a second table.

use crate::{Failure, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use snowmint_core::Quoted;

/// Fills a `Survey`, given a table's name and the `search_path` of the URL's `options`.
///
/// The server reads each path itself, so `$user`, quoting and rights have their usual effect. `set_config` with NULL
/// restores a default, and with `true` lasts only for this statement. `OFFSET 0` and `CASE` fix the order of evaluation.
pub const SURVEY: &str = "
    SELECT
        ARRAY(
            SELECT nspname::text FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
            WHERE relname = $1::name AND relkind IN ('r', 'p', 'v', 'f') AND relpersistence <> 't' ORDER BY 1
        ),
        session.path,
        CASE WHEN concat(set_config('role', NULL, true), set_config('search_path', NULL, true)) IS NOT NULL
            THEN current_schemas(false)::text[] END,
        CASE WHEN concat(set_config('role', NULL, true), set_config('search_path', $2, true)) IS NOT NULL
            THEN current_schemas(false)::text[] END
    FROM (SELECT current_schemas(false)::text[] AS path OFFSET 0) AS session";

/// Where a table is, and where the search paths lead. A path lists only schemas that exist and that the role may use.
pub struct Survey {
    /// Every schema of the database that has a table of this name.
    pub holders: Vec<String>,
    /// The path of the session that answered, which a pooler or its last client may have set.
    pub session_path: Vec<String>,
    /// The path that the session started with.
    pub default_path: Vec<String>,
    /// The path in the URL's `options`, if it has one.
    pub url_path: Option<Vec<String>>,
    /// Whether the URL's path is the same for every role, which one with `$user` is not.
    pub url_names_schema: bool,
    /// Whether a pooler refused `options`, in which case no client has ever used this URL without them.
    pub options_refused: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    Found(String),
    /// The table belongs in this schema, which the URL names.
    MissingFromNamed(String),
    /// No schema has the table, and it belongs in this one as long as that is so.
    MissingEverywhere(String),
    /// No schema has the table, and the path has no schema to make it in.
    NoSchema,
}

impl Survey {
    pub fn choose(&self, table: &str) -> Result<Choice> {
        let Some(url_path) = &self.url_path else {
            return match self.by_bare_name(table)? {
                Some(schema) => Ok(Choice::Found(schema)),
                None => self.first_home(table, &self.default_path),
            };
        };
        let options_dropped = !self.options_refused && *url_path != self.default_path && *url_path != self.session_path;
        let despite_options = if options_dropped { self.by_bare_name(table)? } else { None };
        match (self.first_holder(url_path), despite_options) {
            // Clients that use bare names have one table through this pooler and the other without it.
            (Some(named), Some(other)) if *named != other => {
                return Err(self.refusal(table, "and a pooler drops the URL's options, so either may be in use"));
            }
            (Some(named), _) => return Ok(Choice::Found(named.clone())),
            // A client that bypasses the pooler would make a second table where the URL's options say.
            (None, Some(other)) => {
                let cause = format!(
                    "a pooler has dropped the search_path in the URL's options, which has no {table}, and its clients \
                     find the one in the schema {}",
                    Quoted(&other)
                );
                let name = utf8_percent_encode(&other, NON_ALPHANUMERIC);
                return Err(Failure::lasting(cause).advise(&format!("add schema={name} to every client's URL")));
            }
            (None, None) => {}
        }
        match url_path.first() {
            Some(schema) if self.url_names_schema => Ok(Choice::MissingFromNamed(schema.clone())),
            _ => self.first_home(table, url_path),
        }
    }

    fn first_holder<'a>(&self, path: &'a [String]) -> Option<&'a String> {
        path.iter().find(|schema| self.holders.contains(schema))
    }

    /// A session's own path may be a pooler's setting for all its clients, or what one client left behind. The two look
    /// alike, so that path is followed only to the database's sole table.
    fn by_bare_name(&self, table: &str) -> Result<Option<String>> {
        match (self.first_holder(&self.default_path), self.first_holder(&self.session_path)) {
            (by_default, None) => Ok(by_default.cloned()),
            (by_default, Some(schema)) if by_default == Some(schema) || self.holders.len() == 1 => {
                Ok(Some(schema.clone()))
            }
            _ => Err(self.refusal(table, "and a pooler or another of its clients has changed the search_path")),
        }
    }

    fn first_home(&self, table: &str, path: &[String]) -> Result<Choice> {
        if !self.holders.is_empty() {
            return Err(self.refusal(table, "outside this role's search_path, and a second table could repeat IDs"));
        }
        Ok(path.first().cloned().map_or(Choice::NoSchema, Choice::MissingEverywhere))
    }

    fn refusal(&self, table: &str, reason: &str) -> Failure {
        let shown: Vec<_> = self.holders.iter().take(5).map(|schema| Quoted(schema).to_string()).collect();
        let schemas = if self.holders.len() == 1 { "schema" } else { "schemas" };
        let more = if self.holders.len() > shown.len() { " and others" } else { "" };
        Failure::lasting(format!("{table} is in the {schemas} {}{more}, {reason}", shown.join(", ")))
            .advise("add schema=NAME to the URL, with the same name for all clients whose IDs must differ")
    }
}

pub fn qualified(schema: &str, table: &str) -> String {
    format!("\"{}\".{table}", schema.replace('"', "\"\""))
}

/// Statements that run `create` unless any schema has the table. The lock makes clients with different paths take
/// turns, and the isolation level lets the second see the first one's table. They go as one message, which is one
/// transaction, so a client that is paused holds no lock.
pub fn unless_anywhere(table: &str, create: &str) -> String {
    const LOCK: i64 = i64::from_be_bytes(*b"snowmint");
    let block = format!(
        "BEGIN
            PERFORM pg_advisory_xact_lock({LOCK});
            IF NOT EXISTS (
                SELECT FROM pg_catalog.pg_class
                WHERE relname = '{table}' AND relkind IN ('r', 'p', 'v', 'f') AND relpersistence <> 't'
            ) THEN {create}; END IF;
        END"
    );
    format!("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; DO {}", literal(&block))
}

pub fn literal(text: &str) -> String {
    format!("E'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
}
