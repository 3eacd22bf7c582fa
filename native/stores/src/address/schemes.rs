//! The schemes, and the parameters that each takes.
//!
//! An application's own URL should work as it is, so the tables hold other clients' names too. A parameter is ignored
//! only if it can change neither which data is reached, nor how durable a write is, nor how the server is checked.

use super::is_name;
use Kind::{Mysql, Postgres, Redis, Sqlite, Zookeeper};
use Meaning::{Alias, Ignored, OneOf, Switch, Text};
use Transport::{Plain, Socket, Tls};
use snowmint_core::{Quoted, Result, error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mysql,
    Postgres,
    Redis,
    Sqlite,
    Zookeeper,
}

/// How a parameter's value is read.
#[derive(Clone, Copy)]
pub enum Meaning {
    Text,
    /// One of these values, in any case. It is kept in lower case.
    OneOf(&'static [&'static str]),
    /// Yes or no, in any usual spelling. It is kept as `true` or `false`.
    Switch,
    /// Another client's name for this parameter.
    Alias(&'static str),
    Ignored,
}

/// Names, separated by spaces, and what each of them means.
type Parameters = &'static [(&'static str, Meaning)];

/// snowmint's own, which every scheme takes.
const OWN: Parameters = &[("durable", Switch), ("namespace range ttl_ms", Text)];
const LOGIN: Parameters = &[("user password", Text), ("username", Alias("user"))];
const TLS_FILES: Parameters = &[("ssl_ca_certs ssl_certfile ssl_keyfile", Text)];

/// The pools and timeouts of Prisma and Rails. snowmint has one connection, and `timeout_ms` limits its waits.
const POOLING: Parameters = &[
    ("connect_timeout socket_timeout pool_timeout timeout connection_limit pool statement_cache_size", Ignored),
    ("max_connection_lifetime max_idle_connection_lifetime encoding reconnect", Ignored),
];
const PRISMA_TLS: Parameters = &[("sslaccept", OneOf(&["strict", "accept_invalid_certs"]))];

const POSTGRES: Parameters = &[
    ("host port dbname schema options application_name sslrootcert sslcert sslkey", Text),
    ("sslmode", OneOf(&["disable", "allow", "prefer", "require", "verify-ca", "verify-full"])),
    ("channel_binding", OneOf(&["disable", "prefer", "require"])),
    // The other values ask for a standby.
    ("target_session_attrs", OneOf(&["any", "read-write", "primary"])),
    ("gssencmode", OneOf(&["disable", "prefer"])),
    ("ssl", Alias("sslmode")),
    ("database", Alias("dbname")),
    ("unix_sock", Alias("host")),
    // libpq's tuning.
    ("keepalives keepalives_idle keepalives_interval keepalives_count tcp_user_timeout", Ignored),
    ("client_encoding fallback_application_name sslcompression load_balance_hosts", Ignored),
    // Hints for poolers and drivers, as Prisma, Supabase, asyncpg, psycopg and node-postgres write them.
    ("pgbouncer supa workaround prepared_statement_cache_size prepare_threshold uselibpqcompat", Ignored),
    ("command_timeout statement_timeout", Ignored),
];

const MYSQL: Parameters = &[
    ("socket ssl-ca ssl-cert ssl-key", Text),
    ("ssl-mode", OneOf(&["DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"])),
    ("ssl_verify_cert ssl_verify_identity ssl_check_hostname ssl_disabled", Switch),
    ("unix_socket socketPath", Alias("socket")),
    ("ssl ssl_mode sslmode sslMode", Alias("ssl-mode")),
    // Prisma's `sslcert` is the CA's certificate.
    ("ssl_ca sslca sslcert", Alias("ssl-ca")),
    ("ssl_cert", Alias("ssl-cert")),
    ("ssl_key", Alias("ssl-key")),
    // snowmint's own connection always has utf8mb4 and autocommit, and reads the clock in UTC.
    ("charset collation use_unicode binary_prefix autocommit timezone parseTime", Ignored),
    ("read_timeout write_timeout connection_timeout connectTimeout connectionLimit compress local_infile", Ignored),
];

const REDIS: Parameters = &[
    ("db", Text),
    ("virtual_host", Alias("db")),
    // The tuning of redis-py and ioredis.
    ("socket_timeout socket_connect_timeout socket_keepalive timeout retry_on_timeout health_check_interval", Ignored),
    ("max_connections client_name decode_responses encoding encoding_errors protocol family", Ignored),
];
const SENTINEL: Parameters = &[("sentinel_username sentinel_password", Text)];
const REDIS_TLS: Parameters = &[
    ("ssl_cert_reqs", OneOf(&["none", "optional", "required"])),
    ("ssl_check_hostname", Switch),
    ("ssl", OneOf(&["true"])),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    /// A parameter may still ask for TLS or a socket.
    Plain,
    Tls,
    /// The URL's path is that of a Unix socket.
    Socket,
}

