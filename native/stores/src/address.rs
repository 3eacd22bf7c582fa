//! A store's URL.
//!
//! A password with a stray `/`, `?` or `@` in it can land in any part of a URL, so errors here repeat nothing but the
//! names of schemes and parameters. No URL crate is used, as they refuse ZooKeeper's list of servers.

use crate::{Failure, Store, sql::Tables};
use percent_encoding::percent_decode_str;
use snowmint_core::{Quoted, Result, error};
use std::{collections::BTreeMap, fmt, net::Ipv6Addr, time::Duration};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Mysql,
    Postgres,
    Redis,
    Sqlite,
    Zookeeper,
}

/// A name, and its values if only some will do.
type Parameter = (&'static str, &'static [&'static str]);

struct Scheme {
    name: &'static str,
    kind: Kind,
    port: u16,
    parameters: &'static [Parameter],
}

const USER: Parameter = ("user", &[]);
const PASSWORD: Parameter = ("password", &[]);
const WITH_TLS: &[Parameter] = &[USER, PASSWORD, ("ssl_ca_certs", &[]), ("ssl_certfile", &[]), ("ssl_keyfile", &[])];
const POSTGRES: &[Parameter] = &[
    USER,
    PASSWORD,
    ("sslmode", &["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]),
    ("sslrootcert", &[]),
    ("sslcert", &[]),
    ("sslkey", &[]),
    ("channel_binding", &["disable", "prefer", "require"]),
    ("application_name", &[]),
    ("options", &[]),
];
const MYSQL: &[Parameter] = &[
    USER,
    PASSWORD,
    ("ssl-mode", &["DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"]),
    ("ssl-ca", &[]),
    ("ssl-cert", &[]),
    ("ssl-key", &[]),
];
/// Each store's names for a client certificate and its key.
const IDENTITIES: [(&str, &str); 3] = [("ssl_certfile", "ssl_keyfile"), ("sslcert", "sslkey"), ("ssl-cert", "ssl-key")];

const SCHEMES: [Scheme; 9] = [
    Scheme { name: "redis", kind: Kind::Redis, port: 6379, parameters: &[USER, PASSWORD] },
    Scheme { name: "rediss", kind: Kind::Redis, port: 6379, parameters: WITH_TLS },
    Scheme { name: "postgres", kind: Kind::Postgres, port: 5432, parameters: POSTGRES },
    Scheme { name: "postgresql", kind: Kind::Postgres, port: 5432, parameters: POSTGRES },
    Scheme { name: "mysql", kind: Kind::Mysql, port: 3306, parameters: MYSQL },
    Scheme { name: "mariadb", kind: Kind::Mysql, port: 3306, parameters: MYSQL },
    Scheme { name: "zk", kind: Kind::Zookeeper, port: 2181, parameters: &[USER, PASSWORD] },
    Scheme { name: "zks", kind: Kind::Zookeeper, port: 2281, parameters: WITH_TLS },
    Scheme { name: "sqlite", kind: Kind::Sqlite, port: 0, parameters: &[] },
];

const ENCODE: &str = "percent-encode any @ / ? # & or % in a password or other value (@ is %40)";

/// A checked URL. It displays without its password.
#[derive(Clone)]
pub struct Address {
    kind: Kind,
    pub(crate) scheme: &'static str,
    pub(crate) user: Option<String>,
    pub(crate) password: Option<String>,
    /// Hosts and ports: none for SQLite, several only for ZooKeeper.
    pub(crate) servers: Vec<(String, u16)>,
    /// A database or chroot with no slash at either end, or SQLite's absolute path.
    pub(crate) path: String,
    parameters: BTreeMap<&'static str, String>,
}

impl Address {
    /// Checks a URL, doing no I/O. The error is `invalid_option`.
    pub fn parse(url: &str) -> Result<Self> {
        let (name, rest) = url.trim().split_once("://").unwrap_or_default();
        let scheme = scheme(name)?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let on_server = scheme.kind != Kind::Sqlite;
        if url.contains('#') || query.contains('@') || on_server && path.contains('@') {
            return Err(error!(InvalidOption, "the store's URL has a # or an @ out of place; {ENCODE}"));
        }
        let mut address = Self {
            kind: scheme.kind,
            scheme: scheme.name,
            user: None,
            password: None,
            servers: Vec::new(),
            path: decode(path)?.trim_matches('/').into(),
            parameters: parameters(scheme, query)?,
        };
        if on_server {
            let (login, servers) = authority.rsplit_once('@').unwrap_or(("", authority));
            address.servers = servers.split(',').map(|text| server(text, scheme.port)).collect::<Result<_>>()?;
            address.set_login(login)?;
        } else {
            address.path = file(authority, &address.path)?;
        }
        match address.flaw() {
            Some(flaw) => Err(error!(InvalidOption, "the {}:// URL {flaw}", scheme.name)),
            None => Ok(address),
        }
    }

    fn set_login(&mut self, login: &str) -> Result<()> {
        let (user, password) = match login.split_once(':') {
            Some(both) => both,
            // As redis-cli reads it.
            None if self.kind == Kind::Redis && self.parameter("password").is_none() => ("", login),
            None => (login, ""),
        };
        let mut either = |name, text: &str| match (self.parameters.remove(name), text) {
            (parameter, "") => Ok(parameter),
            (None, text) => decode(text).map(Some),
            _ => Err(error!(InvalidOption, "the store's URL gives the {name} twice; keep one")),
        };
        (self.user, self.password) = (either("user", user)?, either("password", password)?);
        Ok(())
    }

    /// What is wrong with the parts taken together.
    fn flaw(&self) -> Option<String> {
        let has = |name| self.parameter(name).is_some();
        if let Some((certificate, key)) = IDENTITIES.iter().find(|(certificate, key)| has(certificate) != has(key)) {
            return Some(format!("needs both {certificate} and {key}, or neither"));
        }
        let (mode, roots) = (self.parameter("sslmode"), self.parameter("sslrootcert"));
        let holds_password = |text: &String| text.to_ascii_lowercase().contains("password=");
        let flaw = match self.kind {
            Kind::Sqlite => return None,
            // These parts are shown in messages, and these slips would put a password in them.
            _ if self.user.iter().chain(self.parameters.values()).any(holds_password) => {
                "has password= inside another value; start the parameters with ?, and separate them with &"
            }
            _ if self.path.contains(['=', '&', ';']) => "has a parameter in its path; start the parameters with ?",
            _ if self.user.as_ref().is_some_and(|user| user.contains(':')) => {
                "has a colon in its user; percent-encode the user and the password separately"
            }
            Kind::Zookeeper if self.user.is_some() != self.password.is_some() => {
                "needs both a user and a password, or neither"
            }
            Kind::Zookeeper
                if !self.path.is_empty() && self.path.split('/').any(|node| matches!(node, "" | "." | "..")) =>
            {
                "has a chroot with an empty or relative part; write it as in zk://HOST/apps/shop"
            }
            Kind::Zookeeper if self.scheme == "zks" && !has("ssl_ca_certs") => {
                "names no CA file; write it as in zks://HOST?ssl_ca_certs=/etc/shop/ca.pem"
            }
            Kind::Zookeeper => return None,
            _ if self.servers.len() > 1 => "has several hosts; give the one that leads to the primary",
            Kind::Redis if !self.path.is_empty() && self.path.parse::<u32>().is_err() => {
                "has a path that is not a database number; write it as in redis://HOST/0"
            }
            Kind::Redis if self.user.is_some() && self.password.is_none() => {
                "has a user but no password; write it as in redis://USER:PASSWORD@HOST"
            }
            Kind::Mysql if self.path.is_empty() => {
                "names no database; write it as in mysql://USER:PASSWORD@HOST/DATABASE"
            }
            // Anyone can get a certificate from a public CA, so only the name on it means anything.
            Kind::Postgres if roots == Some("system") && mode.is_some_and(|mode| mode != "verify-full") => {
                "has sslrootcert=system, which needs sslmode=verify-full"
            }
            Kind::Postgres if roots.is_none() && mode == Some("verify-ca") => {
                "has sslmode=verify-ca but no sslrootcert; give a CA file, or use verify-full for the system's roots"
            }
            _ => return None,
        };
        Some(flaw.into())
    }

    /// Whether this kind of store can hold segments.
    pub fn holds_segments(&self) -> bool {
        self.kind != Kind::Zookeeper
    }

    /// Connects. `timeout` limits this, and each later call.
    pub fn connect(&self, timeout: Duration) -> crate::Result<Box<dyn Store>> {
        // Sockets refuse a timeout of zero, and a vast one overflows a deadline.
        let timeout = timeout.clamp(Duration::from_millis(1), Duration::from_secs(86_400));
        match self.kind {
            #[cfg(feature = "mysql")]
            Kind::Mysql => Ok(Box::new(Tables(crate::mysql::Mysql::connect(self, timeout)?))),
            #[cfg(feature = "postgres")]
            Kind::Postgres => Ok(Box::new(Tables(crate::postgres::Postgres::connect(self, timeout)?))),
            #[cfg(feature = "redis")]
            Kind::Redis => Ok(Box::new(crate::redis::Redis::connect(self, timeout)?)),
            #[cfg(feature = "sqlite")]
            Kind::Sqlite => Ok(Box::new(Tables(crate::sqlite::Sqlite::new(&self.path, timeout)))),
            #[cfg(feature = "zookeeper")]
            Kind::Zookeeper => Ok(Box::new(crate::zookeeper::Zookeeper::connect(self, timeout)?)),
            #[allow(unreachable_patterns, reason = "reached when a driver's feature is off")]
            _ => Err(Failure::lasting(format!(
                "this build has no driver for {}://; turn on its cargo feature",
                self.scheme
            ))),
        }
    }

    pub(crate) fn server(&self) -> (&str, u16) {
        self.servers.first().map_or(("", 0), |(host, port)| (host, *port))
    }

    /// A value from a fixed list comes in lower case.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    /// The files of the client's certificate and key.
    pub(crate) fn identity(&self) -> Option<(&str, &str)> {
        IDENTITIES.iter().find_map(|(certificate, key)| self.parameter(certificate).zip(self.parameter(key)))
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

fn decode(text: &str) -> Result<String> {
    match percent_decode_str(text).decode_utf8() {
        Ok(text) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(error!(InvalidOption, "the store's URL has a % escape that is not UTF-8 text; write % itself as %25")),
    }
}

fn scheme(name: &str) -> Result<&'static Scheme> {
    SCHEMES.iter().find(|scheme| scheme.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let known = SCHEMES.map(|scheme| format!("{}://", scheme.name)).join(", ");
        if is_name(name.strip_prefix("jdbc:").unwrap_or(name)) {
            error!(InvalidOption, "the store's URL has the unknown scheme {}; use one of {known}", Quoted(name))
        } else {
            error!(InvalidOption, "the store's URL has no scheme; start it with one of {known}")
        }
    })
}

fn server(text: &str, default_port: u16) -> Result<(String, u16)> {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => (host, port.parse().ok().filter(|&port| port != 0)),
        _ => (text, Some(default_port)),
    };
    let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(host) => host.parse::<Ipv6Addr>().is_ok().then_some(host),
        None => is_name(host).then_some(host),
    };
    host.map(String::from).zip(port).ok_or_else(|| {
        error!(
            InvalidOption,
            "the store's URL has no valid host and port; write HOST, HOST:PORT or [IPV6]:PORT, and {ENCODE}"
        )
    })
}

fn parameters(scheme: &Scheme, query: &str) -> Result<BTreeMap<&'static str, String>> {
    let mut parameters = BTreeMap::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let Some((name, value)) = pair.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Err(error!(InvalidOption, "the store's URL has a parameter that is not NAME=VALUE; {ENCODE}"));
        };
        let Some(&(name, choices)) = scheme.parameters.iter().find(|(known, _)| *known == name) else {
            let known: Vec<_> = scheme.parameters.iter().map(|(name, _)| *name).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            let (scheme, name) = (scheme.name, Quoted(name));
            return Err(error!(
                InvalidOption,
                "the store's URL has the unknown parameter {name}; {scheme}:// takes {known}"
            ));
        };
        let mut value = decode(value)?;
        if !choices.is_empty() {
            if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(&value)) {
                return Err(error!(InvalidOption, "{name} in the store's URL must be one of {}", choices.join(", ")));
            }
            value.make_ascii_lowercase();
        }
        if parameters.insert(name, value).is_some() {
            return Err(error!(InvalidOption, "the store's URL gives {name} twice; keep one"));
        }
    }
    Ok(parameters)
}

