use super::*;
use crate::remote::segments::claims::{Claims, Lane};
use crate::remote::simulation::memory::Memory;

fn store_at(max_id: i64) -> Memory {
    Memory { row: Some(SegmentRow { max_id, step: 10 }), ..Memory::named("first") }
}

fn client() -> Claims {
    Claims::new("order".into(), Lane { offset: 0, stride: 1 }, None)
}

fn why_refused(client: &mut Claims, store: &mut Memory) -> Option<Cause> {
    let row = store.row;
    let Err(JobError::Refused(error)) = client.claim(store) else { panic!("it gave a range") };
    assert!(error.message().ends_with("snowmint segments advance URL \"order\" --by N"), "{error}");
    assert_eq!((error.code(), store.row), (Code::StoreUnavailable, row));
    client.stopped
}

#[test]
fn version_1_records_are_read_and_written_unchanged() {
    let lines: Vec<&str> = include_str!("../../../fixtures/tag-record-v1.txt").lines().collect();
    assert!(lines.iter().all(|line| TagRecord::parse(line).unwrap().to_string() == *line));
    let stopped = TagRecord::parse(lines[2]).unwrap();
    assert_eq!((stopped.stopped, stopped.reached), (Some(Cause::MaxIdWentBack), 9_007_199_254_741_003));
    assert!(TagRecord::parse(&lines[0].replace("v1", "v2")).is_err());
    assert!(TagRecord::parse(&lines[0].replace("stopped=", "stopped=why")).is_err());
}

#[test]
fn a_tag_with_no_record_takes_the_present_incarnation_and_stops_at_the_next() {
    let mut store = store_at(1);
    assert_eq!(client().claim(&mut store).unwrap(), 1..11);
    store.incarnation.name = "second".into();
    assert_eq!(why_refused(&mut client(), &mut store), Some(Cause::NewIncarnation));
    // Nor does it help if the first server comes back.
    store.incarnation.name = "first".into();
    assert_eq!(why_refused(&mut client(), &mut store), Some(Cause::NewIncarnation));
    assert_eq!(advance(&mut store, "order", |tag| tag.skipping(100)).unwrap(), 111);
    assert_eq!(client().claim(&mut store).unwrap(), 111..121);
}

#[test]
fn a_lone_client_goes_on_where_its_last_range_ended() {
    let (mut store, mut lone) = (store_at(1), client());
    assert_eq!([(); 2].map(|()| lone.claim(&mut store).unwrap()), [1..11, 11..31]);
}

#[test]
fn a_client_remembers_a_record_that_the_store_has_lost() {
    let (mut store, mut earlier) = (store_at(1), client());
    earlier.claim(&mut store).unwrap();
    (store.tag_record, store.incarnation.name) = (None, "second".into());
    assert_eq!(why_refused(&mut earlier, &mut store), Some(Cause::NewIncarnation));
}

#[test]
fn a_client_that_sees_max_id_go_back_stops_every_client_and_no_advance_lands_in_its_range() {
    let (mut store, mut earlier) = (store_at(1), client());
    earlier.claim(&mut store).unwrap();
    store.row = store_at(10).row;
    assert_eq!(why_refused(&mut earlier, &mut store), Some(Cause::MaxIdWentBack));
    assert_eq!(why_refused(&mut client(), &mut store), Some(Cause::MaxIdWentBack));
    assert!(advance(&mut store, "order", |_| Ok(11)).is_err());
    assert_eq!(advance(&mut store, "order", |tag| tag.skipping(1)).unwrap(), 12);
    assert_eq!(earlier.claim(&mut store).unwrap(), 12..32);
}

#[test]
fn only_the_successor_that_is_known_to_have_every_write_goes_on() {
    let mut store = store_at(1);
    store.incarnation.safe_successor = "restart".into();
    client().claim(&mut store).unwrap();
    let successor = |origin: &str| {
        let incarnation = Incarnation { name: "second".into(), origins: vec![origin.into()], ..Incarnation::default() };
        Memory { incarnation, ..store.clone() }
    };
    assert_eq!(client().claim(&mut successor("restart")).unwrap(), 11..21);
    assert_eq!(why_refused(&mut client(), &mut successor("promotion")), Some(Cause::NewIncarnation));
}

#[test]
fn a_client_that_sees_no_incarnation_leaves_the_record_alone() {
    let mut store = Memory { incarnation: Incarnation::default(), ..store_at(1) };
    client().claim(&mut store).unwrap();
    assert_eq!(store.tag_record, None);
    store.incarnation.name = "first".into();
    client().claim(&mut store).unwrap();
    let record = store.tag_record.clone();
    store.incarnation.name.clear();
    assert_eq!((client().claim(&mut store).unwrap(), store.tag_record), (21..31, record));
}

#[test]
fn an_advance_that_does_not_fit_changes_nothing() {
    let mut store = Memory { highest_max_id: Some(100), ..store_at(1) };
    assert!(advance(&mut store, "order", |_| Ok(101)).is_err());
    assert!(advance(&mut store, "order", |tag| tag.skipping(i64::MAX as u64)).is_err());
    assert_eq!(store.row, store_at(1).row);
}

#[test]
fn a_claim_or_an_advance_that_lands_in_another_incarnation_does_not_count() {
    let mut store = store_at(1);
    client().claim(&mut store).unwrap();
    store.before_write = Some(|store| store.incarnation.name = "second".into());
    assert!(matches!(client().claim(&mut store.clone()), Err(JobError::Refused(_))));
    assert!(matches!(advance(&mut store, "order", |_| Ok(100)), Err(JobError::Retry(_))));
    assert_eq!(why_refused(&mut client(), &mut store), Some(Cause::NewIncarnation));
}

#[test]
fn a_client_that_is_beaten_to_a_range_takes_the_next() {
    let mut store = store_at(1);
    store.before_write = Some(|store| assert_eq!(client().claim(store).unwrap(), 1..11));
    assert_eq!(client().claim(&mut store).unwrap(), 11..21);
}
