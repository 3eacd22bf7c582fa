//! This process's maker of the formats that need no generator, and its randomness.

use super::fork::PerProcess;
use snowmint_core::{Error, Minter, Result, error};
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

/// Runs `make` while it holds the minter. A forked child gets a new one, with no randomness of its parent's.
#[inline(always)]
pub fn mint<T>(make: impl FnOnce(&mut Minter) -> T) -> T {
    static MINTER: PerProcess<Mutex<Minter>> = PerProcess::new();
    make(&mut MINTER.get_or_make(|| Mutex::new(new_minter())).lock().unwrap_or_else(PoisonError::into_inner))
}

/// A minter that asks the system for each ID's random bytes.
pub(super) fn new_minter() -> Minter {
    // From 6.11 on, Linux gives them through the vDSO at a fraction of a system call's cost, and reseeds that after a
    // fork or a snapshot. glibc does this by itself only from 2.41 on.
    #[cfg(target_os = "linux")]
    {
        static POOL: PerProcess<Option<vdso_rng::Pool>> = PerProcess::new();
        let pool = POOL.get_or_make(|| vdso_rng::Pool::new().ok());
        if let Some(Ok(mut state)) = pool.as_ref().map(vdso_rng::LocalState::new) {
            return Minter::new(move |bytes| state.fill(bytes, 0).map_err(no_randomness));
        }
    }
    Minter::new(fill)
}

pub(crate) fn fill(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(no_randomness)
}

fn no_randomness(cause: impl Display) -> Error {
    error!(StateUnavailable, "the system gave no random bytes: {cause}")
}

/// The five bytes of a legacy ObjectId: the start of the host name's MD5, and the low bytes of the process ID.
pub fn legacy_origin() -> u64 {
    static ORIGIN: PerProcess<u64> = PerProcess::new();
    *ORIGIN.get_or_make(|| {
        let (hash, _) = crate::uuid3(None, gethostname::gethostname().as_encoded_bytes()).as_u64_pair();
        hash >> 40 << 16 | u64::from(std::process::id() as u16)
    })
}