/// SQLite's path is absolute however many slashes lead to it, or each working directory would be a store of its own.
fn file(authority: &str, path: &str) -> Result<String> {
    let relative = matches!(path.split('/').next(), Some("" | "." | ".." | "~"));
    if authority.contains(":memory:") || path.contains(":memory:") {
        Err(error!(InvalidOption, "a SQLite store can't be :memory:, which no other process sees; give a file's path"))
    } else if relative || !authority.is_empty() {
        Err(error!(InvalidOption, "a SQLite store needs a file's absolute path, as in sqlite:///var/lib/shop/ids.db"))
    } else if cfg!(windows) && path.get(1..2) == Some(":") {
        Ok(path.into())
    } else {
        Ok(format!("/{path}"))
    }
}

/// Leaves out the parameters too, since a misplaced password may be among them.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://", self.scheme)?;
        let shown = |text: &str| text.replace(char::is_control, "\u{fffd}");
        match (shown(self.user.as_deref().unwrap_or("")), &self.password) {
            (user, Some(_)) => write!(f, "{user}:***@")?,
            (user, None) if !user.is_empty() => write!(f, "{user}@")?,
            _ => {}
        }
        for (at, (host, port)) in self.servers.iter().enumerate() {
            let comma = if at == 0 { "" } else { "," };
            if host.contains(':') { write!(f, "{comma}[{host}]:{port}") } else { write!(f, "{comma}{host}:{port}") }?;
        }
        match self.path.trim_start_matches('/') {
            "" => Ok(()),
            path => write!(f, "/{}", shown(path)),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Address({self})")
    }
}
