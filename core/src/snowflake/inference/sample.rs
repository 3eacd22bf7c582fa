//! A fair sample of a table, in bounded memory.

use crate::Time;
use std::collections::BTreeSet;

const SIZE: usize = 1_024;

/// Rows sort by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub time: Time,
    pub id: u64,
}

impl Row {
    /// Its time, in Unix microseconds, with room for any arithmetic.
    pub fn stamp(&self) -> i128 {
        self.time.unix_us().into()
    }
}

/// Keeps the rows with the highest hashes, which are the same ones in whatever order they come.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub count: u64,
    kept: BTreeSet<(u64, Row)>,
}

impl Sample {
    pub fn push(&mut self, row: Row) {
        self.count += 1;
        keep_highest(&mut self.kept, (mix(mix(row.id) ^ row.time.unix_us() as u64), row), SIZE);
    }

    /// The sample that both tables would have given as one.
    pub fn joined(&self, other: &Self) -> Self {
        let mut kept = self.kept.clone();
        other.kept.iter().for_each(|entry| keep_highest(&mut kept, *entry, SIZE));
        Self { count: self.count + other.count, kept }
    }

    /// The rows, shuffled by their hashes: any two neighbours are a random pair.
    pub fn rows(&self) -> Vec<Row> {
        self.kept.iter().map(|(_, row)| *row).collect()
    }
}

pub fn keep_highest<T: Ord>(kept: &mut BTreeSet<T>, item: T, limit: usize) {
    if (kept.len() < limit || kept.first() < Some(&item)) && kept.insert(item) && kept.len() > limit {
        kept.pop_first();
    }
}

/// SplitMix64's finalizer. The standard library's hash may change between releases, and the answer must not.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
