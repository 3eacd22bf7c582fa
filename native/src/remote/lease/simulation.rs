//! The lease protocol under pauses, lost replies, skewed clocks and a store that loses data, on virtual time.

use super::protocol::{Grant, Offer, Terms};
use fastrand::Rng;
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Layout, Micros, Time};
use snowmint_stores::{Advance, Failure, SegmentRow, Snapshot, Store};
use std::collections::BTreeMap;

type Records = BTreeMap<String, String>;

#[derive(Default)]
struct Client {
    skew: Micros,
    ttl: Micros,
    first_worker: u64,
    /// The grant that it issues under, and whether it believes that it can still renew it.
    grant: Option<(Grant, u64, bool)>,
    unused: Tick,
    paused_until: i64,
}

/// The store and every client. A call to the store may run other clients first, which is how one pauses mid-step.
struct World {
    rng: Rng,
    space: Space,
    now: i64,
    records: Records,
    backup: Records,
    incarnation: u64,
    clients: Vec<Option<Client>>,
    depth: u32,
    grants: u64,
    obeys_ceiling: bool,
    /// Which grant issued in each (worker, tick).
    issued: BTreeMap<(u64, Tick), u64>,
    duplicates: usize,
}

impl World {
    fn new(seed: u64, clients: usize, workers: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let client = |_| {
            let (skew, ttl) = (Micros(rng.i64(-5_000_000..=5_000_000)), Micros(rng.i64(500_000..=10_000_000)));
            Some(Client { skew, ttl, first_worker: rng.u64(0..=workers - 4), ..Client::default() })
        };
        Self {
            clients: (0..clients).map(client).collect(),
            rng,
            space: Space::of(&Layout::parse("time:41,worker:10,sequence:12;tick=1s;epoch=0ms").unwrap()).unwrap(),
            now: 100_000_000,
            records: Records::new(),
            backup: Records::new(),
            incarnation: 0,
            depth: 0,
            grants: 0,
            obeys_ceiling: true,
            issued: BTreeMap::new(),
            duplicates: 0,
        }
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            // Each client gets a turn about twice a second.
            self.now += self.rng.i64(0..1_000_000 / self.clients.len() as i64);
            match self.rng.usize(0..400 * self.clients.len()) {
                0 => self.records.clear(),
                1 => (self.records, self.incarnation) = (self.backup.clone(), self.incarnation + 1),
                2..40 => self.backup = self.records.clone(),
                _ => {}
            }
            let index = self.rng.usize(..self.clients.len());
            if let Some(mut client) = self.clients[index].take_if(|client| client.paused_until <= self.now) {
                self.turn(&mut client);
                self.clients[index] = Some(client);
            }
        }
    }

    fn turn(&mut self, client: &mut Client) {
        let (range, now) = (client.first_worker..=client.first_worker + 3, Time::from_unix_us(self.now) + client.skew);
        let terms = Terms { namespace: "shop".into(), range, ttl: client.ttl, space: self.space, field: (12, 10) };
        match (client.grant.clone(), self.rng.u8(0..100)) {
            (_, 0) => client.grant = None,
            (_, 1..=3) => client.paused_until = self.now + self.rng.i64(0..30_000_000),
            (Some((grant, ..)), 4..=7) => {
                client.grant = None;
                _ = terms.release(self, &grant, client.unused);
            }
            (Some((mut grant, serial, true)), 8..=40) => {
                let token = self.rng.u64(..);
                let outcome = terms.renew(self, &mut grant, now, client.unused, token);
                client.grant = Some((grant, serial, !matches!(outcome, Ok(false))));
                if outcome.is_err() {
                    self.issue(client, now);
                }
            }
            (None | Some((_, _, false)), 8..=40) => {
                self.grants += 1;
                let (serial, random) = (self.grants, self.rng.u64(..));
                if let Ok(Offer::Granted(grant)) = terms.acquire(self, now, &serial.to_string(), random) {
                    client.grant = Some((grant, serial, true));
                }
            }
            _ => self.issue(client, now),
        }
    }

    /// Issues at the client's clock, or at either end of its grant, as a rollback or borrowing would.
    fn issue(&mut self, client: &mut Client, now: Time) {
        let Some((grant, serial, _)) = &client.grant else { return };
        let ticks = [self.space.tick_at(now), grant.floor, Tick(grant.ceiling.0 - 1)];
        let tick = self.rng.choice(ticks).unwrap().max(grant.floor);
        if tick < grant.ceiling || !self.obeys_ceiling {
            client.unused = client.unused.max(Tick(tick.0 + 1));
            self.duplicates += usize::from(*self.issued.entry((grant.worker, tick)).or_insert(*serial) != *serial);
        }
    }

    /// What may happen on the way to the store or back.
    fn travel(&mut self) -> snowmint_stores::Result<()> {
        if self.depth < 2 && self.rng.usize(0..40) == 0 {
            let longest = if self.rng.usize(0..self.clients.len() * 20) == 0 { 60 * self.clients.len() } else { 20 };
            let steps = self.rng.usize(..longest);
            self.depth += 1;
            self.run(steps);
            self.depth -= 1;
        }
        if self.rng.u8(0..40) == 0 { Err(Failure { cause: "lost".into(), lasting: false }) } else { Ok(()) }
    }
}

impl Store for World {
    fn read(&mut self, _: &str, keys: &[&str]) -> snowmint_stores::Result<Snapshot> {
        self.travel()?;
        let records = match keys {
            [] => self.records.clone(),
            _ => keys.iter().filter_map(|key| Some((key.to_string(), self.records.get(*key)?.clone()))).collect(),
        };
        let snapshot =
            Snapshot { now: Time::from_unix_us(self.now), incarnation: self.incarnation.to_string(), records };
        self.travel().map(|()| snapshot)
    }

    fn swap(&mut self, _: &str, key: &str, old: Option<&str>, new: &str) -> snowmint_stores::Result<bool> {
        self.travel()?;
        let matches = self.records.get(key).map(String::as_str) == old;
        if matches {
            self.records.insert(key.into(), new.into());
        }
        self.travel().map(|()| matches)
    }

    fn read_segment(&mut self, _: &str) -> snowmint_stores::Result<Option<SegmentRow>> {
        unreachable!("leases use no segments")
    }

    fn advance_segment(&mut self, _: &str, _: i64, _: i64) -> snowmint_stores::Result<Advance> {
        unreachable!("leases use no segments")
    }

    fn create_segment(&mut self, _: &str, _: SegmentRow) -> snowmint_stores::Result<bool> {
        unreachable!("leases use no segments")
    }
}

#[test]
fn a_thousand_clients_never_issue_in_the_same_tick_as_the_same_worker() {
    let mut world = World::new(1, 1_000, 128);
    world.run(100_000);
    assert_eq!(world.duplicates, 0);
    assert!(world.issued.len() > 1_000, "only {} ticks were used", world.issued.len());
}

#[test]
fn nor_do_a_few_over_many_wipes_and_failovers() {
    for seed in 0..10 {
        let mut world = World::new(seed, 8, 4);
        world.run(30_000);
        assert_eq!(world.duplicates, 0, "seed {seed}");
        assert!(world.incarnation > 2 && world.issued.len() > 1_000, "seed {seed} exercised too little");
    }
}

#[test]
fn clients_that_ignore_their_ceiling_are_caught() {
    let mut world = World { obeys_ceiling: false, ..World::new(1, 8, 4) };
    world.run(10_000);
    assert!(world.duplicates > 0);
}
