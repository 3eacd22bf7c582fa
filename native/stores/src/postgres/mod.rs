//! PostgreSQL. Statements are unnamed and the session has no settings, so a transaction pooler can stand in between.

mod connect;
mod incarnation;
mod options;
mod schema;
mod secure;
mod tables;

use crate::{
    Address, Failure, Incarnation, Result,
    found::Schemas,
    runtime::Runtime,
    sql::{Argument, Database, Fault, Outcome, Row, Table, hides_failovers},
    tls,
};
use connect::Session;
use std::{error::Error as _, time::Duration};
use tokio_postgres::{
    Error,
    types::{ToSql, Type},
};

/// Has this statement's commit wait for the disk and for any synchronous standby, whatever the role's own setting is.
const COMMIT_FULLY: &str = "CASE WHEN current_setting('synchronous_commit') <> 'remote_apply' \
                            THEN set_config('synchronous_commit', 'on', true) END";

pub struct Postgres {
    /// `None` once a call has timed out.
    session: Option<Session>,
    runtime: Runtime,
    timeout: Duration,
    address: Address,
    found: Schemas,
}

impl Postgres {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let runtime = Runtime::new()?;
        let session = Some(connect::open(address, &runtime, timeout)?);
        Ok(Self { session, runtime, timeout, address: address.clone(), found: address.found_schemas.load() })
    }

    fn session(&self) -> Result<&Session> {
        self.session.as_ref().ok_or_else(Failure::timed_out)
    }

    fn settle<T>(&mut self, outcome: Result<std::result::Result<T, Error>>) -> Outcome<T> {
        outcome.inspect_err(|_| self.session = None)?.map_err(fault)
    }
}

impl Drop for Postgres {
    /// Says goodbye, or the server logs a lost connection.
    fn drop(&mut self) {
        if let Some(Session { client, carrier, .. }) = self.session.take() {
            drop(client);
            _ = self.runtime.within(Duration::from_millis(50), carrier);
        }
    }
}

fn fault(error: Error) -> Fault {
    let Some(refusal) = error.as_db_error() else {
        return Fault::Failed(tls::refusal(&error, "sslrootcert").unwrap_or_else(|| client_failure(&error)));
    };
    let code = refusal.code().code();
    let cause = format!("{} (SQLSTATE {code})", refusal.message());
    Fault::Failed(match code {
        "42P01" => return Fault::NoTable,
        "23505" | "42P07" | "42710" => return Fault::Duplicate,
        "40001" | "40P01" => return Fault::Conflict,
        "22003" => return Fault::OutOfRange(cause),
        "3F000" => Failure::lasting(cause).advise("create the schema first"),
        "28P01" => Failure::lasting(cause).advise("check the URL's user and password"),
        "3D000" => Failure::lasting(cause).advise("create the database first"),
        "42501" | "42883" | "0A000" if cause.to_ascii_lowercase().contains("function") => hides_failovers(&cause),
        "55000" if cause.contains("wal_level") => hides_failovers(&cause),
        "42501" => Failure::lasting(cause)
            .advise("the role needs SELECT, INSERT and UPDATE, and CREATE on the schema unless the tables exist"),
        "25006" | "55000" => Failure::passing(cause).advise("the URL must lead to the primary"),
        // PgBouncer gives all its errors this code.
        "08P01" if cause.contains("authentication failed") || cause.contains("no such") => Failure::lasting(cause),
        // Bad data, a broken constraint, a refused login, or a table of another shape.
        _ if matches!(code.get(..2), Some("0A" | "22" | "23" | "28" | "42")) => Failure::lasting(cause),
        _ => Failure::passing(cause),
    })
}

/// The driver keeps its kinds of error private, so they are told apart by their text.
fn client_failure(error: &Error) -> Failure {
    let cause = error.source().map_or_else(|| error.to_string(), |source| format!("{error}: {source}"));
    let lasting = ["invalid configuration", "authentication error", "server does not support TLS"];
    Failure { lasting: lasting.iter().any(|words| cause.contains(words)), cause }
}

/// Turns each `?` into `$1`, `$2` and so on, except in a quoted name.
fn numbered(statement: &str) -> String {
    let (mut numbered, mut count, mut in_name) = (String::new(), 0, false);
    for character in statement.chars() {
        in_name ^= character == '"';
        if character == '?' && !in_name {
            count += 1;
            numbered += &format!("${count}");
        } else {
            numbered.push(character);
        }
    }
    numbered
}

fn typed<'a>(arguments: &'a [Argument]) -> Vec<(&'a (dyn ToSql + Sync), Type)> {
    let typed = |argument: &'a Argument| match argument {
        Argument::Text(text) => (text as _, Type::TEXT),
        Argument::Integer(integer) => (integer as _, Type::INT8),
    };
    arguments.iter().map(typed).collect()
}

impl Database for Postgres {
    const CLOCK: &str = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

    fn query(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<Vec<Row>> {
        let text = |row: &tokio_postgres::Row, at: usize| {
            let integer = row.try_get::<_, i64>(at).or_else(|_| row.try_get::<_, i32>(at).map(i64::from));
            integer.map(|integer| integer.to_string()).or_else(|_| row.try_get(at)).ok()
        };
        let outcome = self
            .runtime
            .within(self.timeout, self.session()?.client.query_typed(&numbered(statement), &typed(arguments)));
        Ok(self.settle(outcome)?.iter().map(|row| (0..row.len()).map(|at| text(row, at)).collect()).collect())
    }

    fn execute(&mut self, statement: &str, arguments: &[Argument], facts: &str) -> Outcome<Option<Row>> {
        Ok(self.query(&format!("{statement} RETURNING {facts}, {COMMIT_FULLY}"), arguments)?.pop())
    }

    fn facts(table: Option<&str>) -> String {
        incarnation::facts(table)
    }

    fn incarnation(&self, facts: &str) -> Option<Incarnation> {
        incarnation::parse(facts)
    }

    fn locate(&mut self, table: Table) -> Outcome<String> {
        self.find_table(table)
    }

    fn forget(&mut self, table: Table) -> bool {
        self.forget_schema(table)
    }

    fn create(&mut self, table: Table, columns: &str) -> Outcome<()> {
        self.make_table(table, columns)
    }
}
