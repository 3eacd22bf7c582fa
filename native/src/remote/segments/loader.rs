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

/// How long the service goes on showing a stop after the last claim that met it. Without a limit, a stop that has ended
/// would show for ever on a tag that nobody claims again.
const STOP_SHOWS: Duration = Duration::from_secs(60);

pub struct Loader {
    claims: Claims,
    /// Which tag this is, without the store's password.
    name: String,
    buffer: Arc<RangeBuffer>,
    retry: bool,
    /// The last date for which it was reported that the row is ahead of the clock.
    reported_date: u64,
}

impl Loader {
    pub fn new(claims: Claims, store: &Address, buffer: Arc<RangeBuffer>) -> Self {
        let name = format!("the tag {} at {store}", Quoted(&claims.tag));
        Self { name, claims, buffer, retry: false, reported_date: 0 }
    }

    /// Reports a stop once, though the service makes a new loader for each request that meets it.
    fn report(&self, outcome: &Result<Range<u64>, JobError>, was_stopped: bool) {
        let name = &self.name;
        match (outcome, self.claims.stopped) {
            (Ok(_), _) if halts::end(name) || was_stopped => {
                report("segments_resumed", Level::Warn, format!("{name} gives ranges again"))
            }
            (Err(JobError::Refused(error)), Some(cause)) => {
                let is_news = halts::begin(name, Halt { cause, is_pause: false, until: Instant::now() + STOP_SHOWS });
                if is_news && !was_stopped {
                    report("segments_stopped", Level::Error, format!("{name} gives no ranges: {}", error.message()));
                }
            }
            _ => {}
        }
    }

    /// Reports, once for each date, that numbers have a later date than this host's.
    fn report_date(&mut self, number: u64) {
        let Some(dating) = &self.claims.dating else { return };
        let [date, today] = [number, dating.first_at(crate::clock::now())].map(|number| dating.date_of(number));
        if date > today.max(self.reported_date) {
            self.reported_date = date;
            let advice = "check the clock and the options of each of its clients";
            report(
                "segments_ahead",
                Level::Warn,
                format!("{} is at {date}, and this host at {today}: {advice}", self.name),
            );
        }
    }
}

impl Job for Loader {
    fn run(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError> {
        if trigger == Trigger::Closing || !self.buffer.wants_more() {
            return Ok(());
        }
        let was_stopped = self.claims.stopped.is_some();
        let range = connection.run(|store| self.claims.claim(store));
        self.report(&range, was_stopped);
        // While there are integers in hand, the thread keeps trying by itself, so that a short outage goes unnoticed.
        let may_pass = self.claims.stopped.is_some() || matches!(range, Err(JobError::Store(_) | JobError::Retry(_)));
        self.retry = may_pass && !self.buffer.is_empty();
        let range = range?;
        self.report_date(range.start);
        self.buffer.add(range);
        Ok(())
    }

    fn due(&self) -> Option<Instant> {
        self.retry.then(|| Instant::now() + Duration::from_secs(1))
    }
}
