//! PostgreSQL. Statements are unnamed and the session has no settings, so a transaction pooler can stand in between.

mod secure;

use crate::{
    Address, Failure, Result,
    runtime::Runtime,
    sql::{Argument, Database, Fault, Outcome, Row},
    tls,
};
use std::{error::Error as _, future::poll_fn, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::task::JoinHandle;
use tokio_postgres::{
    AsyncMessage, Client, Config, Connection, Error, Socket,
    config::{ChannelBinding, SslMode},
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

pub struct Postgres {
    /// The client, and the task that carries its messages. Both go once a call has timed out.
    session: Option<(Client, JoinHandle<()>)>,
    runtime: Runtime,
    timeout: Duration,
}

impl Postgres {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let roots = address.parameter("sslrootcert");
        let mode =
            address.parameter("sslmode").unwrap_or(if roots == Some("system") { "verify-full" } else { "prefer" });
        let (first, second) = match mode {
            "disable" => (SslMode::Disable, None),
            "allow" => (SslMode::Disable, Some(SslMode::Require)),
            // Whoever names a CA does not want a certificate that fails it answered with plain text.
            "prefer" => (SslMode::Prefer, roots.is_none().then_some(SslMode::Disable)),
            _ => (SslMode::Require, None),
        };
        let tls = MakeRustlsConnect::new(secure::config(address, mode)?);
        let mut config = config(address);
        let runtime = Runtime::new()?;
        let session = runtime.within(timeout, async {
            let mut outcome = config.ssl_mode(first).connect(tls.clone()).await;
            if let (Err(error), Some(second)) = (&outcome, second)
                && (error.code().is_some_and(|code| code.code() == "28000") || tls::refusal(error, "").is_some())
            {
                outcome = config.ssl_mode(second).connect(tls).await.or(outcome);
            }
            outcome.map(|(client, connection)| (client, tokio::spawn(carry(connection))))
        })?;
        Ok(Self { session: Some(session.map_err(fault)?), runtime, timeout })
    }

    fn client(&self) -> Result<&Client> {
        self.session.as_ref().map(|(client, _)| client).ok_or_else(Failure::timed_out)
    }

    fn settle<T>(&mut self, outcome: Result<std::result::Result<T, Error>>) -> Outcome<T> {
        outcome.inspect_err(|_| self.session = None)?.map_err(fault)
    }
}

impl Drop for Postgres {
    /// Says goodbye, or the server logs a lost connection.
    fn drop(&mut self) {
        if let Some((client, connection)) = self.session.take() {
            drop(client);
            _ = self.runtime.within(Duration::from_millis(50), connection);
        }
    }
}

/// Carries a connection's messages. If a commit's wait for its synchronous standby is cancelled, the server warns and
/// then reports success, though a failover would lose the write. Hanging up at the warning makes that a lost answer.
async fn carry(mut connection: Connection<Socket, impl AsyncRead + AsyncWrite + Unpin>) {
    while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await {
        // Unlike its text, the routine's name is the same in every language.
        if matches!(message, AsyncMessage::Notice(notice) if notice.routine() == Some("SyncRepWaitForLSN")) {
            return;
        }
    }
}

fn config(address: &Address) -> Config {
    let (host, port) = address.server();
    let mut config = Config::new();
    config.host(host).port(port).application_name(address.parameter("application_name").unwrap_or("snowmint"));
    if let Some(user) = &address.user {
        config.user(user);
    }
    if let Some(password) = &address.password {
        config.password(password);
    }
    if !address.path.is_empty() {
        config.dbname(&address.path);
    }
    if let Some(options) = address.parameter("options") {
        config.options(options);
    }
    config.channel_binding(match address.parameter("channel_binding") {
        Some("disable") => ChannelBinding::Disable,
        Some("require") => ChannelBinding::Require,
        _ => ChannelBinding::Prefer,
    });
    config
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
        "28P01" => Failure::lasting(cause).advise("check the URL's user and password"),
        "3D000" => Failure::lasting(cause).advise("create the database first"),
        "42501" => Failure::lasting(cause)
            .advise("the role needs SELECT, INSERT and UPDATE, and CREATE on the schema unless the tables exist"),
        "25006" => Failure::passing(cause).advise("the URL must lead to the primary"),
        // PgBouncer gives all its errors this code.
        "08P01" if cause.contains("authentication failed") || cause.contains("no such") => Failure::lasting(cause),
        // Bad data, a broken constraint, a refused login, no schema, or a table of another shape.
        _ if matches!(code.get(..2), Some("22" | "23" | "28" | "3F" | "42")) => Failure::lasting(cause),
        _ => Failure::passing(cause),
    })
}

/// The driver keeps its kinds of error private, so they are told apart by their text.
fn client_failure(error: &Error) -> Failure {
    let cause = error.source().map_or_else(|| error.to_string(), |source| format!("{error}: {source}"));
    let lasting = ["invalid configuration", "authentication error", "server does not support TLS"];
    Failure { lasting: lasting.iter().any(|words| cause.contains(words)), cause }
}

fn numbered(statement: &str) -> String {
    let pieces = statement.split('?').enumerate();
    pieces.map(|(at, piece)| if at == 0 { piece.into() } else { format!("${at}{piece}") }).collect()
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
        let outcome =
            self.runtime.within(self.timeout, self.client()?.query_typed(&numbered(statement), &typed(arguments)));
        Ok(self.settle(outcome)?.iter().map(|row| (0..row.len()).map(|at| text(row, at)).collect()).collect())
    }

    fn execute(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<u64> {
        let outcome =
            self.runtime.within(self.timeout, self.client()?.execute_typed(&numbered(statement), &typed(arguments)));
        self.settle(outcome)
    }
}
