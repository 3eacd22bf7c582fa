//! Whether IDs can be had.

use super::Service;
use super::reply::{JSON, Refusal, Reply, reply};
use hyper::StatusCode;
use serde_json::json;
use snowmint::internal::{Deadline, Halt, IdSource, Obstacle, Poll, halts};
use snowmint_core::Result;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use tokio::{sync::Mutex, time::sleep, time::timeout};

/// Kubernetes gives a probe one second.
const PATIENCE: Duration = Duration::from_millis(700);

/// Waits until the state file is open or the lease is held. It may take an ID and drop it.
pub async fn wait_until_ready(source: &IdSource) -> Result<()> {
    let mut deadline = Deadline::default();
    while let Poll::Blocked(Obstacle::Disk | Obstacle::Store, pause) = source.poll(1, &mut deadline)? {
        sleep(pause).await;
    }
    Ok(())
}

/// The last verdict, and when it was reached.
#[derive(Default)]
pub struct Health(Mutex<Option<(Instant, bool)>>);

impl Service {
    /// Ends once every kind of ID that is served can be had.
    pub(super) async fn check_sources(&self) -> Result<()> {
        if let Some(snowflakes) = &self.snowflakes {
            wait_until_ready(&snowflakes.source).await?;
        }
        if let Some(tags) = &self.tags {
            tags.check().await?;
        }
        Ok(())
    }

    /// This route needs no token. So requests that overlap share one check, and the answer names no store, tag or folder.
    pub(super) async fn check_health(&self) -> Result<Reply, Refusal> {
        let asked = Instant::now();
        let mut last = self.health.0.lock().await;
        let is_healthy = match *last {
            Some((reached, verdict)) if reached > asked => verdict,
            _ => {
                let verdict = matches!(timeout(PATIENCE, self.check_sources()).await, Ok(Ok(())));
                *last = Some((Instant::now(), verdict));
                verdict
            }
        };
        let reasons: BTreeSet<String> = halts().iter().map(reason).collect();
        let body = match (is_healthy, reasons.is_empty()) {
            (true, true) => json!({"status": "ok"}),
            (true, false) => json!({"status": "degraded", "reasons": reasons}),
            (false, _) => {
                let why = reasons.first().map_or("ask for one to see why", String::as_str);
                let message = format!("no ID can be had now: {why}");
                return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "unhealthy", message));
            }
        };
        Ok(reply(JSON, body.to_string()))
    }
}

fn reason(Halt { cause, is_pause, .. }: &Halt) -> String {
    let what = if *is_pause { "the namespace grants no new workers for now" } else { "a tag has stopped" };
    format!("{what}, since {cause}")
}
