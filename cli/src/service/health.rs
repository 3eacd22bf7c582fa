//! Whether IDs can be had.

use super::{Service, reply::Refusal};
use hyper::StatusCode;
use snowmint::internal::{Deadline, IdSource, Obstacle, Poll};
use snowmint_core::Result;
use std::time::{Duration, Instant};
use tokio::{sync::Mutex, time::sleep, time::timeout};

/// Kubernetes gives a probe one second.
const PATIENCE: Duration = Duration::from_millis(700);

/// Ends once nothing but a full tick can stand in the way of an ID. It may use one up.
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

    /// Anyone may ask, so callers who overlap share one check, and the answer names no store or folder.
    pub(super) async fn check_health(&self) -> Result<(), Refusal> {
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
        let message = "no ID can be had now: ask for one to see why";
        is_healthy.then_some(()).ok_or_else(|| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "unhealthy", message))
    }
}
