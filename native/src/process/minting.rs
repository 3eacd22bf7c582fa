//! This process's maker of the formats that need no generator, and its randomness.

use super::{fork::PerProcess, millisecond::Millisecond};
use crate::clock;
use chacha20::ChaCha12Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use snowmint_core::{Minter, Result, Time, error};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Runs `make` while it holds the minter. A forked child gets a new one, with no randomness of its parent's.
#[inline(always)]
pub fn mint<T>(make: impl FnOnce(&mut Minter) -> T) -> T {
    make(&mut lock().0)
}

/// As [`mint`], with a time in the present millisecond.
#[inline(always)]
pub fn mint_this_ms<T>(make: impl FnOnce(&mut Minter, Time) -> T) -> T {
    let (minter, millisecond) = &mut *lock();
    make(minter, millisecond.now())
}

#[inline(always)]
fn lock() -> MutexGuard<'static, (Minter, Millisecond)> {
    static MINTER: PerProcess<Mutex<(Minter, Millisecond)>> = PerProcess::new();
    let made = MINTER.get_or_make(|| Mutex::new((new_minter(), Millisecond::new())));
    made.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn new_minter() -> Minter {
    Minter::new(fill_quickly, clock::coarse_step)
}

pub(crate) fn fill(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|cause| error!(StateUnavailable, "the system gave no random bytes: {cause}"))
}

/// The kernel is slow at giving many bytes, so those come from ChaCha12, under a key that it gives for this one call.
/// Nothing is kept that a fork or a snapshot could copy.
fn fill_quickly(bytes: &mut [u8]) -> Result<()> {
    if bytes.len() <= 256 {
        return fill(bytes);
    }
    let mut key = [0; 32];
    fill(&mut key)?;
    ChaCha12Rng::from_seed(key).fill_bytes(bytes);
    Ok(())
}

/// The five bytes of a legacy ObjectId: the start of the host name's MD5, and the low bytes of the process ID.
pub fn legacy_origin() -> u64 {
    static ORIGIN: PerProcess<u64> = PerProcess::new();
    *ORIGIN.get_or_make(|| {
        let (hash, _) = crate::uuid3(None, gethostname::gethostname().as_encoded_bytes()).as_u64_pair();
        hash >> 40 << 16 | u64::from(std::process::id() as u16)
    })
}
