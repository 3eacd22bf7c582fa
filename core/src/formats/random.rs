//! Random bytes that are fetched in bulk, but not kept long enough for a snapshot of the process to copy them.

use crate::Result;

/// Fills a buffer from a cryptographic source.
pub type FillRandom = fn(&mut [u8]) -> Result<()>;

/// The most blocks in one fetch, which costs as much as dozens of UUIDs however small it is.
const LARGEST_FETCH: usize = 256;

/// Blocks of 16 bytes, which are dropped when the clock moves on.
pub struct RandomPool {
    fill: FillRandom,
    blocks: Vec<[u8; 16]>,
    /// The clock's step when they were fetched.
    step: i64,
    /// Fetches grow within a step, so that a program that needs few blocks holds none in reserve.
    next_fetch: usize,
}

impl RandomPool {
    pub fn new(fill: FillRandom) -> Self {
        Self { fill, blocks: Vec::new(), step: 0, next_fetch: 1 }
    }

    /// A block that was fetched in this very step of the clock.
    #[inline]
    pub fn take(&mut self, step: i64) -> Result<u128> {
        loop {
            match self.blocks.pop() {
                Some(bytes) if step == self.step => return Ok(u128::from_ne_bytes(bytes)),
                _ => self.fetch(step)?,
            }
        }
    }

    #[cold]
    fn fetch(&mut self, step: i64) -> Result<()> {
        let count = if step == self.step { self.next_fetch } else { 1 };
        // A fetch that fails leaves the pool empty.
        let mut blocks = std::mem::take(&mut self.blocks);
        blocks.resize(count, [0; 16]);
        (self.fill)(blocks.as_flattened_mut())?;
        (self.blocks, self.step, self.next_fetch) = (blocks, step, (count * 16).min(LARGEST_FETCH));
        Ok(())
    }
}
