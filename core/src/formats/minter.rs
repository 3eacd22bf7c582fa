//! What one process remembers, and the randomness that it draws on, for every format.

use super::random::{FillRandom, RandomPool};
use super::{object_id, ulid, uuid};
use crate::{Error, Result, Time, error};

/// One process's state. A forked child or a restored snapshot must start a new one. Each format's module adds the
/// methods that make its IDs.
pub struct Minter {
    /// For the calls that are given the time, which then need read no other clock.
    timed_pool: RandomPool,
    untimed_pool: RandomPool,
    clock_step: fn() -> i64,
    pub(super) uuids: uuid::State,
    pub(super) ulids: ulid::State,
    pub(super) object_ids: Option<object_id::State>,
}

impl Minter {
    /// Draws no randomness yet. `clock_step` gives a number that changes every few milliseconds.
    pub fn new(fill: FillRandom, clock_step: fn() -> i64) -> Self {
        Self {
            timed_pool: RandomPool::new(fill),
            untimed_pool: RandomPool::new(fill),
            clock_step,
            uuids: uuid::State::default(),
            ulids: ulid::State::default(),
            object_ids: None,
        }
    }

    /// 128 random bits, for a caller that has just read the clock.
    #[inline]
    pub(super) fn random_at(&mut self, now: Time) -> Result<u128> {
        self.random_bytes_at(now, 16)
    }

    /// As [`Minter::random_at`], but only in the low `count` bytes.
    #[inline]
    pub(super) fn random_bytes_at(&mut self, now: Time, count: usize) -> Result<u128> {
        // Steps of 4 ms, as Linux's coarse clock usually has.
        self.timed_pool.take(now.unix_us() >> 12, count)
    }

    /// 128 random bits.
    #[inline]
    pub(super) fn random(&mut self) -> Result<u128> {
        self.untimed_pool.take(self.clock_step(), 16)
    }

    /// A number that changes every few milliseconds.
    #[inline]
    pub(super) fn clock_step(&self) -> i64 {
        (self.clock_step)()
    }
}

/// The error for a clock that is past a format's last year.
#[cold]
pub(super) fn ended(kind: &str, year: u32, now: Time) -> Error {
    error!(LayoutExpired, "{kind} end in {year}, and the clock reads {now}: check it")
}
