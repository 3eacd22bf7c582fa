use super::*;
use crate::remote::lease::namespace::init;
use crate::remote::{halts::Cause, simulation::memory::Memory};
use snowmint_core::Layout;

impl Memory {
    fn offer(&mut self, terms: &Terms, holder: &str) -> Result<Offer, JobError> {
        let now = self.now();
        terms.acquire(self, now, holder, 0)
    }

    fn acquire(&mut self, holder: &str) -> Grant {
        self.acquire_on(&terms(), holder)
    }

    /// Waits out a closed namespace once.
    fn acquire_on(&mut self, terms: &Terms, holder: &str) -> Grant {
        for _ in 0..2 {
            match self.offer(terms, holder).unwrap() {
                Offer::Granted(grant) => return grant,
                Offer::Paused(pause) => self.now_ms += pause.rest.as_ms(),
            }
        }
        panic!("the namespace stayed closed");
    }

    fn renew(&mut self, grant: &mut Grant, token: u64) -> Result<bool, JobError> {
        self.now_ms += 1_000;
        let now = self.now();
        terms().renew(self, grant, now, Tick(0), token)
    }
}

/// A tick is the store's `now_ms`.
fn terms() -> Terms {
    let space = Space::of(&Layout::parse("time:41,worker:10,sequence:12;tick=1ms;epoch=0ms").unwrap()).unwrap();
    Terms { namespace: "shop".into(), range: 0..=9, ttl: MIN_SPAN, space, field: (12, 10) }
}

fn with_ttl(ms: u64) -> Terms {
    Terms { ttl: Micros::from_ms(ms), ..terms() }
}

fn one_worker() -> Terms {
    Terms { range: 0..=0, ..terms() }
}

fn refusal<T>(outcome: Result<T, JobError>) -> String {
    let Err(JobError::Refused(error)) = outcome else { panic!("it was not refused") };
    error.message().into()
}

#[test]
fn a_worker_is_free_once_its_lease_has_run_out_and_the_next_grant_starts_at_its_ceiling() {
    let mut store = Memory::default();
    let mut first = store.acquire_on(&one_worker(), "first");
    assert_eq!((first.floor, first.ceiling), (Tick(10_001), Tick(20_001)));
    store.now_ms = 19_999;
    assert!(matches!(store.offer(&one_worker(), "second"), Err(JobError::Retry(why)) if why.contains("is full")));
    store.now_ms = 20_000;
    assert_eq!(store.acquire_on(&one_worker(), "second").floor, first.ceiling);
    assert!(!store.renew(&mut first, 1).unwrap());
}

#[test]
fn a_released_worker_is_free_at_once_from_its_first_unused_tick() {
    let mut store = Memory::default();
    let first = store.acquire_on(&one_worker(), "first");
    terms().release(&mut store, &first, Tick(10_500)).unwrap();
    let second = store.acquire_on(&one_worker(), "second");
    assert_eq!(second.floor, Tick(10_500));
    // One that issued nothing must not give back the ticks of the holder before it.
    terms().release(&mut store, &second, Tick(0)).unwrap();
    assert_eq!(store.acquire_on(&one_worker(), "third").floor, Tick(10_500));
}

#[test]
fn a_ceiling_is_a_ttl_past_what_is_needed_but_at_most_a_span_past_the_stores_clock_and_never_falls() {
    let (mut store, terms) = (Memory::default(), with_ttl(1_000));
    let mut grant = store.acquire_on(&terms, "web");
    let mut ceiling_for = |clock_ms: i64, wanted| {
        assert!(terms.renew(&mut store, &mut grant, Time::from_unix_us(clock_ms * 1_000), Tick(wanted), 1).unwrap());
        grant.ceiling.0
    };
    assert_eq!(ceiling_for(12_000, 0), 13_001);
    assert_eq!(ceiling_for(10_000, 15_000), 16_001);
    assert_eq!(ceiling_for(10_000, 99_000), 20_001);
    assert_eq!(ceiling_for(10_000, 0), 20_001);
}

#[test]
fn a_host_whose_clock_is_more_than_a_span_ahead_of_the_stores_is_told_so() {
    let mut store = Memory::default();
    store.acquire("web");
    let mut offer_at = |ms: i64| terms().acquire(&mut store, Time::from_unix_us(ms * 1_000), "fast", 0);
    assert!(matches!(offer_at(20_000), Ok(Offer::Granted(_))));
    assert!(refusal(offer_at(20_001)).contains("10001 ms ahead of the store's"));
}

#[test]
fn a_namespace_refuses_another_leased_field_or_span() {
    let mut store = Memory::default();
    store.acquire("web");
    assert!(refusal(store.offer(&Terms { field: (12, 5), ..terms() }, "narrow")).contains("another layout"));
    assert!(refusal(store.offer(&with_ttl(60_000), "long")).contains("`ttl_ms` of 10000 or less:"));
    assert!(matches!(store.offer(&with_ttl(500), "short"), Ok(Offer::Granted(_))));
}

#[test]
fn a_holder_goes_on_when_the_span_is_made_longer_but_not_when_it_is_made_shorter() {
    for (span_ms, goes_on) in [(90_000, true), (30_000, false)] {
        let (mut store, terms) = (Memory::default(), with_ttl(60_000));
        let mut grant = store.acquire_on(&terms, "web");
        store.now_ms += 40_000;
        init(&mut store, "shop", Some(Micros::from_ms(span_ms)), false).unwrap();
        let now = store.now();
        assert_eq!(terms.renew(&mut store, &mut grant, now, Tick(0), 1).unwrap(), goes_on);
    }
}

