use super::*;
use crate::remote::simulation::memory::Memory;
use snowmint_core::Layout;

impl Memory {
    /// Waits out a closed namespace once.
    fn acquire(&mut self, holder: &str) -> Grant {
        for _ in 0..2 {
            let now = self.now();
            match terms().acquire(self, now, holder, 0).unwrap() {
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

fn terms() -> Terms {
    let space = Space::of(&Layout::parse("classic").unwrap()).unwrap();
    Terms { namespace: "shop".into(), range: 0..=9, ttl: MIN_SPAN, space, field: (12, 10) }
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
