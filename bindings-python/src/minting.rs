//! Using the process's minter from Python.

use crate::{errors::Result, following};
use pyo3::Python;
use snowmint::internal::{mint_followed, now};
use snowmint_core::{Minter, Time};

/// Holds the minter's lock for `make` alone, which must run no Python code. That could hand the GIL to another thread
/// that wants the lock, and neither would go on. So arguments are converted before, and an error only afterwards.
#[inline(always)]
pub fn mint<T>(make: impl FnOnce(&mut Minter) -> snowmint_core::Result<T>) -> Result<T> {
    Ok(snowmint::internal::mint(make)?)
}

/// As [`mint`], with the time: the system's, or under `follow_clock` Python's.
#[inline(always)]
pub fn mint_now<T>(py: Python<'_>, make: impl FnOnce(&mut Minter, Time) -> snowmint_core::Result<T>) -> Result<T> {
    match following::is_on() {
        false => mint(|minter| make(minter, now())),
        true => following::with_now(py, |now| Ok(mint_followed(now, make)?)),
    }
}
