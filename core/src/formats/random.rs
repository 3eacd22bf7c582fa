//! Random bytes that are fetched in bulk, but not kept long enough for a snapshot of the process to copy them.

use crate::Result;

/// Fills a buffer from a cryptographic source.
pub type FillRandom = fn(&mut [u8]) -> Result<()>;

/// The most bytes in one fetch, which costs as much as dozens of UUIDs however small it is.
const LARGEST_FETCH: usize = 4_096;
/// Enough for any one ID.
const SMALLEST_FETCH: usize = 16;

/// Bytes that are dropped when the clock moves on.
pub struct RandomPool {
    fill: FillRandom,
    bytes: Vec<u8>,
    /// The clock's step when they were fetched.
    step: i64,
    /// Fetches grow within a step, so that a program that needs few bytes holds none in reserve.
    next_fetch: usize,
}

impl RandomPool {
    pub fn new(fill: FillRandom) -> Self {
        Self { fill, bytes: Vec::new(), step: 0, next_fetch: SMALLEST_FETCH }
    }

    /// A number whose low `count` bytes, 16 at most, were fetched in this very step of the clock. The rest are zero.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn take(&mut self, step: i64, count: usize) -> Result<u128> {
        if self.bytes.len() < count || step != self.step {
            self.fetch(step)?;
        }
        let (mut number, left) = ([0; 16], self.bytes.len() - count);
        number[..count].copy_from_slice(&self.bytes[left..][..count]);
        self.bytes.truncate(left);
        Ok(u128::from_le_bytes(number))
    }

    #[cold]
    fn fetch(&mut self, step: i64) -> Result<()> {
        let count = if step == self.step { self.next_fetch } else { SMALLEST_FETCH };
        // A fetch that fails leaves the pool empty.
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.resize(count, 0);
        (self.fill)(&mut bytes)?;
        (self.bytes, self.step, self.next_fetch) = (bytes, step, (count * 16).min(LARGEST_FETCH));
        Ok(())
    }
}
