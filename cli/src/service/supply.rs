//! An issuer that can be awaited, so that no request holds up the others.

use snowmint_core::{Result, error};
use snowmint_native::{Issuer, Obstacle, Poll};
use std::{sync::Arc, time::Instant};
use tokio::{sync::Mutex, task::spawn_blocking, time::sleep};

pub struct Supply {
    issuer: Arc<Issuer>,
    bits: u64,
    /// One request at a time waits for the disk or the store, so an outage costs one thread and not one for each.
    turn: Mutex<()>,
}

impl Supply {
    pub fn new(issuer: Issuer, bits: u64) -> Self {
        Self { issuer: Arc::new(issuer), bits, turn: Mutex::new(()) }
    }

    /// Calls `each` with `count` new IDs, in order.
    pub async fn take(&self, mut count: usize, mut each: impl FnMut(u64)) -> Result<()> {
        while count > 0 {
            match self.issuer.poll(self.bits, count)? {
                Poll::Ready(run) => {
                    count -= run.count;
                    run.ids().for_each(&mut each);
                }
                Poll::Blocked(Obstacle::Wait(time)) => sleep(time).await,
                Poll::Blocked(obstacle) => Box::pin(self.prepare(obstacle)).await?,
            }
        }
        Ok(())
    }

    /// Ends once nothing but a full tick can stand in the way of an ID. It may use one up.
    pub async fn check(&self) -> Result<()> {
        while let Poll::Blocked(obstacle @ Obstacle::Prepare(_)) = self.issuer.poll(self.bits, 1)? {
            self.prepare(obstacle).await?;
        }
        Ok(())
    }

    /// Whether segments have an integer in hand. It uses none up.
    pub fn has_stock(&self) -> bool {
        matches!(self.issuer.poll(self.bits, 0), Ok(Poll::Ready(_)))
    }

    /// Ends once segments have an integer in hand.
    pub async fn stock_up(&self) -> Result<()> {
        if self.has_stock() { Ok(()) } else { self.prepare(Obstacle::Prepare(None)).await }
    }

    /// Releases the lease, if there is one. This blocks.
    pub fn close(&self) {
        self.issuer.close();
    }

    async fn prepare(&self, obstacle: Obstacle) -> Result<()> {
        // Time in the queue counts towards the timeout.
        let since = Instant::now();
        let _turn = self.turn.lock().await;
        // A moment at a time, so that the work stops when the client leaves or the service ends.
        loop {
            let issuer = self.issuer.clone();
            let step = spawn_blocking(move || issuer.work_on(obstacle, since)).await;
            if step.map_err(|cause| error!(StateUnavailable, "the work for an ID was cut short: {cause}"))?? {
                return Ok(());
            }
        }
    }
}
