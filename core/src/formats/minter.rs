//! What one process remembers, and the randomness that it draws on, for every format.

use super::{object_id, ulid, uuid};
use crate::{Error, Result, Time, error};

/// Fills a buffer from a cryptographic source.
type FillRandom = dyn FnMut(&mut [u8]) -> Result<()> + Send;

/// One process's state. A forked child or a restored snapshot must start a new one. Each format's module adds the
/// methods that make its IDs.
///
/// It keeps no random bytes for later, since every copy of the process would then use the same ones. No clock can tell
/// when to drop them: a cloned machine's clock resumes where it stopped.
pub struct Minter {
    fill: Box<FillRandom>,
    pub(super) uuids: uuid::State,
    pub(super) ulids: ulid::State,
    pub(super) object_ids: Option<object_id::State>,
}

impl Minter {
    /// Draws no randomness yet.
    pub fn new(fill: impl FnMut(&mut [u8]) -> Result<()> + Send + 'static) -> Self {
        Self { fill: Box::new(fill), uuids: uuid::State::default(), ulids: ulid::State::default(), object_ids: None }
    }

    /// 128 random bits.
    #[inline]
    pub(super) fn random(&mut self) -> Result<u128> {
        self.random_bytes(16)
    }

    /// A number whose low `count` bytes are random. The rest are zero.
    #[inline]
    pub(super) fn random_bytes(&mut self, count: usize) -> Result<u128> {
        let mut bytes = [0; 16];
        (self.fill)(&mut bytes[..count])?;
        Ok(u128::from_le_bytes(bytes))
    }
}

/// The error for a clock that is past a format's last year.
#[cold]
pub(super) fn ended(kind: &str, year: u32, now: Time) -> Error {
    error!(LayoutExpired, "{kind} end in {year}, and the clock reads {now}: check it")
}