#[test]
fn a_late_renewal_counts_unless_the_store_may_have_forgotten_a_holder_in_between() {
    for (incarnation, counts) in [("first", true), ("second", false)] {
        let mut store = Memory::named("first");
        let mut grant = store.acquire("web");
        (store.now_ms, store.incarnation.name) = (60_000, incarnation.into());
        assert_eq!(store.renew(&mut grant, 1).unwrap(), counts);
    }
}

#[test]
fn a_client_that_is_beaten_to_a_worker_takes_another() {
    let mut store = Memory::default();
    store.acquire("web");
    store.before_write = Some(|store| assert_eq!(store.acquire("quick").worker, 1));
    let Ok(Offer::Granted(grant)) = store.offer(&terms(), "slow") else { panic!("it got none") };
    assert_eq!(grant.worker, 2);
}

#[test]
fn a_grant_does_not_count_if_the_store_lost_writes_while_it_was_being_made() {
    let cause_after = |loss: fn(&mut Memory)| {
        let mut store = Memory::named("first");
        store.acquire("web");
        store.before_write = Some(loss);
        match store.offer(&terms(), "late").unwrap() {
            Offer::Granted(grant) => panic!("it got {grant:?}"),
            Offer::Paused(pause) => pause.cause,
        }
    };
    assert_eq!(cause_after(|store| store.records.clear()), Cause::Missing);
    assert_eq!(cause_after(|store| store.incarnation.name = "second".into()), Cause::NewIncarnation);
}

#[test]
fn of_two_copies_of_a_holder_only_the_first_to_renew_goes_on_and_the_other_frees_nothing() {
    let mut store = Memory::default();
    let mut first = store.acquire("web");
    let mut second = first.clone();
    assert!(store.renew(&mut first, 1).unwrap());
    assert!(!store.renew(&mut second, 2).unwrap());
    terms().release(&mut store, &second, Tick(0)).unwrap();
    assert!(store.renew(&mut first, 3).unwrap());
}

#[test]
fn a_holder_knows_its_own_renewal_though_the_answer_was_lost() {
    let mut store = Memory::default();
    let mut grant = store.acquire("web");
    let ceiling = grant.ceiling;
    store.loses_answers = true;
    assert!((1..40).all(|token| store.renew(&mut grant, token).is_err()));
    assert_eq!(grant.ceiling, ceiling);
    store.loses_answers = false;
    assert!(store.renew(&mut grant, 40).unwrap() && grant.ceiling > ceiling);
}

#[test]
fn a_holder_keeps_its_worker_when_the_store_restarts_with_an_earlier_renewal() {
    let mut store = Memory::named("first");
    let mut grant = store.acquire("web.example.com");
    let earlier = store.records.clone();
    assert!(store.renew(&mut grant, 1).unwrap());
    (store.records, store.incarnation.name) = (earlier, "second".into());
    assert!(store.renew(&mut grant, 2).unwrap());
}

#[test]
fn a_client_that_cannot_see_restarts_closes_the_namespace_for_nobody() {
    let mut store = Memory::named("first");
    store.acquire("sighted");
    let namespace_record = store.records[NAMESPACE_KEY].clone();
    store.incarnation.name.clear();
    let mut blind = store.acquire("blind");
    assert!(store.renew(&mut blind, 1).unwrap());
    assert_eq!(store.records[NAMESPACE_KEY], namespace_record);
}

#[test]
fn a_longer_span_that_a_failover_has_lost_lengthens_the_pause_when_it_is_set_again() {
    let (mut store, long) = (Memory::named("first"), Terms { range: 0..=0, ..with_ttl(60_000) });
    store.acquire_on(&one_worker(), "earlier");
    store.now_ms = 100_000;
    let replica = store.records.clone();
    init(&mut store, "shop", Some(long.ttl), false).unwrap();
    let forgotten = store.acquire_on(&long, "forgotten");
    (store.records, store.incarnation.name) = (replica, "second".into());
    init(&mut store, "shop", Some(long.ttl), false).unwrap();
    assert_eq!(store.acquire_on(&long, "next").floor, forgotten.ceiling);
}

#[test]
fn a_stale_copy_of_a_holder_frees_nothing_after_a_failover() {
    let mut store = Memory::named("first");
    let mut live = store.acquire_on(&one_worker(), "web");
    let copy = live.clone();
    store.incarnation.name = "second".into();
    assert!((1..60).all(|token| store.renew(&mut live, token).unwrap()));
    terms().release(&mut store, &copy, copy.floor).unwrap();
    assert!(store.offer(&one_worker(), "next").is_err());
}

#[test]
fn a_maker_that_was_frozen_while_the_namespace_was_made_and_wiped_does_not_open_it_early() {
    let mut store = Memory::named("first");
    let stale = View::read(&mut store, "shop", &[]).unwrap();
    let forgotten = store.acquire_on(&one_worker(), "forgotten");
    store.records.clear();
    stale.update(&mut store, &stale.settled(None)).unwrap();
    assert_eq!(store.acquire_on(&one_worker(), "next").floor, forgotten.ceiling);
}