/// A scheme's usual name, then any others.
type Names = &'static [&'static str];

pub struct Scheme {
    names: Names,
    pub kind: Kind,
    pub transport: Transport,
    pub port: u16,
    parameters: &'static [Parameters],
}

const SCHEMES: [Scheme; 10] = [
    Scheme::new(&["redis", "valkey"], Redis, Plain, 6379, &[LOGIN, REDIS]),
    Scheme::new(&["rediss", "valkeys"], Redis, Tls, 6379, &[LOGIN, REDIS, TLS_FILES, REDIS_TLS]),
    Scheme::new(&["redis+sentinel", "valkey+sentinel"], Redis, Plain, 26379, &[LOGIN, REDIS, SENTINEL]),
    Scheme::new(
        &["rediss+sentinel", "valkeys+sentinel"],
        Redis,
        Tls,
        26379,
        &[LOGIN, REDIS, SENTINEL, TLS_FILES, REDIS_TLS],
    ),
    Scheme::new(&["unix", "redis+unix", "redis+socket"], Redis, Socket, 6379, &[LOGIN, REDIS]),
    Scheme::new(&["postgres", "postgresql", "postgis"], Postgres, Plain, 5432, &[LOGIN, POSTGRES, PRISMA_TLS, POOLING]),
    Scheme::new(&["mysql", "mariadb", "mysql2"], Mysql, Plain, 3306, &[LOGIN, MYSQL, PRISMA_TLS, POOLING]),
    Scheme::new(&["zk"], Zookeeper, Plain, 2181, &[LOGIN]),
    Scheme::new(&["zks"], Zookeeper, Tls, 2281, &[LOGIN, TLS_FILES]),
    Scheme::new(&["sqlite"], Sqlite, Plain, 0, &[]),
];

impl Scheme {
    const fn new(names: Names, kind: Kind, transport: Transport, port: u16, parameters: &'static [Parameters]) -> Self {
        Self { names, kind, transport, port, parameters }
    }

    /// The scheme that `text` names, and that name in lower case, without SQLAlchemy's `+driver`.
    pub fn find(text: &str) -> Result<(&'static Self, &'static str)> {
        let dialect = text.split_once('+').filter(|(_, driver)| is_name(driver)).map_or(text, |(dialect, _)| dialect);
        let found = SCHEMES.iter().find_map(|scheme| {
            let is_sql = matches!(scheme.kind, Mysql | Postgres | Sqlite);
            let wanted = if is_sql { dialect } else { text };
            scheme.names.iter().find(|name| name.eq_ignore_ascii_case(wanted)).map(|name| (scheme, *name))
        });
        found.ok_or_else(|| {
            let known = SCHEMES.map(|scheme| format!("{}://", scheme.names[0])).join(", ");
            if !is_name(text.strip_prefix("jdbc:").unwrap_or(text)) {
                error!(InvalidOption, "the store's URL has no scheme; start it with one of {known}")
            } else if text.to_ascii_lowercase().contains("sentinel") {
                error!(InvalidOption, "write a URL for Redis Sentinel as in redis+sentinel://HOST,HOST,HOST/mymaster")
            } else {
                error!(InvalidOption, "the store's URL has the unknown scheme {}; use one of {known}", Quoted(text))
            }
        })
    }

    fn parameters(&self) -> impl Iterator<Item = (&'static str, Meaning)> {
        let rows = self.parameters.iter().copied().flatten().chain(OWN);
        rows.flat_map(|&(names, meaning)| names.split(' ').map(move |name| (name, meaning)))
    }

    /// A parameter's usual name and its meaning, which is never an alias.
    pub fn parameter(&self, name: &str) -> Option<(&'static str, Meaning)> {
        match self.parameters().find(|(known, _)| *known == name)? {
            (_, Alias(usual)) => self.parameter(usual),
            parameter => Some(parameter),
        }
    }

    /// Lists the parameters that have an effect, for a message.
    pub fn usage(&self) -> String {
        let used = self.parameters().filter(|(_, meaning)| !matches!(meaning, Alias(_) | Ignored));
        format!("{}:// takes {}", self.names[0], used.map(|(name, _)| name).collect::<Vec<_>>().join(", "))
    }
}
