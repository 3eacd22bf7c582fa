//! Asking the sentinels which server is the primary.
//!
//! The driver's own Sentinel client takes the first answer, which may be stale, and waits for it with no time limit.

use super::connect::{Login, exchange, open};
use super::parsed;
use crate::{Address, Failure, Result, address::Server};
use redis::{Connection, Value, cmd};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

/// A sentinel's connection, while no question is under way on it.
type Link = Arc<Mutex<Option<Connection>>>;

pub struct Sentinels {
    address: Address,
    timeout: Duration,
    links: BTreeMap<Server, Link>,
}

/// What one sentinel says.
struct Vote {
    /// Its own ID, since two addresses may lead to one sentinel.
    voter: String,
    primary: Server,
    others: Vec<Server>,
}

impl Sentinels {
    pub fn new(address: &Address, timeout: Duration) -> Self {
        Self { address: address.clone(), timeout, links: BTreeMap::new() }
    }

    /// The server that a majority names. All are asked at once, so that a silent one delays nothing.
    pub fn primary(&mut self) -> Result<Server> {
        let (deadline, (sender, receiver)) = (Instant::now() + self.timeout, mpsc::channel());
        let in_url = self.address.servers.len();
        let mut known = [self.address.servers.clone(), self.address.found_peers.load().servers].concat();
        let (mut asked, mut votes, mut failures) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
        let (mut answered, mut total) = (0, in_url);
        loop {
            for sentinel in known.drain(..).filter(|sentinel| asked.insert(sentinel.clone())) {
                self.ask(sentinel, sender.clone())?;
            }
            if answered == asked.len() {
                break;
            }
            let Ok(answer) = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) else { break };
            answered += 1;
            let Ok(Vote { voter, primary, others }) = answer.map_err(|failure| failures.push(failure)) else {
                continue;
            };
            // A majority is one of all the sentinels, though the URL may name fewer.
            total = total.max(others.len() + 1);
            if total > in_url {
                self.address.found_peers.change(|peers| peers.servers.clone_from(&others));
                known = others;
            }
            votes.insert(voter, primary.clone());
            if votes.values().filter(|named| **named == primary).count() > total / 2 {
                self.links.retain(|sentinel, _| asked.contains(sentinel));
                return Ok(primary);
            }
        }
        let lasting = failures.iter().filter(|failure| failure.lasting).count() * 2 >= asked.len();
        let example =
            failures.iter().max_by_key(|failure| failure.lasting).map(|failure| format!(": {}", failure.cause));
        let (answers, example) = (votes.len(), example.unwrap_or_default());
        let cause =
            format!("no majority of the sentinels names one primary, as {answers} of {total} answered{example}");
        Err(Failure { cause, lasting })
    }

    /// Asks on a thread, which sends the answer.
    fn ask(&mut self, sentinel: Server, answers: mpsc::Sender<Result<Vote>>) -> Result<()> {
        let (link, address, timeout) =
            (self.links.entry(sentinel.clone()).or_default().clone(), self.address.clone(), self.timeout);
        let vote = move || {
            let idle = link.lock().ok().and_then(|mut link| link.take());
            let (user, password) = (address.parameter("sentinel_username"), address.parameter("sentinel_password"));
            let connect = || open(&address, &sentinel, Login { user, password, database: 0 }, timeout);
            let mut connection = idle.map_or_else(connect, Ok)?;
            let vote = vote(&mut connection, address.service.as_deref().unwrap_or_default())?;
            _ = link.lock().map(|mut link| *link = Some(connection));
            Ok(vote)
        };
        let thread = std::thread::Builder::new().name("snowmint-sentinel".into());
        thread.spawn(move || _ = answers.send(vote().map_err(for_sentinel))).map(drop).map_err(Failure::passing)
    }
}

fn vote(connection: &mut Connection, service: &str) -> Result<Vote> {
    let questions = [&["MYID"][..], &["SENTINELS", service], &["GET-MASTER-ADDR-BY-NAME", service]];
    let questions = questions.map(|words| cmd("SENTINEL").arg(words).clone());
    let mut answers = exchange(connection, &questions.each_ref())?.into_iter();
    let mut next = || answers.next().unwrap_or(Ok(Value::Nil));
    let (voter, others, primary): (_, Vec<_>, _) = (parsed(next())?, parsed(next())?, parsed(next())?);
    let place =
        |fields: &BTreeMap<String, String>| Some((fields.get("ip")?.clone(), fields.get("port")?.parse().ok()?));
    Ok(Vote { voter, primary, others: others.iter().filter_map(place).collect() })
}

/// The URL's own password, and the usual advice on rights, are for the primary.
fn for_sentinel(failure: Failure) -> Failure {
    if failure.cause.starts_with("authentication") {
        Failure::lasting("authentication failed; check the URL's sentinel_password and sentinel_username")
    } else if failure.cause.contains("allow EVAL") {
        Failure::lasting("a command was denied; allow SENTINEL MYID, SENTINELS and GET-MASTER-ADDR-BY-NAME")
    } else {
        failure
    }
}
