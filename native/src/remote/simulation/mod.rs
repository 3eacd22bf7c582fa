//! Leases and segments on virtual time, under pauses, lost replies, skewed clocks, stores that lose their last writes, and
//! two primaries at once. A schedule follows from its seed alone; `cargo xtask simulate COUNT FIRST_SEED` runs any of them.

mod clients;
pub mod memory;
mod network;

use super::lease::{namespace, protocol::Terms};
use super::segments::tag;
use clients::Client;
use fastrand::Rng;
use memory::Memory;
use network::Route;
use snowmint_core::snowflake::issuing::{Space, Tick};
use snowmint_core::{Layout, Micros};
use snowmint_stores::{Incarnation, SegmentRow};
use std::{cell::Cell, collections::BTreeMap, ops::Range, rc::Rc};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    /// A failover ends the former primary, and the store may be wiped too.
    OnePrimary,
    /// The former primary goes on for a while, but its writes don't count, as through sentinels.
    Fenced,
    /// Some of its writes count, as when some clients have a plain URL.
    Unfenced,
}

/// Something broken on purpose, which the checks must catch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flaw {
    IgnoredCeilings,
    HiddenFailovers,
    HiddenOverlap,
}

#[derive(Debug, Default, PartialEq)]
struct Tally {
    failovers: u64,
    grants: u64,
    ranges: u64,
    /// Duplicates: a worker's tick under two grants, and a range that overlaps another.
    shared_ticks: u64,
    shared_ranges: u64,
}

/// The servers and every client.
struct World {
    rng: Rng,
    setting: Setting,
    flaw: Option<Flaw>,
    /// The store has a few faults in this many turns.
    calm: usize,
    now_ms: i64,
    primary: Memory,
    replica: Memory,
    /// The former primary, and when it stops.
    former: Option<(Memory, i64)>,
    route: Route,
    /// The incarnation that gave the last answer.
    answered: Incarnation,
    /// A client is out of its place during its turn.
    clients: Vec<Option<Client>>,
    /// How many turns are waiting for an answer while others run.
    depth: u32,
    /// Which grant issued in each tick of each worker.
    issued: BTreeMap<(u64, Tick), u64>,
    claimed: Vec<Range<u64>>,
    highest_max_id: i64,
    /// What an operator would advance to, as of the last answer. There is no such number while a former primary serves.
    safe_max_id: Rc<Cell<Option<i64>>>,
    tally: Tally,
}

impl World {
    /// Each client may take any of `width` workers, from a first one below `spread`.
    fn new(seed: u64, setting: Setting, clients: usize, (width, spread): (u64, u64)) -> Self {
        let mut rng = Rng::with_seed(seed);
        let space = Space::of(&Layout::parse("time:41,worker:10,sequence:12;tick=1s;epoch=0ms").unwrap()).unwrap();
        let client = |_| {
            let (first, ttl) = (rng.u64(..spread), Micros(rng.i64(500_000..=10_000_000)));
            let terms =
                Terms { namespace: "shop".into(), range: first..=first + width - 1, ttl, space, field: (12, 10) };
            Some(Client::new(terms, Micros(rng.i64(-5_000_000..=5_000_000))))
        };
        let (now_ms, row) = (10_000_000, Some(SegmentRow { max_id: 1, step: 10 }));
        let mut world = Self {
            clients: (0..clients).map(client).collect(),
            rng,
            setting,
            flaw: None,
            calm: 60 * clients,
            now_ms,
            primary: Memory { now_ms, row, ..Memory::default() },
            replica: Memory::default(),
            former: None,
            route: Route::default(),
            answered: Incarnation::default(),
            depth: 0,
            issued: BTreeMap::new(),
            claimed: Vec::new(),
            highest_max_id: 0,
            safe_max_id: Rc::default(),
            tally: Tally::default(),
        };
        world.begin_incarnation(Vec::new());
        namespace::init(&mut world.primary, "shop", None, true).unwrap();
        tag::advance(&mut world.primary, "order", |tag| tag.skipping(0)).unwrap();
        world.replica = world.primary.clone();
        world
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            // Each client gets a turn about once a second.
            self.now_ms += self.rng.i64(0..=2_000 / self.clients.len() as i64);
            self.disturb_store();
            let index = self.rng.usize(..self.clients.len());
            if let Some(mut client) = self.clients[index].take_if(|client| client.paused_until_ms <= self.now_ms) {
                self.turn(&mut client);
                self.clients[index] = Some(client);
            }
        }
    }
}

/// Four clients for about two minutes.
fn schedule(seed: u64, flaw: Option<Flaw>) -> Tally {
    let (setting, workers) =
        [(Setting::OnePrimary, 3), (Setting::Fenced, 3), (Setting::Unfenced, 32)][seed as usize % 3];
    let mut world = World { flaw, ..World::new(seed, setting, 4, (workers, 1)) };
    world.run(300);
    world.tally
}

#[test]
fn no_schedule_repeats_an_id() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse::<u64>().expect(name));
    let (count, first) = (number("SCHEDULES", 1_000), number("FIRST_SEED", 0));
    let mut sums = [0; 3];
    for seed in first..first + count {
        let Tally { failovers, grants, ranges, shared_ticks, shared_ranges } = schedule(seed, None);
        assert_eq!((shared_ticks, shared_ranges), (0, 0), "replay it with: cargo xtask simulate 1 {seed}");
        sums = [sums[0] + failovers, sums[1] + grants, sums[2] + ranges];
    }
    println!("{count} schedules from seed {first} had these failovers, grants and ranges, and no duplicate: {sums:?}");
    assert!(count < 100 || sums.iter().all(|sum| *sum > 2 * count), "they exercised too little");
}

#[test]
fn nor_do_a_thousand_clients() {
    let mut world = World { calm: 50_000, ..World::new(1, Setting::OnePrimary, 1_000, (4, 124)) };
    world.run(50_000);
    assert_eq!((world.tally.shared_ticks, world.tally.shared_ranges), (0, 0));
    assert!(world.issued.len() > 1_000, "only {} ticks were used", world.issued.len());
}

#[test]
fn a_seed_replays() {
    assert_eq!(schedule(7, None), schedule(7, None));
    assert_ne!(schedule(7, None), schedule(10, None));
}

#[test]
fn each_flaw_is_caught() {
    let tallies = |flaw| (0..3_000).map(move |seed| schedule(seed, Some(flaw)));
    assert!(tallies(Flaw::IgnoredCeilings).any(|tally| tally.shared_ticks > 0));
    assert!(tallies(Flaw::HiddenFailovers).any(|tally| tally.shared_ticks > 0));
    assert!(tallies(Flaw::HiddenFailovers).any(|tally| tally.shared_ranges > 0));
    assert!(tallies(Flaw::HiddenOverlap).any(|tally| tally.shared_ticks > 0));
}
