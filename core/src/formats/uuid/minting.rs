//! The versions that need a clock, randomness, or a memory of the last UUID: 1, 2, 4, 6 and 7.

use super::dce::Used;
use super::{GREGORIAN_OFFSET, Node};
use crate::formats::minter::ended;
use crate::{Minter, Result, Time, error};
use uuid::{Builder, Uuid};

/// Version 7 has 74 bits after the time. This many count up within a millisecond; the rest are random each time.
const COUNTER_BITS: u32 = 42;

/// What a [`Minter`] remembers of the UUIDs that it made.
#[derive(Default)]
pub(in crate::formats) struct State {
    /// The last time used by versions 1 and 6, in 100 ns steps.
    gregorian: u64,
    /// All that tells apart two processes that were given the same node.
    clock_seq: Option<u16>,
    /// Version 7's last millisecond and counter, as one number: for the clock, and for times that callers give.
    v7: u128,
    v7_given: u128,
    dce: Dce,
}

/// What version 2 has used up in the current stretch of 429.5 seconds.
#[derive(Default)]
struct Dce {
    stretch: u64,
    node: Option<Node>,
    used: Used,
}

impl Minter {
    /// Version 4.
    #[inline]
    pub fn uuid4(&mut self) -> Result<Uuid> {
        Ok(Builder::from_random_bytes(self.random()?.to_ne_bytes()).into_uuid())
    }

    /// Version 7, above every earlier one from this method even if the clock stands still or steps back.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn uuid7(&mut self, now: Time) -> Result<Uuid> {
        let ms = now.unix_us().max(0) as u64 / 1_000;
        if ms >> 48 != 0 {
            return Err(ended("these UUIDs", 10889, now));
        }
        // Only a new millisecond needs more than the 32 bits that follow the counter.
        let is_new = u128::from(ms) > self.uuids.v7 >> COUNTER_BITS;
        let random = self.random_bytes(if is_new { 16 } else { 4 })?;
        self.uuids.v7 = if is_new { v7_start(ms, random) } else { self.uuids.v7 + 1 };
        Ok(v7(self.uuids.v7, random))
    }

    /// Version 7 with exactly this time. Those made in a row for one millisecond increase.
    pub fn uuid7_at(&mut self, time: Time) -> Result<Uuid> {
        let ms = u64::try_from(time.unix_ms()).ok().filter(|ms| ms >> 48 == 0);
        let ms = ms.ok_or_else(|| error!(InvalidTime, "{time} is outside UUID version 7's years, 1970 to 10889"))?;
        let random = self.random()?;
        let same = self.uuids.v7_given != 0 && (self.uuids.v7_given + 1) >> COUNTER_BITS == ms.into();
        self.uuids.v7_given = if same { self.uuids.v7_given + 1 } else { v7_start(ms, random) };
        Ok(v7(self.uuids.v7_given, random))
    }

    /// Version 1, with a new random node unless given one.
    pub fn uuid1(&mut self, now: Time, node: Option<Node>) -> Result<Uuid> {
        let (steps, clock_seq, node) = self.gregorian_parts(now, node)?;
        Ok(Builder::from_gregorian_timestamp(steps, clock_seq, &node).into_uuid())
    }

    /// Version 6: as version 1, but sorting by time.
    pub fn uuid6(&mut self, now: Time, node: Option<Node>) -> Result<Uuid> {
        let (steps, clock_seq, node) = self.gregorian_parts(now, node)?;
        Ok(Builder::from_sorted_gregorian_timestamp(steps, clock_seq, &node).into_uuid())
    }

    fn gregorian_parts(&mut self, now: Time, node: Option<Node>) -> Result<(u64, u16, Node)> {
        let random = self.random()?;
        let (node, clock_seq) = match node {
            Some(node) => (node, *self.uuids.clock_seq.get_or_insert((random >> 64) as u16)),
            None => (random_node(random), (random >> 64) as u16),
        };
        self.uuids.gregorian = gregorian_steps(now)?.max(self.uuids.gregorian + 1);
        Ok((self.uuids.gregorian, clock_seq, node))
    }

    /// Version 2 (DCE Security). One node, domain and local ID have only 64 values in each 429.5 seconds.
    pub fn uuid2(&mut self, now: Time, domain: u8, local_id: u32, node: Option<Node>) -> Result<Uuid> {
        let random = self.random()?;
        let dce = &mut self.uuids.dce;
        let node = node.unwrap_or(*dce.node.get_or_insert(random_node(random)));
        let stretch = gregorian_steps(now)? >> 32;
        if stretch > dce.stretch {
            (dce.stretch, dce.used) = (stretch, Used::default());
        }
        let (first, count) = dce.used.entry(local_id, domain, node, (random >> 64) as u8 % 64);
        if *count == 64 {
            return Err(error!(
                SequenceExhausted,
                "UUID version 2 has only 64 values in 7 minutes for one node, domain and local ID, and those for \
                 {local_id} are used up: wait, or use version 7"
            ));
        }
        *count += 1;
        let clock_seq = u16::from(*first + *count) << 8 | u16::from(domain);
        let builder = Builder::from_gregorian_timestamp(dce.stretch << 32 | u64::from(local_id), clock_seq, &node);
        Ok(builder.with_version(uuid::Version::Dce).into_uuid())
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

/// The multicast bit marks it as no network card's address.
fn random_node(random: u128) -> Node {
    let [first, b, c, d, e, f, _, _] = (random as u64).to_be_bytes();
    [first | 1, b, c, d, e, f]
}
