//! Claiming a range from a tag's row. It never sleeps, so a simulation can drive it.

use super::dating::Dating;
use super::tag::{LastClaim, TRIES, Tag, contended};
use crate::remote::{JobError, halts::Cause};
use snowmint_core::{Quoted, Time, error};
use snowmint_stores::{Advance, SegmentRow, Store};
use std::ops::Range;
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

/// One client's claims on a tag.
pub struct Claims {
    pub tag: String,
    lane: Lane,
    pub dating: Option<Dating>,
    last: Option<LastClaim>,
    /// How many IDs the last claim asked for, and when.
    pace: Option<(u64, Instant)>,
    /// Why the tag had stopped when it was last read, if it had.
    pub stopped: Option<Cause>,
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

impl Claims {
    pub fn new(tag: String, lane: Lane, dating: Option<Dating>) -> Self {
        Self { tag, lane, dating, last: None, pace: None, stopped: None }
    }

    /// A claim whose reply is lost leaves a gap, and nothing worse.
    pub fn claim(&mut self, store: &mut dyn Store) -> Result<Range<u64>, JobError> {
        self.claim_at(store, crate::clock::now())
    }

    pub(super) fn claim_at(&mut self, store: &mut dyn Store, now: Time) -> Result<Range<u64>, JobError> {
        let (tag, Lane { offset, stride }) = (Quoted(&self.tag), self.lane);
        let mut most = self.dating.as_ref().map_or(u64::MAX, |dating| (dating.longest_range() / stride).max(1));
        for _ in 0..TRIES {
            let found = Tag::read(store, &self.tag, self.last.as_ref())?.about_to_claim(self.dating.as_ref(), now)?;
            let SegmentRow { max_id, step } = found.row;
            if max_id < 0 || step < 1 {
                let needs = "needs a max_id of 0 or more and a step of 1 or more";
                return Err(JobError::Refused(error!(StoreUnavailable, "the row of {tag} {needs}")));
            }
            // A stop is saved too, so that every other client stops.
            if !found.save(store)? {
                continue;
            }
            self.stopped = found.stopped();
            if let Some(refusal) = found.refusal() {
                return Err(JobError::Refused(refusal));
            }
            let count = adapt(step as u64, self.pace.map(|(count, at)| (count, at.elapsed()))).min(most);
            let left = match &self.dating {
                Some(dating) => dating.left(&self.tag, max_id as u64, now).map_err(JobError::Refused)?,
                None => max_id as u64..i64::MAX as u64,
            };
            let first = left.start + (offset + stride - left.start % stride) % stride;
            let end = left.start.saturating_add(count.saturating_mul(stride)).min(left.end) as i64;
            if first >= left.end {
                return Err(JobError::Refused(match &self.dating {
                    Some(dating) => dating.full(&self.tag, left),
                    None => error!(SequenceExhausted, "the tag {tag} has reached 2^63 - 1, and has no IDs left"),
                }));
            }
            match found.raise(store, end)? {
                Advance::Won => {
                    (self.last, self.pace) = (Some(found.claimed_to(end)), Some((count, Instant::now())));
                    return Ok(first..end as u64);
                }
                Advance::Lost => {}
                // A column narrower than 64 bits may have room only for fewer IDs than are wanted.
                Advance::TooLarge if count > 1 => most = count / 2,
                Advance::TooLarge => {
                    return Err(JobError::Refused(error!(
                        SequenceExhausted,
                        "the tag {tag} has reached {max_id}, and its max_id column holds no more: make that a bigint"
                    )));
                }
            }
        }
        Err(contended(&self.tag))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::simulation::memory::Memory;
    use snowmint_core::Code;

    fn store(max_id: i64, step: i64) -> Memory {
        Memory { row: Some(SegmentRow { max_id, step }), ..Memory::default() }
    }

    /// The first claim of a new client.
    fn claim(store: &mut Memory, offset: u64, stride: u64) -> Result<Range<u64>, Code> {
        Claims::new("order".into(), Lane { offset, stride }, None).claim(store).map_err(|failure| match failure {
            JobError::Refused(error) => error.code(),
            other => panic!("{other:?}"),
        })
    }

    #[test]
    fn a_range_starts_at_the_first_free_integer_of_its_lane_and_holds_a_step_of_them() {
        let ranges = [0, 1, 2, 3, 4].map(|offset| claim(&mut store(103, 10), offset, 5).unwrap());
        assert_eq!(ranges, [105..153, 106..153, 107..153, 103..153, 104..153]);
    }

    #[test]
    fn a_row_needs_a_max_id_of_0_or_more_and_a_step_of_1_or_more() {
        assert_eq!(claim(&mut store(0, 1), 0, 1), Ok(0..1));
        assert_eq!(claim(&mut store(-1, 1), 0, 1), Err(Code::StoreUnavailable));
        assert_eq!(claim(&mut store(0, 0), 0, 1), Err(Code::StoreUnavailable));
    }

    #[test]
    fn a_narrow_column_is_used_to_its_end() {
        let mut store = Memory { highest_max_id: Some(107), ..store(100, 8) };
        let claims = [(); 4].map(|()| claim(&mut store, 0, 1));
        assert_eq!(claims, [Ok(100..104), Ok(104..106), Ok(106..107), Err(Code::SequenceExhausted)]);
        let refusal = Claims::new("order".into(), Lane { offset: 0, stride: 1 }, None).claim(&mut store);
        assert!(matches!(refusal, Err(JobError::Refused(error)) if error.message().ends_with("make that a bigint")));
    }

    #[test]
    fn so_is_a_bigint() {
        let (mut store, end) = (store(i64::MAX - 3, 10), i64::MAX as u64);
        assert_eq!(claim(&mut store, 0, 1), Ok(end - 3..end));
        assert_eq!(claim(&mut store, 0, 1), Err(Code::SequenceExhausted));
    }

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
