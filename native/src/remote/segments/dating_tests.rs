#![allow(clippy::inconsistent_digit_grouping, reason = "the underscore parts the date from the count")]

use crate::remote::JobError;
use crate::remote::segments::claims::{Claims, Lane};
use crate::remote::segments::tag::advance;
use crate::remote::simulation::memory::Memory;
use snowmint_core::{Code, Error};
use snowmint_stores::SegmentRow;
use std::ops::Range;

/// These are far ahead, since `advance` reads the true clock.
const FIRST_DAY: &str = "2126-12-30T12:00:00Z";
const NEXT_DAY: &str = "2126-12-31T12:00:00Z";

fn store(max_id: i64, step: i64) -> Memory {
    Memory { row: Some(SegmentRow { max_id, step }), ..Memory::named("first") }
}

/// The first claim of a new client.
fn claim_in(lane: Lane, store: &mut Memory, dating: &str, time: &str) -> Result<Range<u64>, Error> {
    let mut client = Claims::new("order".into(), lane, Some(dating.parse().unwrap()));
    client.claim_at(store, time.parse().unwrap()).map_err(|failure| match failure {
        JobError::Refused(error) => error,
        other => panic!("{other:?}"),
    })
}

fn claim(store: &mut Memory, dating: &str, time: &str) -> Result<Range<u64>, Code> {
    claim_in(Lane { offset: 0, stride: 1 }, store, dating, time).map_err(|error| error.code())
}

fn fail_over(store: &mut Memory, replica: Memory) {
    *store = replica;
    store.incarnation.name = "second".into();
}

#[test]
fn a_claim_lifts_the_row_to_the_first_number_of_the_period_in_its_zone() {
    let first = |dating| claim(&mut store(1, 10), dating, "2026-12-31T16:00:00Z").unwrap().start;
    assert_eq!(first("day,6,UTC"), 20261231_000001);
    assert_eq!(first("day,10,Asia/Shanghai"), 20270101_0000000001);
    assert_eq!(first("day,1,+07:59"), 20261231_1);
    assert_eq!(first("month,4,Asia/Shanghai"), 202701_0001);
    assert_eq!(first("year,14,America/New_York"), 2026_00000000000001);
}

#[test]
fn a_range_is_at_most_a_hundredth_of_a_period() {
    let length = |dating| claim(&mut store(1, 1_000_000), dating, FIRST_DAY).unwrap().count();
    assert_eq!(["day,6,UTC", "day,3,UTC", "day,1,UTC"].map(length), [9_999, 9, 1]);
    let odd = claim_in(Lane { offset: 1, stride: 2 }, &mut store(1, 1_000), "day,4,UTC", FIRST_DAY);
    assert_eq!(odd.unwrap(), 21261230_0001..21261230_0099);
}

#[test]
fn a_full_period_never_spills_into_the_next() {
    let mut store = store(21261230_9995, 10);
    assert_eq!(claim(&mut store, "day,4,UTC", FIRST_DAY), Ok(21261230_9995..21261231_0000));
    let full = claim_in(Lane { offset: 0, stride: 1 }, &mut store, "day,4,UTC", FIRST_DAY).unwrap_err();
    assert!(full.code() == Code::SequenceExhausted && full.message().contains("left for 21261230,"), "{full}");
    assert_eq!(claim(&mut store, "day,4,UTC", NEXT_DAY), Ok(21261231_0001..21261231_0011));
}

#[test]
fn a_clock_that_is_behind_the_row_gets_the_rows_date() {
    let mut store = store(1, 10);
    claim(&mut store, "day,4,UTC", NEXT_DAY).unwrap();
    assert_eq!(claim(&mut store, "day,4,UTC", FIRST_DAY), Ok(21261231_0011..21261231_0021));
}

