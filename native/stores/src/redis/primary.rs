//! A connection to the server that has the key: the URL's own, the one that sentinels name, or a cluster's node.

use super::connect::{Login, exchange, failure, open};
use super::{parsed, sentinels::Sentinels};
use crate::{Address, Failure, Result, address::Server, dial};
use redis::{Cmd, Connection, FromRedisValue, RedisError, RedisResult, Value, cmd};
use std::time::Duration;

/// A key that is on the move can take a `MOVED` and then an `ASK`.
const REDIRECTIONS: usize = 3;

pub struct Primary {
    address: Address,
    timeout: Duration,
    server: Server,
    connection: Connection,
    sentinels: Option<Sentinels>,
    knows_cluster: bool,
}

impl Primary {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let mut sentinels = address.service.is_some().then(|| Sentinels::new(address, timeout));
        let server = sentinels.as_mut().map_or_else(|| Ok(next_node(address)), Sentinels::primary)?;
        let connection = dial(address, &server, timeout)?;
        Ok(Self { address: address.clone(), timeout, server, connection, sentinels, knows_cluster: false })
    }

    /// Sends a command on one key, and then `others` to the same server, in one trip. Their errors are the caller's.
    pub fn ask<T: FromRedisValue, const N: usize>(
        &mut self,
        command: &Cmd,
        others: [&Cmd; N],
    ) -> Result<(T, [RedisResult<Value>; N])> {
        let (mut asking, mut redirections) = (None, 0..REDIRECTIONS);
        loop {
            let commands: Vec<&Cmd> = asking.iter().chain([command]).chain(others).collect();
            let mut answers = exchange(&mut self.connection, &commands)?.into_iter().skip(asking.iter().len());
            let mut next = || answers.next().unwrap_or(Ok(Value::Nil));
            match next() {
                Err(error) if error.redirect_node().is_some() && redirections.next().is_some() => {
                    asking = (error.code() == Some("ASK")).then(|| cmd("ASKING"));
                    self.follow(&error)?;
                }
                Err(error) if error.to_string().contains("unknown command") && is_sentinel(&mut self.connection) => {
                    return Err(sentinel_failure());
                }
                answer => {
                    let answer = parsed(answer)?;
                    self.address.found_peers.change(|peers| peers.attempts = 0);
                    return Ok((answer, others.map(|_| next())));
                }
            }
        }
    }

    /// Fails unless most sentinels still name this server. After a write, that shows that no other had taken over.
    pub fn confirm(&mut self) -> Result<()> {
        match self.sentinels.as_mut().map(Sentinels::primary).transpose()? {
            Some(named) if named != self.server => Err(Failure::passing("the sentinels now name another primary")),
            _ => Ok(()),
        }
    }

    pub fn has_sentinels(&self) -> bool {
        self.sentinels.is_some()
    }

    /// Notes the cluster's nodes, once for each connection, so that the URL's own may fail.
    pub fn find_cluster_nodes(&mut self) {
        if std::mem::replace(&mut self.knows_cluster, true) {
            return;
        }
        // Each range is its first and last slot, and then its nodes.
        let Ok(ranges) = cmd("CLUSTER").arg("SLOTS").query::<Vec<Vec<Value>>>(&mut self.connection) else { return };
        let node = |node: &Value| {
            let [host, port, ..] = node.as_sequence()? else { return None };
            Some(self.node(&parsed::<String>(Ok(host.clone())).ok()?, parsed(Ok(port.clone())).ok()?))
        };
        let mut nodes: Vec<Server> = ranges.iter().flatten().filter_map(node).collect();
        nodes.sort();
        nodes.dedup();
        self.address.found_peers.change(|peers| peers.servers = nodes);
    }

    fn follow(&mut self, redirection: &RedisError) -> Result<()> {
        self.find_cluster_nodes();
        let place = redirection.redirect_node().and_then(|(place, _slot)| place.rsplit_once(':'));
        let server = place.and_then(|(host, port)| Some(self.node(host, port.parse().ok()?)));
        self.server = server.ok_or_else(|| failure(redirection.clone()))?;
        self.connection = dial(&self.address, &self.server, self.timeout)?;
        Ok(())
    }

    /// A node that is given with no host has the host of the one that answered.
    fn node(&self, host: &str, port: u16) -> Server {
        (if host.is_empty() { self.server.0.clone() } else { host.into() }, port)
    }
}

/// The URL's server or, while no answer comes, each node of its cluster in turn.
fn next_node(address: &Address) -> Server {
    let peers = address.found_peers.load();
    address.found_peers.change(|peers| peers.attempts += 1);
    let nodes = [&address.servers[..], &peers.servers].concat();
    nodes[peers.attempts % nodes.len()].clone()
}

fn dial(address: &Address, server: &Server, timeout: Duration) -> Result<Connection> {
    let (address, server) = (address.clone(), server.clone());
    dial::within(timeout, move || {
        let (user, password) = (address.user.as_deref(), address.password.as_deref());
        let login = Login { user, password, database: address.path.parse().unwrap_or(0) };
        let open = |login| open(&address, &server, login, timeout);
        open(login).map_err(|failure| {
            // A sentinel has no databases, and often no password, so it can refuse a connection before the first command.
            let with_login = (login.database != 0).then_some(Login { database: 0, ..login });
            let mut connections = with_login.into_iter().chain([Login::default()]).flat_map(open);
            let is_sentinel = failure.lasting && connections.next().as_mut().is_some_and(is_sentinel);
            if is_sentinel { sentinel_failure() } else { failure }
        })
    })
}

fn is_sentinel(connection: &mut Connection) -> bool {
    let info = cmd("INFO").arg("server").query::<Vec<u8>>(connection);
    // Redis calls the field `redis_mode`, and Valkey `server_mode`.
    info.is_ok_and(|info| String::from_utf8_lossy(&info).contains("_mode:sentinel"))
}

fn sentinel_failure() -> Failure {
    Failure::lasting("the server is a Redis Sentinel, which holds no data")
        .advise("write the URL as in redis+sentinel://HOST,HOST,HOST/mymaster")
}
