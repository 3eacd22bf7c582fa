//! Counters, in Prometheus's text format. Labels are `&'static str`, so no client can add a series.

use snowmint::internal::{Cause, halts};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

#[derive(Default)]
pub struct Metrics {
    pub snowflake_ids: AtomicU64,
    pub segment_ids: AtomicU64,
    /// By route and code.
    requests: Mutex<BTreeMap<(&'static str, &'static str), u64>>,
}

impl Metrics {
    pub fn count_request(&self, route: &'static str, code: &'static str) {
        *self.requests().entry((route, code)).or_default() += 1;
    }

    pub fn text(&self, live_tags: usize, lease_left: Option<Duration>) -> String {
        let (snowflake_ids, segment_ids) = (self.snowflake_ids.load(Relaxed), self.segment_ids.load(Relaxed));
        let mut text = format!(
            "# HELP snowmint_ids_total IDs handed out.\n\
             # TYPE snowmint_ids_total counter\n\
             snowmint_ids_total{{kind=\"snowflake\"}} {snowflake_ids}\n\
             snowmint_ids_total{{kind=\"segment\"}} {segment_ids}\n\
             # HELP snowmint_segment_tags Segment tags in memory.\n\
             # TYPE snowmint_segment_tags gauge\n\
             snowmint_segment_tags {live_tags}\n\
             # HELP snowmint_requests_total Requests answered, with ok or the code of the error.\n\
             # TYPE snowmint_requests_total counter\n"
        );
        for ((route, code), count) in self.requests().iter() {
            text += &format!("snowmint_requests_total{{route=\"{route}\",code=\"{code}\"}} {count}\n");
        }
        if let Some(seconds) = lease_left.map(|left| left.as_secs_f64()) {
            text += &format!(
                "# HELP snowmint_lease_remaining_seconds How long IDs would last without the store.\n\
                 # TYPE snowmint_lease_remaining_seconds gauge\n\
                 snowmint_lease_remaining_seconds {seconds:.3}\n"
            );
        }
        let (pauses, stops) = (
            [Cause::Missing, Cause::NewIncarnation, Cause::ClockWentBack],
            [Cause::NewIncarnation, Cause::MaxIdWentBack],
        );
        text += &halt_gauge("snowmint_lease_paused", "Whether the namespace grants no new workers.", true, &pauses);
        text + &halt_gauge("snowmint_segment_tags_stopped", "Tags that give no new ranges.", false, &stops)
    }

    fn requests(&self) -> MutexGuard<'_, BTreeMap<(&'static str, &'static str), u64>> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many pauses or stops there are, for each of their causes.
fn halt_gauge(name: &str, help: &str, of_pauses: bool, causes: &[Cause]) -> String {
    let (halts, mut text) = (halts(), format!("# HELP {name} {help}\n# TYPE {name} gauge\n"));
    for cause in causes {
        let count = halts.iter().filter(|halt| halt.cause == *cause && halt.is_pause == of_pauses).count();
        text += &format!("{name}{{cause=\"{}\"}} {count}\n", cause.name());
    }
    text
}
