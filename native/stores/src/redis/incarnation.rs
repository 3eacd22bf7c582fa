//! What `INFO` and `CONFIG GET` show of the writes that a server may have lost.

use super::connect::failure;
use crate::{Failure, Incarnation, Result};
use redis::{Cmd, RedisResult, Value, cmd, from_redis_value};
use std::collections::BTreeMap;

const SYNCED: [(&str, &str); 3] =
    [("appendonly", "yes"), ("appendfsync", "always"), ("no-appendfsync-on-rewrite", "no")];

/// The command that asks how writes are synced. Most hosted services deny it.
pub fn ask_settings() -> Cmd {
    cmd("CONFIG").arg("GET").arg("*append*").clone()
}

/// The answer to `INFO`, unless that is denied.
pub struct Info(Option<String>);

impl Info {
    pub fn new(answer: RedisResult<Value>) -> Result<Self> {
        match answer.and_then(|value| Ok(from_redis_value::<Vec<u8>>(value)?)) {
            // INFO repeats words from other clients' errors, so it may not be UTF-8.
            Ok(info) => Ok(Self(Some(String::from_utf8_lossy(&info).into()))),
            Err(error) if error.code() == Some("NOPERM") || error.to_string().contains("unknown command") => {
                Ok(Self(None))
            }
            Err(error) => Err(failure(error)),
        }
    }

    fn value(&self, name: &str) -> &str {
        let mut lines = self.0.as_deref().unwrap_or("").lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap_or("").trim()
    }

    /// Redis writes zeros for an ID that it lacks, and so do some proxies.
    fn has(&self, name: &str) -> bool {
        !self.value(name).trim_matches('0').is_empty()
    }

    pub fn is_cluster(&self) -> bool {
        self.has("cluster_enabled")
    }

    /// The run ID changes at a restart, and the replication ID at a promotion, also of a server that was the primary before.
    pub fn incarnation(
        &self,
        settings: Option<BTreeMap<String, String>>,
        has_sentinels: bool,
        is_durable: bool,
    ) -> Result<Incarnation> {
        if !self.has("run_id") && !self.has("master_replid") {
            return if is_durable { Ok(Incarnation::default()) } else { Err(self.refusal()) };
        }
        let agrees = SYNCED.map(|(name, safe)| Some(settings.as_ref()?.get(name)? == safe));
        let syncs = agrees == [Some(true); 3];
        let is_unsynced = agrees.contains(&Some(false)) || self.value("aof_enabled") == "0";
        let was_promoted = self.has("master_replid2");
        // A replica that was promoted and has since restarted looks just like a primary that has only restarted.
        let is_alone = !self.has("repl_backlog_active") && !self.is_cluster() && !has_sentinels;
        let (restart, process) =
            (format!("restart-on-{}", self.value("tcp_port")), format!("run-{}", self.value("run_id")));
        // The replication ID also changes as replicas or backups come and go, which loses nothing.
        let was_never_replica = !was_promoted && self.value("total_net_repl_input_bytes") == "0";
        let origins = [(syncs && !was_promoted).then(|| restart.clone()), was_never_replica.then(|| process.clone())];
        Ok(Incarnation {
            name: [self.value("run_id"), self.value("master_replid")].concat(),
            origins: origins.into_iter().flatten().collect(),
            safe_successor: if syncs && is_alone { restart } else { process },
            // In a cluster the former primary stops by itself.
            may_overlap: was_promoted && !self.is_cluster(),
            is_fenced: has_sentinels,
            unsynced: is_unsynced.then_some("appendonly yes, appendfsync always and no-appendfsync-on-rewrite no"),
        })
    }

    fn refusal(&self) -> Failure {
        let lack =
            if self.0.is_some() { "INFO gives no run_id or master_replid that could change" } else { "INFO is denied" };
        Failure::lasting(format!("{lack}, so a restart or a failover that lost writes would go unnoticed")).advise(
            "allow +info or, if this store never loses a write that it has acknowledged, add durable=true to its URL",
        )
    }
}
