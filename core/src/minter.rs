//! Makes the UUIDs and ObjectIds that need a clock, randomness, or a memory of the last one.

use crate::random::{FillRandom, RandomPool};
use crate::uuids::GREGORIAN_OFFSET;
use crate::{Error, Input, ObjectId, Result, Time, error};
use std::collections::BTreeMap;
use uuid::{Builder, Uuid};

/// Version 7 has 74 bits after the time. This many count up within a millisecond; the rest are random each time.
const COUNTER_BITS: u32 = 42;

/// One process's state. A forked child or a restored snapshot must start a new one.
pub struct Minter {
    /// For the calls that are given the time, which then need read no other clock.
    timed_pool: RandomPool,
    untimed_pool: RandomPool,
    clock_step: fn() -> i64,
    /// The last time used by versions 1 and 6, in 100 ns steps.
    gregorian: u64,
    /// All that tells apart two processes that were given the same node.
    clock_seq: Option<u16>,
    /// Version 7's last millisecond and counter, as one number: for the clock, and for times that callers give.
    v7: u128,
    v7_given: u128,
    dce: Dce,
    object_ids: Option<ObjectIds>,
}

/// What version 2 has used up in the current stretch of 429.5 seconds.
#[derive(Default)]
struct Dce {
    stretch: u64,
    node: Option<u64>,
    /// By (local ID and domain, node): the first clock sequence, and how many have been used.
    used: BTreeMap<(u64, u64), (u8, u8)>,
}

struct ObjectIds {
    origin: u64,
    counter: u32,
    second: u32,
    made_in_second: u32,
}

impl Minter {
    /// Draws no randomness yet. `clock_step` gives a number that changes every few milliseconds.
    pub fn new(fill: FillRandom, clock_step: fn() -> i64) -> Self {
        Self {
            timed_pool: RandomPool::new(fill),
            untimed_pool: RandomPool::new(fill),
            clock_step,
            gregorian: 0,
            clock_seq: None,
            v7: 0,
            v7_given: 0,
            dce: Dce::default(),
            object_ids: None,
        }
    }

    #[inline]
    fn random_at(&mut self, now: Time) -> Result<u128> {
        // Steps of 4 ms, as Linux's coarse clock usually has.
        self.timed_pool.take(now.unix_us() >> 12)
    }

    #[inline]
    fn random(&mut self) -> Result<u128> {
        self.untimed_pool.take((self.clock_step)())
    }

    /// Version 4.
    #[inline]
    pub fn uuid4(&mut self) -> Result<Uuid> {
        Ok(Builder::from_random_bytes(self.random()?.to_ne_bytes()).into_uuid())
    }

    /// Version 7, above every earlier one from this method even if the clock stands still or steps back.
    #[inline]
    pub fn uuid7(&mut self, now: Time) -> Result<Uuid> {
        let random = self.random_at(now)?;
        if now.unix_ms() >= 1 << 48 {
            return Err(ended("these UUIDs", 10889, now));
        }
        let fresh = v7_start(now.unix_ms().max(0) as u64, random);
        self.v7 = if fresh >> COUNTER_BITS > self.v7 >> COUNTER_BITS { fresh } else { self.v7 + 1 };
        Ok(v7(self.v7, random))
    }

    /// Version 7 with exactly this time. Those made in a row for one millisecond increase.
    pub fn uuid7_at(&mut self, time: Time) -> Result<Uuid> {
        let ms = u64::try_from(time.unix_ms()).ok().filter(|ms| ms >> 48 == 0);
        let ms = ms.ok_or_else(|| error!(InvalidTime, "{time} is outside UUID version 7's years, 1970 to 10889"))?;
        let random = self.random()?;
        let same = self.v7_given != 0 && (self.v7_given + 1) >> COUNTER_BITS == ms.into();
        self.v7_given = if same { self.v7_given + 1 } else { v7_start(ms, random) };
        Ok(v7(self.v7_given, random))
    }

    /// Version 1, with a new random node unless given one.
    pub fn uuid1(&mut self, now: Time, node: &Input) -> Result<Uuid> {
        let (steps, clock_seq, node) = self.gregorian_parts(now, node)?;
        Ok(Builder::from_gregorian_timestamp(steps, clock_seq, &node).into_uuid())
    }

    /// Version 6: as version 1, but sorting by time.
    pub fn uuid6(&mut self, now: Time, node: &Input) -> Result<Uuid> {
        let (steps, clock_seq, node) = self.gregorian_parts(now, node)?;
        Ok(Builder::from_sorted_gregorian_timestamp(steps, clock_seq, &node).into_uuid())
    }

    fn gregorian_parts(&mut self, now: Time, node: &Input) -> Result<(u64, u16, [u8; 6])> {
        let random = self.random_at(now)?;
        let (node, clock_seq) = match given_node(node)? {
            Some(node) => (node, *self.clock_seq.get_or_insert((random >> 64) as u16)),
            None => (random_node(random), (random >> 64) as u16),
        };
        self.gregorian = gregorian_steps(now)?.max(self.gregorian + 1);
        let [_, _, node @ ..] = node.to_be_bytes();
        Ok((self.gregorian, clock_seq, node))
    }

