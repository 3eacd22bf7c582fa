//! Back-filling, and moving between layouts.

use fastrand::Rng;
use snowmint_core::{Code, Layout, Micros, Time, snowflake::Backfill, snowflake::Migration, snowflake::Period};
use std::collections::HashSet;

fn at(text: &str) -> Time {
    Time::parse(text).unwrap()
}

#[test]
fn back_filled_ids_differ_and_keep_their_second_in_any_order() {
    let layout = Layout::parse("time:41,worker:4,sequence:2;tick=10ms;epoch=0ms").unwrap();
    let mut backfill = Backfill::new(&layout, &[("worker".into(), 15.into())]).unwrap();
    let mut times: Vec<Time> = (0..2_000).map(|row| at("2020-01-01") + Micros(row % 5 * 1_000_000)).collect();
    Rng::with_seed(1).shuffle(&mut times);
    let ids: Vec<u64> =
        times.iter().map(|time| backfill.next(*time, at("2021-01-01"), |_| Ok(true)).unwrap()).collect();
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), 2_000);
    assert!(ids.iter().zip(&times).all(|(id, time)| layout.time_of(*id).unwrap().unix_s() == time.unix_s()));
    assert!(ids.iter().all(|id| layout.user_field("worker").unwrap().read(*id) == 15));
    // 400 is all that a second of this layout holds.
    assert_eq!(
        backfill.next(at("2020-01-01"), at("2021-01-01"), |_| Ok(true)).unwrap_err().code(),
        Code::SequenceExhausted
    );
    assert_eq!(backfill.next(at("1969-12-31"), at("2021-01-01"), |_| Ok(true)).unwrap_err().code(), Code::InvalidTime);
    assert_eq!(backfill.next(at("2021-01-02"), at("2021-01-01"), |_| Ok(true)).unwrap_err().code(), Code::InvalidTime);
}

#[test]
fn runs_that_take_turns_and_start_again_share_no_id() {
    let layout = Layout::parse("time:41,sequence:10;tick=1ms;epoch=0ms").unwrap();
    let (mut claimed, mut ids, mut rng) = (HashSet::new(), HashSet::new(), Rng::with_seed(2));
    let start = || Backfill::new(&layout, &[]).unwrap();
    let mut runs = [start(), start(), start()];
    for row in 0..30_000 {
        let run = &mut runs[rng.usize(..3)];
        if row % 2_000 == 0 {
            *run = start();
        }
        let time = at("2020-01-01") + Micros(rng.i64(0..100) * 1_000);
        let id = run.next(time, at("2021-01-01"), |block| Ok(claimed.insert(block))).unwrap();
        assert!(ids.insert(id) && layout.time_of(id).unwrap() == time);
    }
}

fn migration(old: &str, new: &str, since: &str) -> Migration {
    Migration::new(&Layout::parse(old).unwrap(), &Layout::parse(new).unwrap(), at(since), at("2027-01-01")).unwrap()
}

#[test]
fn keeping_the_space_is_safe() {
    let expected = Migration { same_space: true, sorts_below: None, collides: None, stop_old_by: None };
    assert_eq!(migration("mybatis-plus", "leaf", "2020-01-01"), expected);
}

#[test]
fn a_later_epoch_sorts_below_at_once_and_collides_when_it_reaches_the_oldest_id() {
    let later = Layout::parse("standard").unwrap().epoch().since(Layout::parse("twitter").unwrap().epoch());
    let found = migration("twitter", "standard", "2020-01-01");
    let until = Some(at("2027-01-01T00:00:00.001Z") + later);
    assert_eq!(found.sorts_below, Some(Period { from: at("2027-01-01"), until }));
    assert_eq!(found.collides, Some(Period { from: at("2020-01-01") + later, until }));
}

#[test]
fn an_earlier_epoch_is_safe_if_the_old_generators_stop_in_time() {
    let earlier = Layout::parse("standard").unwrap().epoch().since(Layout::parse("twitter").unwrap().epoch());
    let stop_old_by = Some(at("2027-01-01") + earlier);
    let expected = Migration { same_space: false, sorts_below: None, collides: None, stop_old_by };
    assert_eq!(migration("standard", "twitter", "2026-01-01"), expected);
}

#[test]
fn a_layout_that_never_reaches_the_old_ids_sorts_below_for_good_and_never_collides() {
    let found = migration("twitter", "js53", "2020-01-01");
    assert_eq!((found.sorts_below.map(|period| period.until), found.collides), (Some(None), None));
}
