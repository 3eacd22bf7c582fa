//! Seeded tests of UUIDs and ObjectIds on a virtual clock.

use fastrand::Rng;
use snowmint_core::formats::uuid::{DecodedUuid, Node};
use snowmint_core::{Code, Micros, Minter, ObjectId, Result, Time, Uuid};
use std::collections::HashSet;

const NO_NODE: Option<Node> = None;
const NODE: Option<Node> = Some([0, 0, 0, 0, 0, 7]);
/// Version 2's clock moves once in 2^32 steps of 100 ns.
const STRETCH: Micros = Micros(429_496_730);

fn seeded(seed: u64) -> Minter {
    fastrand::seed(seed);
    Minter::new(fill_from_seed)
}

fn fill_from_seed(bytes: &mut [u8]) -> Result<()> {
    bytes.fill_with(|| fastrand::u8(..));
    Ok(())
}

/// A minter whose counters all start as high as they can.
fn all_ones() -> Minter {
    let fill = |bytes: &mut [u8]| {
        bytes.fill(0xff);
        Ok(())
    };
    Minter::new(fill)
}

fn second(second: i64) -> Time {
    Time::from_unix_us(second * 1_000_000)
}

/// A clock that stands still, creeps, and jumps both ways.
fn erratic_clock(seed: u64) -> impl Iterator<Item = Time> {
    let mut rng = Rng::with_seed(seed);
    let step = move |now: &Time| Some(*now + Micros([0, 0, 1, 1_000, rng.i64(-5_000_000..5_000_000)][rng.usize(..5)]));
    std::iter::successors(Some(second(1_800_000_000)), step).take(5_000)
}

fn uuid2(minter: &mut Minter, now: Time) -> Result<Uuid> {
    minter.uuid2(now, 0, 501, NO_NODE)
}

#[test]
fn versions_6_and_7_increase_whatever_the_clock_does() {
    for seed in 0..10 {
        let mut minter = if seed == 0 { all_ones() } else { seeded(seed) };
        let (mut last, mut highest) = ((Uuid::nil(), Uuid::nil()), Time::UNIX_EPOCH);
        for now in erratic_clock(seed) {
            let made = (minter.uuid6(now, NO_NODE).unwrap(), minter.uuid7(now).unwrap());
            assert!(made.0 > last.0 && made.1 > last.1, "seed {seed}");
            (last, highest) = (made, highest.max(now));
            assert_eq!(DecodedUuid::from(made.1).time.unwrap().unix_ms(), highest.unix_ms(), "seed {seed}");
        }
    }
}

#[test]
fn version_1_never_repeats_even_with_one_node_and_one_clock_sequence() {
    let (mut minter, mut seen) = (all_ones(), HashSet::new());
    assert!(erratic_clock(1).all(|now| seen.insert(minter.uuid1(now, NODE).unwrap())));
}

#[test]
fn two_processes_given_one_node_make_different_version_1_uuids_at_the_same_moments() {
    let run = |seed| -> HashSet<Uuid> {
        let mut minter = seeded(seed);
        (0..200_000).map(|us| minter.uuid1(second(1_800_000_000) + Micros(us), NODE).unwrap()).collect()
    };
    assert_eq!(run(11).intersection(&run(12_345)).count(), 0);
}

#[test]
fn the_uuid_crate_reads_the_time_and_node_that_were_put_in() {
    let rng = &mut Rng::with_seed(2);
    for seed in 0..200 {
        let (now, node) = (Time::from_unix_us(rng.i64(0..1 << 46) * 1_000), [(); 6].map(|()| rng.u8(..)));
        let made = [
            (1, seeded(seed).uuid1(now, Some(node))),
            (6, seeded(seed).uuid6(now, Some(node))),
            (7, seeded(seed).uuid7(now)),
            (7, seeded(seed).uuid7_at(now)),
        ];
        for (version, uuid) in made.map(|(version, uuid)| (version, uuid.unwrap())) {
            let (seconds, nanoseconds) = uuid.get_timestamp().unwrap().to_unix();
            assert_eq!((uuid.get_version_num(), uuid.get_variant()), (version, uuid::Variant::RFC4122));
            assert_eq!(second(seconds as i64) + Micros(i64::from(nanoseconds) / 1_000), now, "{uuid}");
            assert_eq!(DecodedUuid::from(uuid).time, Some(now), "{uuid}");
            assert!(uuid.get_node_id().is_none_or(|theirs| theirs == node), "{uuid}");
        }
    }
}

#[test]
fn every_free_bit_of_version_4_varies() {
    let mut minter = seeded(3);
    let made: Vec<u128> = (0..1_000).map(|_| minter.uuid4().unwrap().as_u128()).collect();
    let varying = made.iter().fold(0, |varying, uuid| varying | (uuid ^ made[0]));
    assert_eq!(!varying, 0xf << 76 | 0x3 << 62);
}

#[test]
fn version_2_gives_64_values_in_each_stretch_and_never_returns_to_one() {
    for seed in 0..50 {
        let (mut minter, mut seen) = (seeded(seed), HashSet::new());
        let start = second(1_800_000_000 + seed as i64 * 17);
        for now in [start, start + STRETCH] {
            for _ in 0..64 {
                let uuid = uuid2(&mut minter, now).unwrap();
                let time = DecodedUuid::from(uuid).time.unwrap();
                assert!(seen.insert(uuid) && time <= now && now <= time + STRETCH, "seed {seed}");
            }
            for now in [now, start] {
                assert_eq!(uuid2(&mut minter, now).unwrap_err().code(), Code::SequenceExhausted);
            }
        }
    }
}

