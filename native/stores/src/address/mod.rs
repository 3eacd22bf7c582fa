//! A store's URL.
//!
//! A password with a stray `/`, `?` or `@` in it can land in any part of a URL, so errors here repeat nothing but the
//! names of schemes and parameters, and not even an unknown parameter's if it comes after a password. No URL crate is
//! used, as they refuse ZooKeeper's list of servers.

mod location;
mod query;
mod schemes;

pub(crate) use location::{Server, is_socket};

use crate::found::{Found, Peers, Schemas};
use crate::{Failure, Store, sql::Tables};
use percent_encoding::percent_decode_str;
use query::Query;
use schemes::{Kind, Scheme, Transport};
use snowmint_core::{Result, error};
use std::{fmt, time::Duration};

/// Each store's names for a client certificate and its key.
const IDENTITIES: [(&str, &str); 3] = [("ssl_certfile", "ssl_keyfile"), ("sslcert", "sslkey"), ("ssl-cert", "ssl-key")];

const ENCODE: &str = "percent-encode any @ / ? # & or % in a password or other value (@ is %40)";

/// A checked URL. It displays without its password.
#[derive(Clone)]
pub struct Address {
    kind: Kind,
    pub(crate) scheme: &'static str,
    pub(crate) user: Option<String>,
    /// Public only so that a fuzz target can check it.
    #[doc(hidden)]
    pub password: Option<String>,
    /// None for SQLite, and several only for ZooKeeper, PostgreSQL and sentinels.
    pub(crate) servers: Vec<Server>,
    /// A database or chroot with no slash at either end, or SQLite's absolute path.
    pub(crate) path: String,
    /// Whether the scheme itself asks for TLS.
    pub(crate) has_tls_scheme: bool,
    /// The name by which sentinels know the primary, if the servers are sentinels.
    pub(crate) service: Option<String>,
    pub(crate) found_schemas: Found<Schemas>,
    pub(crate) found_peers: Found<Peers>,
    parameters: Query,
}

impl Address {
    /// Checks a URL, doing no I/O. The error is `invalid_option`.
    pub fn parse(url: &str) -> Result<Self> {
        let (written_scheme, rest) = url.trim().split_once("://").unwrap_or_default();
        let (scheme, name) = Scheme::find(written_scheme)?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let on_server = scheme.kind != Kind::Sqlite;
        if url.contains('#') || query.contains('@') || on_server && path.contains('@') {
            return Err(error!(InvalidOption, "the store's URL has a # or an @ out of place; {ENCODE}"));
        }
        let has_service = name.ends_with("+sentinel");
        let (service, path) = if has_service { path.split_once('/').unwrap_or((path, "")) } else { ("", path) };
        let path = decode(path)?;
        let mut address = Self {
            kind: scheme.kind,
            scheme: name,
            user: None,
            password: None,
            servers: Vec::new(),
            path: path.trim_matches('/').into(),
            has_tls_scheme: scheme.transport == Transport::Tls,
            service: has_service.then(|| decode(service)).transpose()?,
            found_schemas: Found::default(),
            found_peers: Found::default(),
            parameters: query::parse(scheme, query, names_password(rest))?,
        };
        if on_server {
            let (login, servers) = authority.rsplit_once('@').unwrap_or(("", authority));
            address.set_servers(scheme, servers)?;
            address.set_database()?;
            address.set_login(login)?;
        } else {
            address.path = location::file(authority, &path, written_scheme.contains('+'))?;
        }
        match address.flaw() {
            Some(flaw) => Err(error!(InvalidOption, "the {name}:// URL {flaw}")),
            None => Ok(address),
        }
    }

    fn set_servers(&mut self, scheme: &Scheme, list: &str) -> Result<()> {
        self.servers = if self.kind == Kind::Postgres {
            location::postgres_servers(list, self.parameter("host"), self.parameter("port"), scheme.port)?
        } else if scheme.transport == Transport::Socket {
            location::socket(list, &format!("/{}", std::mem::take(&mut self.path)), scheme.port)?
        } else if let Some(path) = self.parameter("socket") {
            location::socket(list, path, scheme.port)?
        } else {
            location::servers(list, scheme.port)?
        };
        Ok(())
    }

    /// Clients differ on whether the path or the parameter wins, so the two must agree.
    fn set_database(&mut self) -> Result<()> {
        match self.parameters.remove("dbname").or_else(|| self.parameters.remove("db")) {
            Some(database) if self.path.is_empty() => self.path = database,
            Some(database) if database != self.path => {
                return Err(error!(InvalidOption, "the store's URL gives the database twice; keep one"));
            }
            _ => {}
        }
        Ok(())
    }

