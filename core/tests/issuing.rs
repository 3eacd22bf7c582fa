//! The issuing rule: seeded property tests over random layouts, policies and clocks, and then its exact limits.

mod random_layout;

use fastrand::Rng;
use random_layout::{random_layout, random_values};
use snowmint_core::snowflake::issuing::{Policy, Rule, Run, SequenceStart, Slot, Step, scatter};
use snowmint_core::{Code, Layout, Micros, Result, Time};

fn random_policy(rng: &mut Rng, tick: Micros) -> Policy {
    let borrow = Micros(if rng.bool() { 0 } else { rng.i64(0..5 * tick.0) });
    let max_rollback = Micros(rng.i64(0..50 * tick.0.max(1_000)));
    Policy {
        max_rollback,
        borrow,
        sequence_start: if rng.bool() { SequenceStart::Random } else { SequenceStart::Zero },
    }
}

#[test]
fn ids_increase_and_keep_their_fields_whatever_the_clock_does() {
    let schedules = std::env::var("SCHEDULES").map_or(1_000, |text| text.parse().expect("SCHEDULES"));
    let mut outcomes = [0; 4];
    for seed in 0..schedules {
        let rng = &mut Rng::with_seed(seed);
        let layout = random_layout(rng);
        let (tick, policy) = (layout.tick_micros(), random_policy(rng, layout.tick_micros()));
        let rule = Rule::new(&layout, policy).unwrap();
        let bits = layout.generator_bits(None, &random_values(rng, &layout)).unwrap();
        let start = if rng.bool() { layout.epoch() } else { layout.expires_at() + Micros(-100 * tick.0) };
        let (mut now, mut slot, mut last) = (start, Slot::default(), None);
        let mut highest = now;
        for _ in 0..500 {
            now = now
                + Micros(match rng.u8(0..20) {
                    0 => -rng.i64(0..60 * tick.0),
                    1..=3 => rng.i64(0..30 * tick.0),
                    4..=8 => rng.i64(0..=tick.0),
                    _ => 0,
                });
            let random = rng.u64(..);
            match rule.step(slot, now, || random, bits, rng.usize(1..40)) {
                Ok(Step::Issue(next, run)) => {
                    for id in run.ids() {
                        assert!(Some(id) > last && id < 1 << 63, "seed {seed}");
                        assert!(layout.user_fields().all(|field| field.read(id) == field.read(bits)), "seed {seed}");
                        assert_eq!(layout.time_field().read(id), run.tick.0, "seed {seed}");
                        assert!(layout.time_of(id).unwrap() + tick > now, "seed {seed}: an ID from a past tick");
                        last = Some(id);
                    }
                    assert!(
                        highest.since(now) < Micros(policy.max_rollback.0 + 1_000) || slot.word == 0,
                        "seed {seed}"
                    );
                    highest = if slot.word == 0 { now } else { highest.max(now) };
                    (slot, outcomes[0]) = (next, outcomes[0] + 1);
                }
                Ok(Step::Wait(time)) => {
                    assert!(time > Micros(0), "seed {seed}");
                    let later = rule.step(slot, now + time, || 0, bits, 1);
                    assert!(!matches!(later, Ok(Step::Wait(_))) || now < highest, "seed {seed}: woke too early");
                    outcomes[1] += 1;
                }
                Err(error) if error.code() == Code::ClockMovedBackwards => {
                    assert!(highest.since(now) > policy.max_rollback, "seed {seed}");
                    outcomes[2] += 1;
                }
                Err(error) => {
                    assert_eq!(error.code(), Code::LayoutExpired, "seed {seed}");
                    let last_is_full = last.is_some_and(|id| layout.time_field().read(id) == layout.last_tick());
                    assert!(now < layout.epoch() || now > layout.expires_at() || last_is_full, "seed {seed}");
                    outcomes[3] += 1;
                }
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > schedules), "every outcome must be exercised: {outcomes:?}");
}

/// Takes whole ticks as fast as the rule allows, and gives how far each starts ahead of the clock and the longest wait.
fn saturate(rule: &Rule, slot: &mut Slot, now: &mut Time, ticks: usize) -> (Vec<Micros>, Micros) {
    let (mut leads, mut longest) = (Vec::new(), Micros(0));
    while leads.len() < ticks {
        match rule.step(*slot, *now, || 0, 0, usize::MAX).unwrap() {
            Step::Issue(next, run) => {
                *slot = next;
                leads.push(rule.space().start_of(run.tick).since(*now));
            }
            Step::Wait(time) => (*now, longest) = (*now + time, longest.max(time)),
        }
    }
    (leads, longest)
}

#[test]
fn under_full_load_a_rollback_costs_no_long_wait_and_the_lead_never_grows() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let tick = Micros(rng.i64(1..20) * 1_000);
        let layout = Layout::parse(&format!("time:41,sequence:4;tick={tick};epoch=0ms")).unwrap();
        let policy = Policy { borrow: Micros(rng.i64(0..3) * tick.0), ..Policy::default() };
        let rule = Rule::new(&layout, policy).unwrap();
        let (mut slot, mut now) = (Slot::default(), Time::from_unix_us(60_000_000));
        let (leads, _) = saturate(&rule, &mut slot, &mut now, 20);
        assert_eq!(leads.into_iter().max(), Some(policy.borrow), "seed {seed}");

        let rollback = Micros(rng.i64(1..=1_000) * 1_000);
        now = now + Micros(-rollback.0);
        // Long enough for the clock to pass its old highest reading.
        let (leads, longest) = saturate(&rule, &mut slot, &mut now, 3_000);
        assert!(longest.0 <= 2 * tick.0 + policy.borrow.0, "seed {seed}: waited {longest}");
        assert!(leads.iter().all(|lead| lead.0 <= rollback.0 + policy.borrow.0 + 2 * tick.0), "seed {seed}");
        assert!(leads[10..].windows(2).all(|pair| pair[1] <= pair[0]), "seed {seed}");

        now = now + Micros(2_000_000);
        let (leads, _) = saturate(&rule, &mut slot, &mut now, 20);
        assert!(leads.iter().all(|lead| *lead <= policy.borrow), "seed {seed}: still ahead after a pause");
    }
}

