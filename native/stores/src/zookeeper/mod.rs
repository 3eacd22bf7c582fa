//! ZooKeeper. A record is the persistent node `/snowmint/NAMESPACE/KEY`, so nothing depends on a session.

mod secure;

use crate::{Address, Advance, Failure, Incarnation, Result, SegmentRow, Snapshot, Store, runtime::Runtime, tls};
use base64::prelude::*;
use secure::Secure;
use sha1::{Digest, Sha1};
use snowmint_core::Time;
use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};
use zookeeper_client::{
    Acl, Acls, AuthId, Client, CreateMode, CreateOptions, Error, MultiReadResult, Permission, Stat,
};

/// Keeps a request and its answer under the server's limit of 1 MB.
const RECORDS_PER_REQUEST: usize = 2_000;

/// Moves on at each try, so that a server that accepts connections and then fails is not always the first.
static NEXT_SERVER: AtomicUsize = AtomicUsize::new(0);

type Answer<T> = std::result::Result<T, Error>;

pub struct Zookeeper {
    /// The client, and when it last heard from the server.
    session: Option<(Client, Instant)>,
    runtime: Runtime,
    address: Address,
    secure: Option<Secure>,
    timeout: Duration,
    /// What came with the last read.
    incarnation: Incarnation,
}

/// The nodes under one root, through one session.
struct Tree {
    client: Client,
    root: String,
    owner: [Acl; 1],
}

impl Zookeeper {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        // The driver sets TLS up even where it is not used.
        tls::choose_provider();
        let secure = Secure::of(address)?;
        let (runtime, incarnation) = (Runtime::new()?, Incarnation::default());
        let mut store = Self { session: None, runtime, address: address.clone(), secure, timeout, incarnation };
        store.session = Some((store.open(Instant::now())?, Instant::now()));
        Ok(store)
    }

    /// Gives each server a share of the time, so that a silent one can't use it all.
    fn open(&self, start: Instant) -> Result<Client> {
        let servers = &self.address.servers;
        let first = NEXT_SERVER.fetch_add(1, Relaxed).wrapping_add(std::process::id() as usize) % servers.len().max(1);
        let mut last = Failure::timed_out();
        for (tried, server) in servers.iter().cycle().skip(first).take(servers.len()).enumerate() {
            let share = self.timeout.saturating_sub(start.elapsed()) / (servers.len() - tried) as u32;
            match self.open_on(server, share) {
                Ok(client) => return Ok(client),
                Err(failure) => last = failure,
            }
        }
        Err(last)
    }

    fn open_on(&self, server @ (host, port): &(String, u16), timeout: Duration) -> Result<Client> {
        let (start, mut connector) = (Instant::now(), Client::connector());
        connector.session_timeout(Duration::from_secs(30)).fail_eagerly();
        if let (Some(user), Some(password)) = (&self.address.user, &self.address.password) {
            connector.auth("digest".into(), format!("{user}:{password}").into_bytes());
        }
        let Some(secure) = &self.secure else {
            return self.runtime.within(timeout, connector.connect(&format!("[{host}]:{port}")))?.map_err(failure);
        };
        connector.tls(secure.options.clone());
        self.runtime.within(timeout, connector.secure_connect(&format!("[{host}]:{port}")))?.map_err(|error| {
            secure.refusal(server.clone(), timeout.saturating_sub(start.elapsed())).unwrap_or_else(|| failure(error))
        })
    }

    fn close(&mut self) {
        if let Some((client, _)) = self.session.take() {
            let mut state = client.state_watcher();
            drop(client);
            _ = self.runtime.within(Duration::from_millis(50), state.changed());
        }
    }

    fn call<T: Send, F: Future<Output = Answer<T>> + Send>(&mut self, call: impl FnOnce(Tree) -> F) -> Result<T> {
        let start = Instant::now();
        // No pings go out between calls, and the client gives up a connection after two fifths of the session timeout.
        if self.session.as_ref().is_some_and(|(client, heard)| heard.elapsed() > client.session_timeout() / 4) {
            self.close();
        }
        let client = match self.session.take() {
            Some((client, _)) => client,
            None => self.open(start)?,
        };
        let root = match self.address.path.as_str() {
            "" => "/snowmint".into(),
            chroot => format!("/{chroot}/snowmint"),
        };
        let call =
            call(Tree { client: client.clone(), root, owner: [Acl::new(Permission::ALL, owner(&self.address))] });
        let mut state = client.state_watcher();
        let answer = self.runtime.within(self.timeout.saturating_sub(start.elapsed()), async {
            // Left alone, the client would reconnect in a loop with no pause.
            tokio::select! {
                biased;
                answer = call => answer,
                _ = state.changed() => Err(Error::ConnectionLoss),
            }
        })?;
        let answer = answer.map_err(failure)?;
        self.session = Some((client, Instant::now()));
        Ok(answer)
    }
}

impl Drop for Zookeeper {
    fn drop(&mut self) {
        self.close();
    }
}

