//! Redis. A namespace is one hash, so that eviction takes all of it or none.

use crate::{Address, Advance, Failure, Result, SegmentRow, Snapshot, Store, address::is_socket, dial, tls};
use redis::{
    Client, ClientTlsConfig, Connection, ConnectionAddr, ErrorKind, FromRedisValue, IntoConnectionInfo,
    RedisConnectionInfo, RedisError, TlsCertificates, cmd,
};
use snowmint_core::{Time, Unit};
use std::{collections::BTreeMap, time::Duration};

/// Sets field 1 to argument 2 if it is argument 3, or absent without one. Strings, since Lua's numbers lose digits.
const SWAP: &str = "if redis.call('HGET', KEYS[1], ARGV[1]) ~= (ARGV[3] or false) then return 0 end \
                    redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) return 1";
const CREATE_SEGMENT: &str = "if redis.call('HGET', KEYS[1], 'max_id') then return 0 end \
                              redis.call('HSET', KEYS[1], 'max_id', ARGV[1], 'step', ARGV[2]) return 1";

pub struct Redis {
    connection: Connection,
    /// The URL says that the store never loses a write.
    is_durable: bool,
}

impl Redis {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let address = address.clone();
        dial::within(timeout, move || {
            Self::open(&address, timeout).map_err(|failure| {
                if failure.lasting && leads_to_sentinel(&address, timeout) { sentinel_failure() } else { failure }
            })
        })
    }

    fn open(address: &Address, timeout: Duration) -> Result<Self> {
        let connection = client(address)?.get_connection_with_timeout(timeout).map_err(failure)?;
        connection.set_read_timeout(Some(timeout)).map_err(failure)?;
        connection.set_write_timeout(Some(timeout)).map_err(failure)?;
        Ok(Self { connection, is_durable: address.parameter("durable") == Some("true") })
    }

    fn ask<T: FromRedisValue>(&mut self, command: &redis::Cmd) -> Result<T> {
        command.query(&mut self.connection).map_err(|error| {
            let is_unknown = error.to_string().contains("unknown command");
            if is_unknown && self.is_sentinel() { sentinel_failure() } else { failure(error) }
        })
    }

    /// Whether a section of `INFO` can be read, and has this text.
    fn reports(&mut self, section: &str, text: &str) -> bool {
        let info = cmd("INFO").arg(section).query::<Vec<u8>>(&mut self.connection);
        info.is_ok_and(|info| String::from_utf8_lossy(&info).contains(text))
    }

    fn is_sentinel(&mut self) -> bool {
        // Redis calls the field `redis_mode`, and Valkey `server_mode`.
        self.reports("server", "_mode:sentinel")
    }

    /// A setting, unless `CONFIG` is denied, as it is by most hosted services.
    fn setting(&mut self, name: &str) -> Option<String> {
        cmd("CONFIG").arg("GET").arg(name).query::<BTreeMap<String, String>>(&mut self.connection).ok()?.remove(name)
    }

    /// The run ID changes at a restart, and the replication ID at a promotion, also of a server that was the primary
    /// before. They are asked for at every read, since a proxy can keep a connection open across a failover.
    fn incarnation(&mut self) -> Result<String> {
        let (info, lack) = match cmd("INFO").query::<Vec<u8>>(&mut self.connection) {
            Ok(info) => (info, "INFO gives no run_id or master_replid that could change"),
            Err(error) if error.code() == Some("NOPERM") || error.to_string().contains("unknown command") => {
                (Vec::new(), "INFO is denied")
            }
            Err(error) => return Err(failure(error)),
        };
        // It repeats words from other clients' errors, in any encoding.
        let info = String::from_utf8_lossy(&info);
        let value = |name| info.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("").trim();
        let incarnation = [value("run_id:"), value("master_replid:")].concat();
        // Some proxies put zeros in their place.
        if incarnation.trim_matches('0').is_empty() && !self.is_durable {
            let cause = format!("{lack}, so a restart or a failover that lost leases would go unnoticed");
            let advice = "allow +info or, if this store never loses a write that it has acknowledged, add durable=true \
                          to its URL";
            return Err(Failure::lasting(cause).advise(advice));
        }
        Ok(incarnation)
    }
}

/// A Sentinel has no databases, and often no password, so it can refuse a connection before the first command.
fn leads_to_sentinel(address: &Address, timeout: Duration) -> bool {
    let mut without_database = address.clone();
    without_database.path.clear();
    let mut anonymous = without_database.clone();
    (anonymous.user, anonymous.password) = (None, None);
    let with_login = (!address.path.is_empty()).then_some(without_database);
    let mut connections = with_login.into_iter().chain([anonymous]).flat_map(|address| Redis::open(&address, timeout));
    connections.next().is_some_and(|mut connection| connection.is_sentinel())
}

fn sentinel_failure() -> Failure {
    Failure::lasting("the server is a Redis Sentinel, which holds no data")
        .advise("give a host and port that lead to the primary, which SENTINEL GET-MASTER-ADDR-BY-NAME shows")
}