#[test]
fn fresh_state_skips_every_tick_that_a_dead_process_could_have_borrowed() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let layout = Layout::parse("time:41,sequence:4;tick=10ms;epoch=0ms").unwrap();
        let rule = Rule::new(&layout, random_policy(rng, layout.tick_micros())).unwrap();
        let (mut dead, mut now) = (Slot::default(), Time::from_unix_us(rng.i64(1_000_000..2_000_000)));
        saturate(&rule, &mut dead, &mut now, 10);
        assert!(rule.fresh_slot(now).word >= dead.word, "seed {seed}");
    }
}

#[test]
fn layouts_that_make_the_same_ids_share_a_space_and_a_slot() {
    let slot_of = |spec: &str, fields: &[(&str, u64)]| {
        let layout = Layout::parse(spec).unwrap();
        let values: Vec<_> = fields.iter().map(|(name, value)| (name.to_string(), (*value).into())).collect();
        let space = *Rule::new(&layout, Policy::default()).unwrap().space();
        (space, space.slot_index(layout.generator_bits(None, &values).unwrap()))
    };
    assert_eq!(slot_of("twitter", &[("datacenter", 1), ("worker", 2)]), slot_of("leaf", &[("worker", 34)]));
    assert_eq!(slot_of("classic", &[("machine", 2)]), slot_of("flake-idgen", &[("datacenter", 0), ("worker", 2)]));
    let wider_time = "worker:9,time:42,sequence:12;tick=1ms;epoch=1588435200000ms";
    assert_eq!(slot_of("seata", &[("worker", 2)]), slot_of(wider_time, &[("worker", 1)]));

    for (preset, field, count) in [("sonyflake", "machine", 65_536), ("seata", "worker", 1_024)] {
        let slots: std::collections::HashSet<_> = (0..count).map(|n| slot_of(preset, &[(field, n)]).1).collect();
        assert_eq!(slots.len() as u64, count, "{preset}");
    }
}

