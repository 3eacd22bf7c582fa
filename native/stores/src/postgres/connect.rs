//! Opening a session: the choice of host, of TLS, and of whether to send `options`.

use super::{fault, options::Options, secure};
use crate::{Address, Failure, Result, address::is_socket, runtime::Runtime, tls};
use std::{future::poll_fn, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::task::JoinHandle;
use tokio_postgres::{
    AsyncMessage, Client, Config, Connection, Error, Socket,
    config::{ChannelBinding, SslMode, TargetSessionAttrs},
};
use tokio_postgres_rustls::MakeRustlsConnect;

pub struct Session {
    pub client: Client,
    /// The task that carries the client's messages.
    pub carrier: JoinHandle<()>,
    /// Whether a pooler refused the URL's `options`, so that the session was opened without them.
    pub options_refused: bool,
}

/// Tries the hosts in order. Each gets a share of the time, so that a silent one doesn't hide the rest.
pub fn open(address: &Address, runtime: &Runtime, timeout: Duration) -> Result<Session> {
    let roots = address.parameter("sslrootcert");
    let mode = address.parameter("sslmode").unwrap_or(if roots == Some("system") { "verify-full" } else { "prefer" });
    let tls = MakeRustlsConnect::new(secure::config(address, mode)?);
    let share = timeout / address.servers.len() as u32;
    let mut failures = Vec::new();
    for (host, port) in &address.servers {
        // As in libpq, a Unix socket never has TLS.
        let mode = if is_socket(host) { "disable" } else { mode };
        let mut config = config(address);
        config.host(host).port(*port);
        match runtime.within(share, with_options(address, config, mode, &tls)).flatten() {
            Ok(session) => return Ok(session),
            Err(failure) => failures.push(failure),
        }
    }
    let causes: Vec<_> = failures.iter().map(|failure| failure.cause.as_str()).collect();
    Err(Failure { cause: causes.join("; then "), lasting: failures.iter().all(|failure| failure.lasting) })
}

/// Connects with the URL's `options`. If a pooler refuses them and they set only `search_path`, it connects without them,
/// since every table name here includes its schema.
async fn with_options(address: &Address, config: Config, mode: &str, tls: &MakeRustlsConnect) -> Result<Session> {
    let failure = |error| Failure::from(fault(error));
    let Some(options) = address.parameter("options") else {
        return with_tls(address, config, mode, tls).await.map_err(failure);
    };
    let is_refusal = |error: &Error| {
        error.as_db_error().is_some_and(|error| error.message().starts_with("unsupported startup parameter"))
    };
    let mut full = config.clone();
    full.options(options);
    match with_tls(address, full, mode, tls).await {
        Err(error) if is_refusal(&error) && Options::parse(options).sets_more => {
            Err(Failure::lasting(failure(error).cause)
                .advise("keep only search_path in the URL's options, and set the rest with ALTER ROLE"))
        }
        Err(error) if is_refusal(&error) => {
            let session = with_tls(address, config, mode, tls).await.map_err(failure)?;
            Ok(Session { options_refused: true, ..session })
        }
        outcome => outcome.map_err(failure),
    }
}

async fn with_tls(
    address: &Address,
    mut config: Config,
    mode: &str,
    tls: &MakeRustlsConnect,
) -> std::result::Result<Session, Error> {
    let (first, second) = match mode {
        "disable" => (SslMode::Disable, None),
        "allow" => (SslMode::Disable, Some(SslMode::Require)),
        // If the URL names a CA, a certificate that fails its check must not lead to a connection in plain text.
        "prefer" => (SslMode::Prefer, address.parameter("sslrootcert").is_none().then_some(SslMode::Disable)),
        _ => (SslMode::Require, None),
    };
    let mut outcome = config.ssl_mode(first).connect(tls.clone()).await;
    if let (Err(error), Some(second)) = (&outcome, second)
        && (error.code().is_some_and(|code| code.code() == "28000") || tls::refusal(error, "").is_some())
    {
        outcome = config.ssl_mode(second).connect(tls.clone()).await.or(outcome);
    }
    let (client, connection) = outcome?;
    Ok(Session { client, carrier: tokio::spawn(carry(connection)), options_refused: false })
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
    let mut config = Config::new();
    config.application_name(address.parameter("application_name").unwrap_or("snowmint"));
    if let Some(user) = &address.user {
        config.user(user);
    }
    if let Some(password) = &address.password {
        config.password(password);
    }
    if !address.path.is_empty() {
        config.dbname(&address.path);
    }
    if address.asks_for_primary() {
        config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    }
    config.channel_binding(match address.parameter("channel_binding") {
        Some("disable") => ChannelBinding::Disable,
        Some("require") => ChannelBinding::Require,
        _ => ChannelBinding::Prefer,
    });
    config
}
