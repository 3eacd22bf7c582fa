//! PostgreSQL. Statements are unnamed and the session has no settings, so a transaction pooler can stand in between.

use crate::{
    Address, Failure, Result,
    runtime::Runtime,
    sql::{Argument, Database, Fault, Outcome, Row},
    tls,
};
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use std::{error::Error as _, sync::Arc, time::Duration};
use tokio::task::JoinHandle;
use tokio_postgres::{
    Client, Config, Error,
    config::{ChannelBinding, SslMode},
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

pub struct Postgres {
    /// The client, and the task that carries its messages. Both go once a call has timed out.
    session: Option<(Client, JoinHandle<std::result::Result<(), Error>>)>,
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
        let tls = MakeRustlsConnect::new(tls_config(address, mode)?);
        let mut config = config(address);
        let runtime = Runtime::new()?;
        let session = runtime.within(timeout, async {
            let mut outcome = config.ssl_mode(first).connect(tls.clone()).await;
            if let (Err(error), Some(second)) = (&outcome, second)
                && (error.code().is_some_and(|code| code.code() == "28000") || tls::refusal(error, "").is_some())
            {
                outcome = config.ssl_mode(second).connect(tls).await.or(outcome);
            }
            outcome.map(|(client, connection)| (client, tokio::spawn(connection)))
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

fn tls_config(address: &Address, mode: &str) -> Result<ClientConfig> {
    let roots = match (mode, address.parameter("sslrootcert")) {
        ("verify-full", None | Some("system")) => Some(rustls_native_certs::load_native_certs().certs),
        ("disable", _) | (_, None) => None,
        (_, Some(path)) => Some(tls::certificates(path)?),
    };
    let roots = roots.map(|certificates| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        roots
    });
    let provider = Arc::new(tls::provider());
    let verifier = Verifier {
        checks_key: roots.is_some() || address.parameter("channel_binding") == Some("require"),
        checks_name: mode == "verify-full",
        roots,
        algorithms: provider.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(Failure::lasting)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    match address.identity() {
        Some((certificate, key)) => builder
            .with_client_auth_cert(tls::certificates(certificate)?, tls::private_key(key)?)
            .map_err(|error| Failure::lasting(format!("sslcert and sslkey can't be used: {error}"))),
        None => Ok(builder.with_no_client_auth()),
    }
}

/// libpq's three degrees of checking: none, the issuer, or the issuer and the name.
#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_name: bool,
    /// Off where any certificate will do, because rustls can't take the key from an old, version 1 certificate.
    checks_key: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        if let Some(roots) = &self.roots {
            let certificate = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&certificate, roots, intermediates, now, self.algorithms.all)?;
            if self.checks_name {
                verify_server_name(&certificate, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        if !self.checks_key {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        if !self.checks_key {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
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