fn client(address: &Address) -> Result<Client> {
    let mut settings = RedisConnectionInfo::default().set_skip_set_lib_name();
    settings = settings.set_db(address.path.parse().unwrap_or(0));
    if let Some(user) = &address.user {
        settings = settings.set_username(user);
    }
    if let Some(password) = &address.password {
        settings = settings.set_password(password);
    }
    let (host, port) = address.server();
    let info =
        |at: ConnectionAddr| at.into_connection_info().map(|info| info.set_redis_settings(settings)).map_err(failure);
    if is_socket(host) {
        return Client::open(info(ConnectionAddr::Unix(host.into()))?).map_err(failure);
    }
    if !address.has_tls_scheme {
        return Client::open(info(ConnectionAddr::Tcp(host.into(), port))?).map_err(failure);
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
    let at = ConnectionAddr::TcpTls { host: host.into(), port, insecure, tls_params: None };
    let client =
        Client::build_with_tls(info(at)?, TlsCertificates { client_tls, root_cert }).map_err(Failure::lasting)?;
    // The certificates replace all of an address's TLS settings, so this one comes after them.
    let info = client.get_connection_info().clone();
    let mut at = info.addr().clone();
    at.set_danger_accept_invalid_hostnames(address.parameter("ssl_check_hostname") == Some("false"));
    Client::open(info.set_addr(at)).map_err(failure)
}

fn failure(error: RedisError) -> Failure {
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
        _ if error.code() == Some("NOPERM") || says("can't run this command") || says("unknown command") => {
            Failure::lasting(text).advise("allow EVAL, TIME, INFO, HGET, HMGET, HGETALL and HSET on snowmint:*")
        }
        (_, "MOVED" | "ASK") => Failure::lasting("the server is part of a Redis Cluster; use a single primary"),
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

fn lease_key(namespace: &str) -> String {
    format!("snowmint:lease:{namespace}")
}

fn segment_key(tag: &str) -> String {
    format!("snowmint:segment:{tag}")
}

impl Store for Redis {
    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        let records: BTreeMap<String, String> = if keys.is_empty() {
            self.ask(cmd("HGETALL").arg(lease_key(namespace)))?
        } else {
            let values: Vec<Option<String>> = self.ask(cmd("HMGET").arg(lease_key(namespace)).arg(keys))?;
            keys.iter().zip(values).filter_map(|(key, value)| Some((key.to_string(), value?))).collect()
        };
        // After the records, so that those of a new server never go with the old server's name.
        let incarnation = self.incarnation()?;
        let (seconds, micros): (i64, i64) = self.ask(&cmd("TIME"))?;
        let now = Unit::Seconds.micros(seconds).and_then(|whole| whole.checked_add(micros));
        let now = now.ok_or_else(|| Failure::lasting("the server's clock is out of range"))?;
        Ok(Snapshot { now: Time::from_unix_us(now), incarnation, records })
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.ask(cmd("EVAL").arg(SWAP).arg(1).arg(lease_key(namespace)).arg(key).arg(new).arg(old))
    }

    fn read_segment(&mut self, tag: &str) -> Result<Option<SegmentRow>> {
        let (max_id, step): (Option<String>, Option<String>) =
            self.ask(cmd("HMGET").arg(segment_key(tag)).arg("max_id").arg("step"))?;
        if max_id.is_none() {
            return Ok(None);
        }
        // A spelling such as "007" would never match in a swap.
        let integer = |text: Option<String>, name| {
            text.and_then(|text| text.parse().ok().filter(|integer: &i64| integer.to_string() == text))
                .ok_or_else(|| Failure::lasting(format!("the tag's {name} is not a plain 64-bit integer")))
        };
        Ok(Some(SegmentRow { max_id: integer(max_id, "max_id")?, step: integer(step, "step")? }))
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        let won = self.ask(cmd("EVAL").arg(SWAP).arg(1).arg(segment_key(tag)).arg("max_id").arg(new).arg(old))?;
        Ok(if won { Advance::Won } else { Advance::Lost })
    }

    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool> {
        self.ask(cmd("EVAL").arg(CREATE_SEGMENT).arg(1).arg(segment_key(tag)).arg(row.max_id).arg(row.step))
    }

    fn durability_warning(&mut self) -> Option<String> {
        let safe = [("appendonly", "yes"), ("appendfsync", "always"), ("no-appendfsync-on-rewrite", "no")];
        let differs = |(name, safe): (&str, &str)| {
            self.setting(name).filter(|value| value != safe).map(|value| format!("{name} {value}"))
        };
        let mut risks: Vec<_> = safe.into_iter().filter_map(differs).collect();
        if risks.is_empty() && self.reports("persistence", "aof_enabled:0") {
            risks.push("appendonly no".into());
        }
        (!risks.is_empty()).then(|| {
            format!(
                "the server has {}, so a crash can lose claims, and IDs would then repeat; segments need appendonly \
                 yes, appendfsync always and no-appendfsync-on-rewrite no",
                risks.join(" and ")
            )
        })
    }
}