#[test]
fn the_object_id_counter_wraps_without_touching_the_other_bytes() {
    let mut minter = all_ones();
    let made = [(); 2].map(|()| minter.object_id(second(1), Some(0xa0)).unwrap().to_string());
    assert_eq!(made, ["0000000100000000a0000000", "0000000100000000a0000001"]);
}

#[test]
fn an_object_id_moves_to_the_next_second_before_its_counter_comes_round() {
    let (mut minter, now) = (seeded(4), second(1_800_000_000));
    let first = minter.object_id(now, None).unwrap();
    let last = (1..1 << 24).fold(first, |_, _| minter.object_id(now, None).unwrap());
    let next = minter.object_id(now, None).unwrap();
    assert_eq!((last.time(), next.time()), (now, second(1_800_000_001)));
    assert_eq!(next.fields(false), first.fields(false));
}

#[test]
fn object_ids_never_go_back_to_an_earlier_second() {
    let mut minter = seeded(5);
    let made: Vec<ObjectId> = erratic_clock(5).map(|now| minter.object_id(now, None).unwrap()).collect();
    assert!(made.is_sorted_by_key(|id| id.time()));
}

#[test]
fn object_ids_are_refused_after_2106_and_resume_when_the_clock_is_put_right() {
    let (mut minter, now) = (seeded(6), second(1_800_000_000));
    assert_eq!(minter.object_id(second(1 << 32), None).unwrap_err().code(), Code::LayoutExpired);
    assert_eq!(minter.object_id(now, None).map(ObjectId::time), Ok(now));
}

#[test]
fn a_clock_beyond_a_uuids_years_is_refused_and_never_wrapped() {
    let beyond = Time::from_unix_us((1 << 48) * 1_000);
    let made = [seeded(7).uuid1(beyond, NO_NODE), uuid2(&mut seeded(7), beyond), seeded(7).uuid7(beyond)];
    assert_eq!(made.map(Result::ok), [None; 3]);
}

#[test]
fn nothing_is_made_while_the_source_of_randomness_fails() {
    let mut minter = Minter::new(|_: &mut [u8]| Time::parse("").map(drop));
    for _ in 0..2 {
        assert!(minter.uuid4().is_err() && minter.uuid7(second(1)).is_err());
        assert!(minter.object_id(second(1), None).is_err());
    }
}

#[test]
fn two_copies_of_a_minter_share_no_id_though_the_clock_stands_still() {
    let ways: [fn(&mut Minter) -> Result<String>; 7] = [
        |minter| Ok(minter.uuid4()?.to_string()),
        |minter| Ok(minter.uuid7(second(9))?.to_string()),
        |minter| Ok(minter.uuid7_at(second(9))?.to_string()),
        |minter| Ok(minter.uuid1(second(9), NO_NODE)?.to_string()),
        |minter| Ok(minter.ulid(second(9))?.to_string()),
        |minter| Ok(minter.ulid_at(second(9))?.to_string()),
        |minter| Ok(String::from_utf8(minter.nanoid(21, &Default::default())?).unwrap()),
    ];
    for make in ways {
        let [first, second] = [1, 2].map(|seed| {
            // Both copies have the same past, and a system that has been reseeded since.
            let mut minter = seeded(0);
            (0..100).for_each(|_| _ = make(&mut minter));
            fastrand::seed(seed);
            (0..100).map(|_| make(&mut minter).unwrap()).collect::<HashSet<_>>()
        });
        assert!(first.is_disjoint(&second));
    }
}

#[test]
fn ulids_increase_whatever_the_clock_does() {
    for seed in 0..10 {
        let mut minter = seeded(seed);
        let ids: Vec<_> = erratic_clock(seed).map(|now| minter.ulid(now).unwrap()).collect();
        assert!(ids.is_sorted_by(|earlier, later| earlier < later));
    }
}

#[test]
fn a_full_millisecond_does_not_stop_ulids_while_the_clock_is_behind() {
    let mut minter = all_ones();
    let full = minter.ulid(second(100)).unwrap();
    assert_eq!(minter.ulid(second(100)).unwrap_err().code(), Code::SequenceExhausted);
    assert_eq!(minter.ulid(second(99)).unwrap().time(), full.time() + Micros(1_000));
}

#[test]
fn the_longest_jumps_do_not_use_up_a_millisecond_that_starts_near_its_end() {
    // The first draw leaves 2^40 ULIDs, and every later one is all ones.
    let mut draws = std::iter::once(u128::MAX << 88).chain(std::iter::repeat(u128::MAX));
    let mut minter = Minter::new(move |bytes: &mut [u8]| {
        bytes.copy_from_slice(&draws.next().unwrap().to_le_bytes()[..bytes.len()]);
        Ok(())
    });
    let ids: Vec<_> = (0..100_000).map(|_| minter.ulid(second(100)).unwrap()).collect();
    assert!(ids.is_sorted_by(|earlier, later| earlier < later) && ids[99_999].time() == second(100));
}