    fn set_login(&mut self, login: &str) -> Result<()> {
        let (user, password) = match login.split_once(':') {
            Some(both) => both,
            // A login with no colon is a password, as it is to redis-cli.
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
            let prisma = if *certificate == "sslcert" { "; a CA's file goes in sslrootcert" } else { "" };
            return Some(format!("needs both {certificate} and {key}, or neither{prisma}"));
        }
        let (mode, roots) = (self.parameter("sslmode"), self.parameter("sslrootcert"));
        let hosts = || self.servers.iter().map(|(host, _)| host);
        let flaw = match self.kind {
            Kind::Sqlite => return None,
            // These parts are shown in messages, and these slips would put a password in them.
            _ if self.user.iter().chain(self.parameters.values()).chain(hosts()).any(|text| names_password(text)) => {
                "has password= inside another value; start the parameters with ?, and separate them with &"
            }
            _ if self.service.iter().chain([&self.path]).any(|path| path.contains(['=', '&', ';'])) => {
                "has a parameter in its path; start the parameters with ?"
            }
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
            Kind::Zookeeper if self.has_tls_scheme && !has("ssl_ca_certs") => {
                "names no CA file; write it as in zks://HOST?ssl_ca_certs=/etc/shop/ca.pem"
            }
            Kind::Zookeeper => return None,
            _ if cfg!(not(unix)) && hosts().any(|host| is_socket(host)) => "names a Unix socket; give a host and port",
            Kind::Postgres if self.servers.len() > 1 && !self.asks_for_primary() => {
                "has several hosts; add target_session_attrs=read-write, or give the one that leads to the primary"
            }
            Kind::Postgres if self.parameter("schema") == Some("") => "has an empty schema; name one, or leave it out",
            Kind::Mysql if self.servers.len() > 1 => "has several hosts; give the one that leads to the primary",
            Kind::Redis if self.servers.len() > 1 && self.service.is_none() => {
                "has several hosts; give the primary or one node of a cluster, or name sentinels with redis+sentinel://"
            }
            Kind::Redis if self.service.as_deref() == Some("") => {
                "names no service; write it as in redis+sentinel://HOST,HOST,HOST/mymaster"
            }
            Kind::Redis if has("sentinel_username") && !has("sentinel_password") => {
                "has sentinel_username but no sentinel_password"
            }
            Kind::Redis if !self.path.is_empty() && self.path.parse::<u32>().is_err() => {
                "has a path that is not a database number; end it as in redis://HOST/0 or redis+sentinel://HOST/mymaster/0"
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
            Kind::Mysql => Ok(Box::new(Tables::new(crate::mysql::Mysql::connect(self, timeout)?, self))),
            #[cfg(feature = "postgres")]
            Kind::Postgres => Ok(Box::new(Tables::new(crate::postgres::Postgres::connect(self, timeout)?, self))),
            #[cfg(feature = "redis")]
            Kind::Redis => Ok(Box::new(crate::redis::Redis::connect(self, timeout)?)),
            #[cfg(feature = "sqlite")]
            Kind::Sqlite => Ok(Box::new(Tables::new(crate::sqlite::Sqlite::new(&self.path, timeout), self))),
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
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    /// Whether the URL says that the store never loses a write that it has acknowledged.
    pub(crate) fn is_durable(&self) -> bool {
        self.parameter("durable") == Some("true")
    }

    /// Whether PostgreSQL hosts that take no writes are to be passed over.
    pub(crate) fn asks_for_primary(&self) -> bool {
        matches!(self.parameter("target_session_attrs"), Some("read-write" | "primary"))
    }

    /// The files of the client's certificate and key.
    pub(crate) fn identity(&self) -> Option<(&str, &str)> {
        IDENTITIES.iter().find_map(|(certificate, key)| self.parameter(certificate).zip(self.parameter(key)))
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

fn names_password(text: &str) -> bool {
    text.to_ascii_lowercase().contains("password=")
}

fn decode(text: &str) -> Result<String> {
    match percent_decode_str(text).decode_utf8() {
        Ok(text) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(error!(InvalidOption, "the store's URL has a % escape that is not UTF-8 text; write % itself as %25")),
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
            match host {
                _ if is_socket(host) && self.kind != Kind::Postgres => write!(f, "[{}]", shown(host)),
                _ if is_socket(host) || host.contains(':') => write!(f, "{comma}[{}]:{port}", shown(host)),
                _ => write!(f, "{comma}{host}:{port}"),
            }?;
        }
        if let Some(service) = &self.service {
            write!(f, "/{}", shown(service))?;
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