#[test]
fn a_tick_that_another_generator_borrowed_from_far_ahead_causes_no_long_wait() {
    let layout = Layout::parse("time:41,sequence:4;tick=1ms;epoch=0ms").unwrap();
    let borrower = Rule::new(&layout, Policy { borrow: Micros::from_ms(3_600_000), ..Policy::default() }).unwrap();
    let mut now = Time::from_unix_us(60_000_000);
    let mut slot = borrower.fresh_slot(now);
    let (leads, longest) = saturate(&Rule::new(&layout, Policy::default()).unwrap(), &mut slot, &mut now, 100);
    assert_eq!(longest, layout.tick_micros());
    assert!(leads.iter().all(|lead| *lead == leads[0]));
}

/// A generator with 16 IDs in each tick, whose clock is given in microseconds since the epoch.
struct Issuer {
    rule: Rule,
    slot: Slot,
}

impl Issuer {
    fn new(time_bits: u32, tick: &str, policy: Policy) -> Self {
        let layout = Layout::parse(&format!("time:{time_bits},sequence:4;tick={tick};epoch=0ms")).unwrap();
        Self { rule: Rule::new(&layout, policy).unwrap(), slot: Slot::default() }
    }

    /// Every random number is the highest that there is.
    fn step(&self, us: i64, want: usize) -> Result<Step> {
        self.rule.step(self.slot, Time::from_unix_us(us), || u64::MAX, 0, want)
    }

    /// The tick, the first sequence number and the count of the IDs that it issues.
    fn issue(&mut self, us: i64, want: usize) -> (u64, u64, usize) {
        let Ok(Step::Issue(slot, run)) = self.step(us, want) else { panic!("it issued nothing at {us}") };
        self.slot = slot;
        (run.tick.0, run.first % 16, run.count)
    }

    fn refusal(&self, us: i64) -> Code {
        self.step(us, 1).unwrap_err().code()
    }
}

fn from_zero() -> Policy {
    Policy { sequence_start: SequenceStart::Zero, ..Policy::default() }
}

#[test]
fn a_batch_takes_the_rest_of_its_tick_and_the_next_one_waits_for_the_clock() {
    let mut issuer = Issuer::new(41, "1ms", from_zero());
    assert_eq!([2, 3, 99].map(|want| issuer.issue(5_200, want)), [(5, 0, 2), (5, 2, 3), (5, 5, 11)]);
    assert_eq!(issuer.step(5_200, 1).unwrap(), Step::Wait(Micros(800)));
    assert!(issuer.rule.exhausted().message().contains("16 IDs in 1ms"));
}

#[test]
fn a_tick_ends_on_its_last_microsecond() {
    for (tick, us) in [("1us", 1), ("100us", 100), ("10ms", 10_000)] {
        let mut issuer = Issuer::new(41, tick, from_zero());
        assert_eq!([0, us - 1, us].map(|us| issuer.issue(us, 1)), [(0, 0, 1), (0, 1, 1), (1, 0, 1)], "{tick}");
    }
}

#[test]
fn a_sequence_starts_in_its_lowest_quarter_unless_the_last_tick_was_used_up() {
    let mut issuer = Issuer::new(41, "1ms", Policy::default());
    assert_eq!(issuer.issue(1_000, 1), (1, 3, 1));
    assert_eq!(issuer.issue(2_000, 99), (2, 3, 13));
    assert_eq!(issuer.issue(3_000, 99), (3, 0, 16));
}

