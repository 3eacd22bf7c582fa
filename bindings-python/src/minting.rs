//! Using the process's minter from Python.

use crate::convert::Result;
use snowmint::internal::minter;
use snowmint_core::Minter;

/// Holds the minter's lock for `make` alone, which must run no Python code. That could hand the GIL to another thread
/// that wants the lock, and neither would go on. So arguments are converted before, and an error only afterwards.
#[inline(always)]
pub fn mint<T>(make: impl FnOnce(&mut Minter) -> snowmint_core::Result<T>) -> Result<T> {
    let made = make(&mut minter());
    Ok(made?)
}