/// The identity that owns the nodes that this client makes.
fn owner(address: &Address) -> AuthId {
    match (&address.user, &address.password) {
        // The digest is spelt out, since `authed` would make the certificate an owner too. A host with a mistyped password
        // could then add nodes that lock the other hosts out.
        (Some(user), Some(password)) if address.identity().is_some() => AuthId::new(
            "digest",
            &format!("{user}:{}", BASE64_STANDARD.encode(Sha1::digest(format!("{user}:{password}")))),
        ),
        (_, Some(_)) => AuthId::authed(),
        (_, None) => AuthId::anyone(),
    }
}

impl Tree {
    fn options(&self) -> CreateOptions<'_> {
        CreateMode::Persistent.with_acls(Acls::new(&self.owner))
    }

    /// A write is the one way to learn the leader's time. It also brings this server up to date for the reads after it.
    async fn touch_root(&self) -> Answer<Stat> {
        match self.client.set_data(&self.root, &[], None).await {
            Err(Error::NoNode) => {
                self.client.mkdir(&self.root, &self.options()).await?;
                self.client.set_data(&self.root, &[], None).await
            }
            stat => stat,
        }
    }

    async fn read(self, namespace: &str, keys: &[&str]) -> Answer<(Snapshot, Incarnation)> {
        let root = self.touch_root().await?;
        let parent = format!("{}/{namespace}", self.root);
        let keys = match keys {
            [] => match self.client.list_children(&parent).await {
                Err(Error::NoNode) => Vec::new(),
                children => children?,
            },
            keys => keys.iter().map(|key| key.to_string()).collect(),
        };
        let mut records = BTreeMap::new();
        for keys in keys.chunks(RECORDS_PER_REQUEST) {
            let mut reader = self.client.new_multi_reader();
            keys.iter().try_for_each(|key| reader.add_get_data(&format!("{parent}/{key}")))?;
            for (key, result) in keys.iter().zip(reader.commit().await?) {
                match result {
                    MultiReadResult::Data { data, .. } => {
                        records.insert(key.clone(), String::from_utf8_lossy(&data).into_owned());
                    }
                    MultiReadResult::Error { err } if err != Error::NoNode => return Err(err),
                    _ => {}
                }
            }
        }
        // A quorum loses nothing in a failover. A tree that is copied back from an export has a root made at another time.
        let incarnation = Incarnation { name: root.ctime.to_string(), ..Incarnation::default() };
        Ok((Snapshot { now: Time::from_unix_us(root.mtime.saturating_mul(1_000)), records }, incarnation))
    }

    async fn swap(self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Answer<bool> {
        let parent = format!("{}/{namespace}", self.root);
        let path = format!("{parent}/{key}");
        let written = match old {
            Some(old) => self.replace(&path, old, new).await,
            None => match self.client.create(&path, new.as_bytes(), &self.options()).await {
                Err(Error::NoNode) => {
                    self.client.mkdir(&parent, &self.options()).await?;
                    self.client.create(&path, new.as_bytes(), &self.options()).await
                }
                created => created,
            }
            .map(drop),
        };
        match written {
            Err(Error::NoNode | Error::NodeExists | Error::BadVersion) => Ok(false),
            written => written.map(|()| true),
        }
    }

    async fn replace(&self, path: &str, old: &str, new: &str) -> Answer<()> {
        // A follower that lags would show an older value, and the swap would be refused for nothing.
        self.client.sync(path).await?;
        let (value, stat) = self.client.get_data(path).await?;
        if value != old.as_bytes() {
            return Err(Error::BadVersion);
        }
        self.client.set_data(path, new.as_bytes(), Some(stat.version)).await.map(drop)
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::NoAuth | Error::AuthFailed | Error::InvalidAcl => Failure::lasting(error)
            .advise("check the URL's user and password: the nodes belong to the identity that made them"),
        Error::Unimplemented => Failure::lasting(error).advise("ZooKeeper 3.6 or later is needed"),
        Error::BadArguments(_) | Error::NoChildrenForEphemerals | Error::QuotaExceeded => Failure::lasting(error),
        Error::NoHosts => Failure::passing("no server accepted the connection")
            .advise("check the port: zk:// is for clientPort, and zks:// for secureClientPort"),
        Error::Timeout => Failure::timed_out(),
        _ => Failure::passing(error),
    }
}

fn no_segments<T>() -> Result<T> {
    Err(Failure::lasting("ZooKeeper holds no segments; use SQLite, PostgreSQL, MySQL or Redis"))
}

impl Store for Zookeeper {
    fn incarnation(&mut self) -> Result<Incarnation> {
        Ok(self.incarnation.clone())
    }

    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        let (snapshot, incarnation) = self.call(|tree| tree.read(namespace, keys))?;
        self.incarnation = incarnation;
        Ok(snapshot)
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        self.call(|tree| tree.swap(namespace, key, old, new))
    }

    fn read_segment(&mut self, _: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        no_segments()
    }

    fn swap_segment_record(&mut self, _: &str, _: Option<&str>, _: &str) -> Result<bool> {
        no_segments()
    }

    fn advance_segment(&mut self, _: &str, _: i64, _: i64) -> Result<Advance> {
        no_segments()
    }

    fn create_segment(&mut self, _: &str, _: SegmentRow) -> Result<bool> {
        no_segments()
    }
}
