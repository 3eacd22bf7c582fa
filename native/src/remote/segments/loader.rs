//! The job that keeps a tag's buffer filled, in the background.

use super::{claims::Claims, range_buffer::RangeBuffer};
use crate::events::report;
use crate::remote::halts::{self, Halt};
use crate::remote::{Connection, Job, JobError, Trigger};
use log::Level;
use snowmint_core::Quoted;
use snowmint_stores::Address;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Loader {
    claims: Claims,
    /// Which tag this is, without the store's password.
    name: String,
    buffer: Arc<RangeBuffer>,
    retry: bool,
}

impl Loader {
    pub fn new(claims: Claims, store: &Address, buffer: Arc<RangeBuffer>) -> Self {
        Self { name: format!("the tag {} at {store}", Quoted(&claims.tag)), claims, buffer, retry: false }
    }

    /// Each stop and its end are reported once in a process.
    fn report(&self, outcome: &Result<Range<u64>, JobError>) {
        match (outcome, self.claims.stopped) {
            (Ok(_), _) if halts::end(&self.name) => {
                report("segments_resumed", Level::Warn, format!("{} gives ranges again", self.name));
            }
            (Err(JobError::Refused(error)), Some(cause)) if halts::begin(&self.name, Halt { cause, until: None }) => {
                report("segments_stopped", Level::Error, error.message().into());
            }
            _ => {}
        }
    }
}

impl Job for Loader {
    fn run(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError> {
        if trigger == Trigger::Closing || !self.buffer.wants_more() {
            return Ok(());
        }
        let range = connection.run(|store| self.claims.claim(store));
        self.report(&range);
        // While there are integers in hand, the thread keeps trying by itself, so that a short outage goes unnoticed.
        let may_pass = self.claims.stopped.is_some() || matches!(range, Err(JobError::Store(_) | JobError::Retry(_)));
        self.retry = may_pass && !self.buffer.is_empty();
        self.buffer.add(range?);
        Ok(())
    }

    fn due(&self) -> Option<Instant> {
        self.retry.then(|| Instant::now() + Duration::from_secs(1))
    }
}