#[test]
fn a_row_that_is_ahead_and_at_no_date_gives_nothing() {
    let rows = [
        (21261232_0005, "day,4,UTC"),
        (21261230_00005, "day,4,UTC"),
        (100000101_0005, "day,4,UTC"),
        (212613_05, "month,2,UTC"),
        (1000001_05, "month,2,UTC"),
    ];
    for (max_id, dating) in rows {
        let error = claim_in(Lane { offset: 0, stride: 1 }, &mut store(max_id, 10), dating, FIRST_DAY).unwrap_err();
        assert!(error.message().contains("is not a date"), "{error}");
    }
    assert_eq!(claim(&mut store(i64::MAX, 10), "year,1,UTC", FIRST_DAY), Err(Code::SequenceExhausted));
}

#[test]
fn an_advance_after_a_lost_midnight_skips_from_the_first_number_of_the_new_day() {
    let mut store = store(1, 10);
    claim(&mut store, "day,4,UTC", FIRST_DAY).unwrap();
    let replica = store.clone();
    claim(&mut store, "day,4,UTC", NEXT_DAY).unwrap();
    fail_over(&mut store, replica);
    assert_eq!(claim(&mut store, "day,4,UTC", NEXT_DAY), Err(Code::StoreUnavailable));
    assert!(advance(&mut store, "order", |_| Ok(21261230_5000)).is_err());
    assert!(advance(&mut store, "order", |tag| tag.skipping(10_000)).is_err());
    advance(&mut store, "order", |tag| tag.skipping(100)).unwrap();
    assert!(advance(&mut store, "order", |tag| tag.skipping(10_000)).is_err(), "it is still known to be dated");
    assert_eq!(claim(&mut store, "day,4,UTC", NEXT_DAY), Ok(21261231_0101..21261231_0111));
}

#[test]
fn a_plain_tag_that_is_advanced_to_the_periods_first_number_gives_that() {
    let (mut store, now) = (store(1, 10), crate::clock::now());
    Claims::new("order".into(), Lane { offset: 0, stride: 1 }, None).claim(&mut store).unwrap();
    store.incarnation.name = "second".into();
    let first = now.date().0 * 10_000 + 1;
    advance(&mut store, "order", |_| Ok(first)).unwrap();
    assert_eq!(claim(&mut store, "year,4,UTC", &now.to_string()).unwrap().start, first as u64);
}

#[test]
fn a_tag_stops_again_if_it_was_advanced_by_other_options_than_those_of_the_lost_claims() {
    let now = crate::clock::now().to_string();
    // The two zones are more than a day apart.
    for (known, lost) in
        [(None, "year,4,UTC"), (Some("year,4,UTC"), "year,6,UTC"), (Some("day,4,-12:00"), "day,4,+14:00")]
    {
        let mut store = store(1, 10);
        let client =
            || Claims::new("order".into(), Lane { offset: 0, stride: 1 }, known.map(|text| text.parse().unwrap()));
        client().claim(&mut store).unwrap();
        let replica = store.clone();
        let first = claim(&mut store, lost, &now).unwrap().start;
        fail_over(&mut store, replica);
        for _ in 0..2 {
            advance(&mut store, "order", |tag| tag.skipping(100)).unwrap();
        }
        client().claim(&mut store).unwrap();
        assert_eq!(claim(&mut store, lost, &now), Err(Code::StoreUnavailable), "{lost}");
        advance(&mut store, "order", |tag| tag.skipping(100)).unwrap();
        assert_eq!(claim(&mut store, lost, &now).unwrap().start, first + 100);
        // No claim of a later period can have been lost.
        assert!(claim(&mut store, lost, FIRST_DAY).is_ok());
    }
}

#[test]
fn a_client_with_no_period_gets_nothing_from_a_dated_tag() {
    let mut store = store(1, 10);
    claim(&mut store, "day,4,+08:00", FIRST_DAY).unwrap();
    let outcome = Claims::new("order".into(), Lane { offset: 0, stride: 1 }, None).claim(&mut store);
    assert!(matches!(outcome, Err(JobError::Refused(error)) if error.message().contains("day,4,+08:00")));
    assert_eq!(claim(&mut store, "day,4,+08:00", FIRST_DAY), Ok(21261230_0011..21261230_0021));
}
