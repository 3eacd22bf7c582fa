//! Claims ranges from a tag's row, in the background.

use super::range_buffer::RangeBuffer;
use crate::remote::{Connection, Job, JobError, Trigger};
use snowmint_core::{Quoted, error};
use snowmint_stores::{Advance, SegmentRow, Store};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MAX_STEP: u64 = 1_000_000;
/// A range should last between this and twice this.
const TARGET_LIFE: Duration = Duration::from_secs(15 * 60);

/// Which integers of a range are this client's: those that leave `offset` when divided by `stride`.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub offset: u64,
    pub stride: u64,
}

pub struct Loader {
    tag: String,
    lane: Lane,
    buffer: Arc<RangeBuffer>,
    /// When the last range was claimed, how many IDs were asked for, and where it ended.
    last: Option<(Instant, u64, i64)>,
    retry: bool,
}

/// How many IDs to ask for, given how many the last range had and how long they lasted.
fn adapt(row_step: u64, last: Option<(u64, Duration)>) -> u64 {
    let step = match last {
        None => row_step,
        Some((step, life)) if life < TARGET_LIFE => step.saturating_mul(2).min(MAX_STEP),
        Some((step, life)) if life >= 2 * TARGET_LIFE => step / 2,
        Some((step, _)) => step,
    };
    step.max(row_step)
}

impl Loader {
    pub fn new(tag: String, lane: Lane, buffer: Arc<RangeBuffer>) -> Self {
        Self { tag, lane, buffer, last: None, retry: false }
    }

    /// A claim whose reply is lost leaves a gap, and nothing worse.
    fn claim(&mut self, store: &mut dyn Store) -> Result<Range<u64>, JobError> {
        let (tag, Lane { offset, stride }) = (Quoted(&self.tag), self.lane);
        // A column narrower than 64 bits may have room only for fewer IDs than are wanted.
        let mut most = u64::MAX;
        for _ in 0..1_000 {
            let Some(SegmentRow { max_id, step }) = store.read_segment(&self.tag)? else {
                let fix = "check it, or add it with \"snowmint segments create\"";
                return Err(JobError::Refused(error!(InvalidOption, "the store has no tag {tag}: {fix}")));
            };
            let refuse = |cause: &str| JobError::Refused(error!(StoreUnavailable, "the row of {tag} {cause}"));
            if max_id < 0 || step < 1 {
                return Err(refuse("needs a max_id of 0 or more and a step of 1 or more"));
            }
            if let Some((_, _, end)) = self.last.filter(|(_, _, end)| max_id < *end) {
                return Err(refuse(&format!(
                    "has gone back from {end} to {max_id}, so the store has lost writes: raise max_id above every ID in use"
                )));
            }
            let count = adapt(step as u64, self.last.map(|(at, count, _)| (count, at.elapsed()))).min(most);
            let end = max_id.saturating_add_unsigned(count.saturating_mul(stride));
            let first = max_id as u64 + (offset + stride - max_id as u64 % stride) % stride;
            if first >= end as u64 {
                return Err(JobError::Refused(error!(
                    SequenceExhausted,
                    "the tag {tag} has reached 2^63 - 1, and has no IDs left"
                )));
            }
            match store.advance_segment(&self.tag, max_id, end)? {
                Advance::Won => {
                    self.last = Some((Instant::now(), count, end));
                    return Ok(first..end as u64);
                }
                Advance::Lost => {}
                Advance::TooLarge if count > 1 => most = count / 2,
                Advance::TooLarge => {
                    return Err(JobError::Refused(error!(
                        SequenceExhausted,
                        "the tag {tag} has reached {max_id}, and its max_id column holds no more: make that a bigint"
                    )));
                }
            }
        }
        Err(JobError::Retry(format!("other clients kept changing the row of {tag}: raise its step")))
    }
}

impl Job for Loader {
    fn run(&mut self, connection: &mut Connection, trigger: Trigger) -> Result<(), JobError> {
        if trigger == Trigger::Closing || !self.buffer.wants_more() {
            return Ok(());
        }
        let range = connection.run(|store| self.claim(store));
        // While there are integers in hand, the thread keeps trying by itself, so that a short outage goes unnoticed.
        self.retry = !self.buffer.is_empty() && matches!(range, Err(JobError::Store(_) | JobError::Retry(_)));
        self.buffer.add(range?);
        Ok(())
    }

    fn due(&self) -> Option<Instant> {
        self.retry.then(|| Instant::now() + Duration::from_secs(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_follows_demand_between_the_rows_step_and_a_million() {
        let after = |row_step, step, minutes: u64| adapt(row_step, Some((step, Duration::from_secs(minutes * 60))));
        assert_eq!(adapt(1_000, None), 1_000);
        assert_eq!([14, 15, 29, 30].map(|minutes| after(1_000, 4_000, minutes)), [8_000, 4_000, 4_000, 2_000]);
        assert_eq!(after(1_000, 1_500, 60), 1_000);
        assert_eq!(after(1_000, 600_000, 0), 1_000_000);
        assert_eq!(after(5_000_000, 5_000_000, 0), 5_000_000);
    }
}
