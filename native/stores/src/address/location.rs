//! Where a store is: its hosts, its Unix socket or its file.

use super::{ENCODE, decode, is_name};
use snowmint_core::{Error, Result, error};
use std::net::Ipv6Addr;

/// A host and its port. A host that starts with a slash is a Unix socket, or for PostgreSQL the socket's folder.
pub type Server = (String, u16);

pub fn is_socket(host: &str) -> bool {
    host.starts_with('/')
}

fn invalid() -> Error {
    error!(
        InvalidOption,
        "the store's URL has no valid host and port; write HOST, HOST:PORT or [IPV6]:PORT, and {ENCODE}"
    )
}

fn port(text: &str) -> Result<u16> {
    text.parse().ok().filter(|&port| port != 0).ok_or_else(invalid)
}

/// Splits `HOST[:PORT]`, and checks only the port.
fn split(text: &str, default_port: u16) -> Result<(&str, u16)> {
    match text.rsplit_once(':') {
        Some((host, number)) if !text.ends_with(']') => Ok((host, port(number)?)),
        _ => Ok((text, default_port)),
    }
}

fn server(text: &str, default_port: u16) -> Result<Server> {
    let (host, port) = split(text, default_port)?;
    let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(host) => host.parse::<Ipv6Addr>().is_ok().then_some(host),
        None => is_name(host).then_some(host),
    };
    Ok((host.ok_or_else(invalid)?.into(), port))
}

/// Reads `HOST[:PORT][,HOST[:PORT]…]`.
pub fn servers(list: &str, default_port: u16) -> Result<Vec<Server>> {
    list.split(',').map(|text| server(text, default_port)).collect()
}

/// Reads the servers as libpq does: a host may be a socket's folder, and the parameters `host` and `port` take the
/// place of what comes before the path.
pub fn postgres_servers(
    list: &str,
    hosts: Option<&str>,
    ports: Option<&str>,
    default_port: u16,
) -> Result<Vec<Server>> {
    let before_path = |text| {
        let (host, port) = split(text, default_port)?;
        match decode(host)? {
            host if is_socket(&host) || host.is_empty() && hosts.is_some() => Ok((host, port)),
            _ => server(text, default_port),
        }
    };
    let mut servers = list.split(',').map(before_path).collect::<Result<Vec<_>>>()?;
    if let Some(hosts) = hosts {
        let default_port = if let [(_, port)] = servers[..] { port } else { default_port };
        let in_parameter = |text: &str| match text.rsplit_once("/.s.PGSQL.") {
            // pg8000 names the socket itself.
            Some((folder, number)) if is_socket(folder) => Ok((folder.into(), port(number)?)),
            _ if is_socket(text) || text.parse::<Ipv6Addr>().is_ok() => Ok((text.into(), default_port)),
            _ => server(text, default_port),
        };
        servers = hosts.split(',').map(in_parameter).collect::<Result<_>>()?;
    }
    if let Some(ports) = ports {
        let ports = ports.split(',').map(port).collect::<Result<Vec<_>>>()?;
        if ports.len() != 1 && ports.len() != servers.len() {
            return Err(error!(InvalidOption, "the store's URL needs one port, or one for each host"));
        }
        servers.iter_mut().zip(ports.iter().cycle()).for_each(|(server, port)| server.1 = *port);
    }
    Ok(servers)
}

/// A server on the Unix socket at `path`, which takes the place of any host in `list`.
pub fn socket(list: &str, path: &str, default_port: u16) -> Result<Vec<Server>> {
    if !list.is_empty() {
        server(list, default_port)?;
    }
    // Prisma allows parentheses around the path.
    match path.trim_start_matches('(').trim_end_matches(')') {
        path if is_socket(path) && path.len() > 1 => Ok(vec![(path.into(), default_port)]),
        _ => Err(error!(InvalidOption, "the store's URL needs the socket's absolute path")),
    }
}

/// SQLite's path is absolute however many slashes lead to it, or each working directory would be a store of its own.
/// A URL that names a driver is SQLAlchemy's, where three slashes do mean a relative path, so that is refused.
pub fn file(authority: &str, path: &str, names_driver: bool) -> Result<String> {
    let has_drive = cfg!(windows) && path.trim_start_matches('/').get(1..2) == Some(":");
    let relative_to_sqlalchemy = names_driver && !path.starts_with('/') && !has_drive;
    let path = path.trim_matches('/');
    let relative = matches!(path.split('/').next(), Some("" | "." | ".." | "~"));
    if authority.contains(":memory:") || path.contains(":memory:") {
        Err(error!(InvalidOption, "a SQLite store can't be :memory:, which no other process sees; give a file's path"))
    } else if relative || relative_to_sqlalchemy || !authority.is_empty() {
        Err(error!(InvalidOption, "a SQLite store needs a file's absolute path, as in sqlite:///var/lib/shop/ids.db"))
    } else if has_drive {
        Ok(path.into())
    } else {
        Ok(format!("/{path}"))
    }
}
