//! The schemes, and the parameters that each takes.
//!
//! An application's own URL should work as it is, so the tables hold other clients' names too. A parameter is ignored
//! only if it can change neither which data is reached, nor how durable a write is, nor how the server is checked.

use super::is_name;
use Meaning::{Alias, Ignored, OneOf, Switch, Text};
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

pub struct Scheme {
    /// The usual name, then any others.
    names: &'static [&'static str],
    pub kind: Kind,
    pub transport: Transport,
    pub port: u16,
    parameters: &'static [Parameters],
}

const SCHEMES: [Scheme; 10] = [
    Scheme {
        names: &["redis", "valkey"],
        kind: Kind::Redis,
        transport: Transport::Plain,
        port: 6379,
        parameters: &[LOGIN, REDIS],
    },
    Scheme {
        names: &["rediss", "valkeys"],
        kind: Kind::Redis,
        transport: Transport::Tls,
        port: 6379,
        parameters: &[LOGIN, REDIS, TLS_FILES, REDIS_TLS],
    },
    Scheme {
        names: &["redis+sentinel", "valkey+sentinel"],
        kind: Kind::Redis,
        transport: Transport::Plain,
        port: 26379,
        parameters: &[LOGIN, REDIS, SENTINEL],
    },
    Scheme {
        names: &["rediss+sentinel", "valkeys+sentinel"],
        kind: Kind::Redis,
        transport: Transport::Tls,
        port: 26379,
        parameters: &[LOGIN, REDIS, SENTINEL, TLS_FILES, REDIS_TLS],
    },
    Scheme {
        names: &["unix", "redis+unix", "redis+socket"],
        kind: Kind::Redis,
        transport: Transport::Socket,
        port: 6379,
        parameters: &[LOGIN, REDIS],
    },
    Scheme {
        names: &["postgres", "postgresql", "postgis"],
        kind: Kind::Postgres,
        transport: Transport::Plain,
        port: 5432,
        parameters: &[LOGIN, POSTGRES, PRISMA_TLS, POOLING],
    },
    Scheme {
        names: &["mysql", "mariadb", "mysql2"],
        kind: Kind::Mysql,
        transport: Transport::Plain,
        port: 3306,
        parameters: &[LOGIN, MYSQL, PRISMA_TLS, POOLING],
    },
    Scheme { names: &["zk"], kind: Kind::Zookeeper, transport: Transport::Plain, port: 2181, parameters: &[LOGIN] },
    Scheme {
        names: &["zks"],
        kind: Kind::Zookeeper,
        transport: Transport::Tls,
        port: 2281,
        parameters: &[LOGIN, TLS_FILES],
    },
    Scheme { names: &["sqlite"], kind: Kind::Sqlite, transport: Transport::Plain, port: 0, parameters: &[] },
];

impl Scheme {
    /// The scheme that `text` names, and that name in lower case, without SQLAlchemy's `+driver`.
    pub fn find(text: &str) -> Result<(&'static Self, &'static str)> {
        let dialect = text.split_once('+').filter(|(_, driver)| is_name(driver)).map_or(text, |(dialect, _)| dialect);
        let found = SCHEMES.iter().find_map(|scheme| {
            let is_sql = matches!(scheme.kind, Kind::Mysql | Kind::Postgres | Kind::Sqlite);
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
    pub fn parameter(&self, name: &str) -> Result<(&'static str, Meaning)> {
        match self.parameters().find(|(known, _)| *known == name) {
            Some((_, Alias(usual))) => self.parameter(usual),
            Some(parameter) => Ok(parameter),
            None => {
                let used = self.parameters().filter(|(_, meaning)| !matches!(meaning, Alias(_) | Ignored));
                let used = used.map(|(name, _)| name).collect::<Vec<_>>().join(", ");
                let (scheme, name) = (self.names[0], Quoted(name));
                Err(error!(InvalidOption, "the store's URL has the unknown parameter {name}; {scheme}:// takes {used}"))
            }
        }
    }
}