    /// Version 2 (DCE Security). One node, domain and local ID have only 64 values in each 429.5 seconds.
    pub fn uuid2(&mut self, now: Time, domain: &Input, local_id: &Input, node: &Input) -> Result<Uuid> {
        let named = ["person", "group", "org"].iter().position(|name| domain.text() == Some(name));
        let domain =
            named.map(|index| index as u64).or(domain.whole().filter(|domain| *domain < 256)).ok_or_else(|| {
                error!(InvalidField, "the domain is {domain}, but must be person, group, org or a number from 0 to 255")
            })?;
        let local_id = local_id.whole().filter(|id| id >> 32 == 0).ok_or_else(|| {
            error!(InvalidField, "`local_id` is {local_id}, but must be a whole number from 0 to 4294967295")
        })?;
        let random = self.random_at(now)?;
        let dce = &mut self.dce;
        let node = given_node(node)?.unwrap_or(*dce.node.get_or_insert(random_node(random)));
        let stretch = gregorian_steps(now)? >> 32;
        if stretch > dce.stretch {
            (dce.stretch, dce.used) = (stretch, BTreeMap::new());
        }
        let (first, count) = dce.used.entry((local_id << 8 | domain, node)).or_insert(((random >> 64) as u8 % 64, 0));
        if *count == 64 {
            return Err(error!(
                SequenceExhausted,
                "UUID version 2 has only 64 values in 7 minutes for one node, domain and local ID, and those for \
                 {local_id} are used up: wait, or use version 7"
            ));
        }
        *count += 1;
        let clock_seq = u16::from(*first + *count) << 8 | domain as u16;
        let [_, _, node @ ..] = node.to_be_bytes();
        let builder = Builder::from_gregorian_timestamp(dce.stretch << 32 | local_id, clock_seq, &node);
        Ok(builder.with_version(uuid::Version::Dce).into_uuid())
    }

    /// An ObjectId. `legacy` is the three machine bytes and two process bytes to use instead of the five random ones.
    #[inline]
    pub fn object_id(&mut self, now: Time, legacy: Option<u64>) -> Result<ObjectId> {
        let ids = match self.object_ids {
            Some(ref mut ids) => ids,
            None => {
                let random = self.random_at(now)?;
                let (origin, counter) = (random as u64, (random >> 64) as u32);
                self.object_ids.insert(ObjectIds { origin, counter, second: 0, made_in_second: 0 })
            }
        };
        // The counter comes round after 2^24, so no second may get more than that, nor be visited twice.
        if now.unix_s() > ids.second.into() || ids.made_in_second == 1 << 24 {
            let second = u32::try_from(now.unix_s().max(i64::from(ids.second) + 1));
            (ids.second, ids.made_in_second) = (second.map_err(|_| ended("ObjectIds", 2106, now))?, 0);
        }
        (ids.counter, ids.made_in_second) = (ids.counter.wrapping_add(1), ids.made_in_second + 1);
        Ok(ObjectId::new(ids.second, legacy.unwrap_or(ids.origin), ids.counter))
    }
}

/// The counter starts in the lower half of its range, so that it has room to count.
#[inline]
fn v7_start(ms: u64, random: u128) -> u128 {
    u128::from(ms) << COUNTER_BITS | random >> (128 - COUNTER_BITS + 1)
}

/// RFC 9562's first method, a dedicated counter: it fills `rand_a` and the top of `rand_b`, and the rest is random.
#[inline]
fn v7(time_and_counter: u128, random: u128) -> Uuid {
    const VERSION: u64 = 0b0111;
    const VARIANT: u64 = 0b10;
    const COUNTER_BITS_IN_B: u32 = 30;
    let unix_ms = (time_and_counter >> COUNTER_BITS) as u64;
    let counter = time_and_counter as u64 & ((1 << COUNTER_BITS) - 1);
    let rand_a = counter >> COUNTER_BITS_IN_B;
    let rand_b = (counter & ((1 << COUNTER_BITS_IN_B) - 1)) << 32 | u64::from(random as u32);
    Uuid::from_u64_pair(unix_ms << 16 | VERSION << 12 | rand_a, VARIANT << 62 | rand_b)
}

fn gregorian_steps(now: Time) -> Result<u64> {
    let steps = now.unix_us().saturating_mul(10).saturating_add(GREGORIAN_OFFSET).max(0) as u64;
    if steps >> 60 == 0 { Ok(steps) } else { Err(ended("these UUIDs", 5236, now)) }
}

#[cold]
fn ended(kind: &str, year: u32, now: Time) -> Error {
    error!(LayoutExpired, "{kind} end in {year}, and the clock reads {now}: check it")
}

/// The multicast bit marks it as no network card's address.
fn random_node(random: u128) -> u64 {
    random as u64 >> 16 | 1 << 40
}

fn given_node(node: &Input) -> Result<Option<u64>> {
    let value = match node {
        Input::Nothing => return Ok(None),
        Input::Integer(_) => node.whole().filter(|node| node >> 48 == 0),
        Input::Bytes(bytes) if bytes.len() == 6 => {
            Some(bytes.iter().fold(0, |node, byte| node << 8 | u64::from(*byte)))
        }
        _ => node.text().filter(|text| text.len() <= 17).and_then(|text| {
            let mut digits = text.chars().filter(|c| !matches!(c, ':' | '-'));
            let whole = digits.clone().count() == 12;
            digits.try_fold(0, |node, digit| Some(node << 4 | u64::from(digit.to_digit(16)?))).filter(|_| whole)
        }),
    };
    let refuse = || error!(InvalidField, "`node` is {node}, but must be a 48-bit integer, 6 bytes or 12 hex digits");
    value.map(Some).ok_or_else(refuse)
}
