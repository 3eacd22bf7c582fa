//! An issuer that can be awaited, so that no request holds up the others.

use crate::output::print_warnings;
use snowmint_core::{Result, issuing::Run};
use snowmint_native::{Deadline, Issuer, Obstacle, Poll};
use tokio::time::sleep;

pub struct AsyncIssuer {
    issuer: Issuer,
    bits: u64,
}

impl AsyncIssuer {
    pub fn new(issuer: Issuer, bits: u64) -> Self {
        Self { issuer, bits }
    }

    /// Calls `each` with `count` new IDs, in order.
    pub async fn take(&self, mut count: usize, mut each: impl FnMut(u64)) -> Result<()> {
        let mut deadline = Deadline::default();
        while count > 0 {
            let run = match self.issuer.try_claim(self.bits, count) {
                Some(run) => run,
                None => Box::pin(self.claim(count, &mut deadline)).await?,
            };
            count -= run.count;
            run.ids().for_each(&mut each);
        }
        Ok(())
    }

    /// Ends once nothing but a full tick can stand in the way of an ID. It may use one up.
    pub async fn check(&self) -> Result<()> {
        let mut deadline = Deadline::default();
        while let Poll::Blocked(Obstacle::Disk | Obstacle::Store, pause) = self.poll(1, &mut deadline)? {
            sleep(pause).await;
        }
        Ok(())
    }

    /// Whether segments have an integer in hand. It uses none up.
    pub fn has_integers(&self) -> bool {
        self.issuer.try_claim(self.bits, 0).is_some()
    }

    /// Ends once segments have an integer in hand.
    pub async fn wait_for_integers(&self) -> Result<()> {
        self.claim(0, &mut Deadline::default()).await.map(drop)
    }

    /// Releases the lease, if there is one. This blocks.
    pub fn close(&self) {
        self.issuer.close();
    }

    async fn claim(&self, want: usize, deadline: &mut Deadline) -> Result<Run> {
        loop {
            match self.poll(want, deadline)? {
                Poll::Ready(run) => return Ok(run),
                Poll::Blocked(_, pause) => sleep(pause).await,
            }
        }
    }

    fn poll(&self, want: usize, deadline: &mut Deadline) -> Result<Poll> {
        let poll = self.issuer.poll(self.bits, want, deadline);
        print_warnings();
        poll
    }
}