#[test]
fn the_clock_may_be_exactly_max_rollback_behind_its_highest_millisecond() {
    let mut issuer = Issuer::new(41, "10ms", Policy { max_rollback: Micros(5_000), ..from_zero() });
    issuer.issue(20_000, 1);
    issuer.issue(21_000, 1);
    assert_eq!(issuer.issue(16_000, 1), (2, 2, 1));
    assert_eq!(issuer.refusal(15_999), Code::ClockMovedBackwards);
}

#[test]
fn the_last_tick_is_waited_for_and_used_and_then_the_layout_has_expired() {
    let mut issuer = Issuer::new(20, "1ms", from_zero());
    let last = (1 << 20) - 1;
    let start = last as i64 * 1_000;
    issuer.issue(start - 1_000, 99);
    assert_eq!(issuer.step(start - 1_000, 1).unwrap(), Step::Wait(Micros(1_000)));
    assert_eq!(issuer.issue(start, 99), (last, 0, 16));
    assert_eq!(issuer.refusal(start), Code::LayoutExpired);
}

#[test]
fn a_layout_expires_though_one_with_more_bits_of_time_goes_on_in_the_same_slot() {
    let (mut wide, us) = (Issuer::new(41, "1ms", from_zero()), (1 << 20) * 1_000);
    wide.issue(us, 1);
    assert_eq!(Issuer { slot: wide.slot, ..Issuer::new(20, "1ms", from_zero()) }.refusal(us), Code::LayoutExpired);
}

#[test]
fn a_time_outside_the_layouts_years_is_refused_with_the_fix_for_that_end() {
    let rule = Issuer::new(20, "1ms", from_zero()).rule;
    let check = |us| rule.check_years(Time::from_unix_us(us));
    assert!(check(0).is_ok());
    assert!(check(-1).unwrap_err().message().contains("an earlier epoch"));
    assert!(check((1 << 20) * 1_000).unwrap_err().message().contains("a later epoch"));
}

#[test]
fn used_ticks_up_to_four_seconds_ahead_are_waited_out_so_that_ids_keep_the_true_time() {
    let mut issuer = Issuer::new(41, "1ms", from_zero());
    issuer.slot = Slot { word: 14_001 << 4, seen: 10_000_000, pace: 0 };
    assert_eq!(issuer.step(10_000_000, 1).unwrap(), Step::Wait(Micros(4_001_000)));
    issuer.slot.word = 14_002 << 4;
    assert_eq!(issuer.issue(10_000_999, 1), (14_002, 0, 1));
}

#[test]
fn after_a_rollback_the_clocks_very_next_tick_is_waited_for() {
    let mut issuer = Issuer::new(41, "10ms", from_zero());
    issuer.issue(28_000, 99);
    assert_eq!(issuer.step(21_000, 1).unwrap(), Step::Wait(Micros(9_000)));
}

#[test]
fn a_run_is_written_to_the_start_of_a_batch() {
    let mut places = [0; 5];
    let rest = Run::plain(100, 3, 8).write(&mut places);
    Run::plain(500, 1, 1).write(rest);
    assert_eq!(places, [100, 108, 116, 500, 0]);
}

#[test]
fn first_ids_spread_evenly_over_shards_from_one_worker_at_many_times_or_many_workers_at_one() {
    let start = Time::from_unix_us(1_800_000_000_000_000);
    let times = (0..4_096).map(|second| scatter(start + Micros(second * 1_000_000), 0)).collect();
    let workers = (0..4_096).map(|worker| scatter(start, worker << 12)).collect();
    for numbers in [times, workers] as [Vec<u64>; 2] {
        let shards: Vec<_> = (0..16).map(|shard| numbers.iter().filter(|n| *n % 16 == shard).count()).collect();
        assert!(shards.iter().all(|count| (192..320).contains(count)), "{shards:?}");
    }
}
