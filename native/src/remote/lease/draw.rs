//! Which of the free workers to take.
//!
//! Two primaries, or two stores that should have been one, can't know of each other's grants. A random worker that has not
//! been in use lately seldom is the other's.

use super::records::WorkerRecord;
use snowmint_core::{Micros, Time};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const LONG_IDLE: Micros = Micros::from_ms(600_000);
/// Records are never removed, so beyond this many a new one is made only if no other worker can be used.
const MOST_RECORDS: usize = 2_048;

/// A worker of `range` that is free when the store's clock reads `now`. `is_contended` says that another client has just
/// been quicker, so that all must not go for the same one again.
pub fn draw(
    records: &BTreeMap<u64, WorkerRecord>,
    range: &RangeInclusive<u64>,
    now: Time,
    is_contended: bool,
    random: u64,
) -> Option<u64> {
    let used = || records.range(range.clone());
    let mut free: Vec<_> = used().filter(|(_, record)| !record.is_held(now)).collect();
    free.sort_by_key(|(_, record)| record.ceiling);
    let idle_for = |time| free.partition_point(|(_, record)| record.ceiling + time <= now) as u64;
    let (long_idle, idle, record_count) = (idle_for(LONG_IDLE), idle_for(Micros(0)), used().count());
    let never_used = match record_count >= MOST_RECORDS && idle > 0 {
        true => 0,
        false => range.end() - range.start() + 1 - record_count as u64,
    };
    let place = match random.checked_rem(long_idle + never_used) {
        Some(place) if place >= long_idle => {
            let step_over = |worker, (used, _): (&u64, _)| worker + u64::from(*used <= worker);
            return Some(used().fold(range.start() + place - long_idle, step_over));
        }
        Some(place) => place,
        None if is_contended => random.checked_rem(idle).unwrap_or(0),
        None => 0,
    };
    free.get(place as usize).map(|(worker, _)| **worker)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn now() -> Time {
        Time::from_unix_us(3_600_000_000)
    }

    /// A worker whose ceiling was this many seconds ago.
    fn released(seconds: i64) -> WorkerRecord {
        WorkerRecord { ceiling: now() + Micros(seconds * -1_000_000), until: None, holder: String::new() }
    }

    fn held() -> WorkerRecord {
        WorkerRecord { until: Some(now() + Micros(1)), ..released(900) }
    }

    fn drawn(records: &BTreeMap<u64, WorkerRecord>, range: RangeInclusive<u64>, is_contended: bool) -> Vec<u64> {
        let workers = (0..60).filter_map(|random| draw(records, &range, now(), is_contended, random));
        workers.collect::<BTreeSet<_>>().into_iter().collect()
    }

    #[test]
    fn any_worker_that_is_unused_or_has_been_idle_for_ten_minutes_may_be_drawn() {
        let records = [(1, held()), (3, held()), (4, released(600)), (5, released(599)), (7, held())].into();
        assert_eq!(drawn(&records, 2..=8, false), [2, 4, 6, 8]);
    }

    #[test]
    fn failing_that_it_is_the_one_idle_longest_or_under_contention_any_idle_one() {
        let records = [(0, released(5)), (1, released(50)), (2, held()), (3, released(-5)), (4, released(-4))].into();
        assert_eq!(drawn(&records, 0..=4, false), [1]);
        assert_eq!(drawn(&records, 0..=4, true), [0, 1]);
        assert_eq!(drawn(&records, 2..=4, true), [4]);
        assert!(drawn(&records, 2..=2, false).is_empty());
    }

    #[test]
    fn records_stay_bounded_in_the_widest_field_unless_none_can_be_used() {
        let (range, most) = (0..=i64::MAX as u64, MOST_RECORDS as u64);
        let mut records: BTreeMap<_, _> = (1..most).map(|worker| (worker, released(1))).collect();
        assert!(drawn(&records, range.clone(), false).iter().all(|worker| !records.contains_key(worker)));
        records.insert(0, released(2));
        assert_eq!(drawn(&records, range.clone(), false), [0]);
        records.values_mut().for_each(|record| *record = released(-60));
        assert_eq!(drawn(&records, range, false)[0], most);
    }
}
