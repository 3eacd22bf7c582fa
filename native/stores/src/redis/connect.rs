//! Connecting to one server or sentinel, and what its errors mean.

use crate::address::{Server, is_socket};
use crate::{Address, Failure, Result, tls};
use redis::{
    Client, ClientTlsConfig, Cmd, Connection, ConnectionAddr, ErrorKind, IntoConnectionInfo, RedisConnectionInfo,
    RedisError, RedisResult, TlsCertificates, Value,
};
use std::time::Duration;

/// What a new connection tells a server.
#[derive(Clone, Copy, Default)]
pub struct Login<'a> {
    pub user: Option<&'a str>,
    pub password: Option<&'a str>,
    pub database: i64,
}

/// Connects with the TLS settings of `address`.
pub fn open(address: &Address, server: &Server, login: Login, timeout: Duration) -> Result<Connection> {
    let connection = client(address, server, login)?.get_connection_with_timeout(timeout).map_err(failure)?;
    connection.set_read_timeout(Some(timeout)).map_err(failure)?;
    connection.set_write_timeout(Some(timeout)).map_err(failure)?;
    Ok(connection)
}

/// Sends commands in one trip, and gives each one's answer or error. The driver's own pipeline would wait out the timeout
/// once for each.
pub fn exchange(connection: &mut Connection, commands: &[&Cmd]) -> Result<Vec<RedisResult<Value>>> {
    let packed: Vec<u8> = commands.iter().flat_map(|command| command.get_packed_command()).collect();
    connection.send_packed_command(&packed).map_err(failure)?;
    commands.iter().map(|_| connection.recv_response().map(Value::extract_error).map_err(failure)).collect()
}

fn client(address: &Address, (host, port): &Server, login: Login) -> Result<Client> {
    let mut settings = RedisConnectionInfo::default().set_skip_set_lib_name();
    settings = settings.set_db(login.database);
    if let Some(user) = login.user {
        settings = settings.set_username(user);
    }
    if let Some(password) = login.password {
        settings = settings.set_password(password);
    }
    let info =
        |at: ConnectionAddr| at.into_connection_info().map(|info| info.set_redis_settings(settings)).map_err(failure);
    if is_socket(host) {
        return Client::open(info(ConnectionAddr::Unix(host.into()))?).map_err(failure);
    }
    if !address.has_tls_scheme {
        return Client::open(info(ConnectionAddr::Tcp(host.into(), *port))?).map_err(failure);
    }
    tls::choose_provider();
    let pem = |path| tls::certificates(path).and_then(|_| tls::read(path));
    let root_cert = address.parameter("ssl_ca_certs").map(pem).transpose()?;
    let client_tls = match address.identity() {
        Some((certificate, key)) => {
            tls::private_key(key)?;
            Some(ClientTlsConfig { client_cert: pem(certificate)?, client_key: tls::read(key)? })
        }
        None => None,
    };
    let insecure = address.parameter("ssl_cert_reqs") == Some("none");
    let at = ConnectionAddr::TcpTls { host: host.into(), port: *port, insecure, tls_params: None };
    let client =
        Client::build_with_tls(info(at)?, TlsCertificates { client_tls, root_cert }).map_err(Failure::lasting)?;
    // The certificates replace all of an address's TLS settings, so this one comes after them.
    let info = client.get_connection_info().clone();
    let mut at = info.addr().clone();
    at.set_danger_accept_invalid_hostnames(address.parameter("ssl_check_hostname") == Some("false"));
    Client::open(info.set_addr(at)).map_err(failure)
}

pub fn failure(error: RedisError) -> Failure {
    if let Some(failure) = tls::refusal(&error, "ssl_ca_certs") {
        return failure;
    }
    if error.is_timeout() {
        return Failure::timed_out();
    }
    let text = error.to_string();
    let says = |words| text.contains(words);
    match (error.kind(), error.code().unwrap_or("")) {
        _ if says("max number of clients") => Failure::passing("the server has reached maxclients"),
        _ if says("protected mode") => Failure::lasting("the server is in protected mode; give it a password"),
        // The server's words are left out, since one that doesn't know AUTH repeats its arguments.
        (ErrorKind::AuthenticationFailed, _) | (_, "WRONGPASS") => {
            Failure::lasting("authentication failed; check the URL's user and password")
        }
        (_, "NOAUTH") => Failure::lasting("authentication is required; give a password, as in redis://:PASSWORD@HOST"),
        _ if says("No such master") => Failure::lasting("the sentinel knows no service of this name"),
        _ if says("unknown command") && text.to_ascii_lowercase().contains("sentinel'") => {
            Failure::lasting("the server is no sentinel; give the sentinels' ports, or use redis://")
        }
        _ if error.code() == Some("NOPERM") || says("can't run this command") || says("unknown command") => {
            Failure::lasting(text).advise("allow EVAL, TIME, INFO, HGET, HMGET, HGETALL and HSET on snowmint:*")
        }
        (_, "MOVED" | "ASK") => Failure::passing("the cluster's nodes disagree on which of them has the key"),
        (_, "WRONGTYPE") => Failure::lasting(text).advise("something else is using a key under snowmint:"),
        (_, "READONLY") => Failure::passing(text).advise("the URL must lead to the primary"),
        (ErrorKind::InvalidClientConfig | ErrorKind::UnexpectedReturnType, _) => Failure::lasting(text),
        _ if says("DB index") || says("SELECT is not allowed") => Failure::lasting(text),
        _ if error.is_connection_dropped() && !error.is_connection_refusal() => {
            Failure::passing("the server closed the connection; it is going down, or expects TLS (rediss://)")
        }
        _ => Failure::passing(text),
    }
}
