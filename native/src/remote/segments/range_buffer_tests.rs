//! The range buffer with one caller. These are not beside it, since `loom_tests` builds its file a second time.

use super::range_buffer::RangeBuffer;
use std::cell::Cell;
use std::time::{Duration, Instant};

fn take(buffer: &RangeBuffer, want: usize) -> Vec<u64> {
    buffer.take(want, 0, || {}).map_or(Vec::new(), |run| run.ids().collect())
}

#[test]
fn a_lane_gets_each_of_its_integers_once_and_none_beyond_its_ranges() {
    let buffer = RangeBuffer::new(3);
    buffer.add(100..108);
    assert_eq!(take(&buffer, 2), [100, 103]);
    buffer.add(202..209);
    assert_eq!([9, 1, 9, 9].map(|want| take(&buffer, want)), [vec![106], vec![202], vec![205, 208], vec![]]);
}

#[test]
fn ranges_below_the_floor_are_dropped() {
    let buffer = RangeBuffer::new(1);
    let take_from = |floor| buffer.take(1, floor, || {}).map(|run| run.first);
    buffer.add(101..151);
    assert_eq!(take_from(101), Some(101));
    buffer.add(201..251);
    assert_eq!([201, 101, 301].map(take_from), [Some(201), Some(202), None]);
    assert!(buffer.is_empty() && buffer.wants_more());
}

#[test]
fn a_caller_that_read_the_clock_before_midnight_keeps_to_the_lane_while_another_drops_the_range() {
    let (buffer, late) = (RangeBuffer::new(2), Cell::new(None));
    buffer.add(101..151);
    assert!(buffer.take(1, 201, || late.set(take(&buffer, 1).pop())).is_none());
    assert_eq!(late.get(), Some(107));
}

#[test]
fn the_next_range_is_asked_for_once_when_a_tenth_of_this_one_is_gone() {
    let (buffer, loads) = (RangeBuffer::new(1), Cell::new(0));
    assert!(buffer.wants_more());
    buffer.add(1_000..1_100);
    assert!(!buffer.wants_more());
    for taken in 1..=100 {
        buffer.take(1, 0, || loads.set(loads.get() + 1)).unwrap();
        assert_eq!((loads.get(), buffer.wants_more()), (u32::from(taken > 10), taken > 10), "after {taken}");
    }
}

#[test]
fn it_is_empty_and_lasts_no_time_only_when_both_ranges_are_used_up() {
    let buffer = RangeBuffer::new(1);
    let emptiness = || (buffer.is_empty(), buffer.lasts().is_zero());
    assert_eq!(emptiness(), (true, true));
    buffer.add(10..12);
    take(&buffer, 1);
    buffer.add(20..22);
    for _ in 0..3 {
        assert_eq!(emptiness(), (false, false));
        take(&buffer, 1);
    }
    assert_eq!(emptiness(), (true, true));
}

#[test]
fn what_is_in_hand_lasts_as_long_as_it_would_at_the_rate_so_far() {
    let (buffer, before_first) = (RangeBuffer::new(1), Instant::now());
    buffer.add(1_000..5_000);
    let after_first = Instant::now();
    take(&buffer, 4);
    buffer.add(7_000..11_004);
    // The estimate is never below a millisecond, which would hide the rate.
    std::thread::sleep(Duration::from_millis(1));
    // The two readings enclose the buffer's own, however slow the machine is. 4 integers are gone, and 8,000 are left.
    let (least, lasts, most) = (after_first.elapsed(), buffer.lasts(), before_first.elapsed());
    assert!((least * 1_999..=most * 2_001).contains(&lasts), "{lasts:?} after {least:?}");
}
