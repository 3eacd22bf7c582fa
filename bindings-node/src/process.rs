//! What the whole process shares: its minter, and what it knows of its own copies.

use snowmint::internal::{self, fork};
use snowmint_bindings::Value;
use snowmint_core::{Minter, Result, Time};
use snowmint_js::{Function, Platform};

pub struct Process;

impl Platform for Process {
    #[inline(always)]
    fn mint<T>(followed: Option<Time>, make: impl FnOnce(&mut Minter) -> Result<T>) -> Result<T> {
        match followed {
            None => internal::mint(make),
            Some(now) => internal::mint_followed(now, |minter, _| make(minter)),
        }
    }

    #[inline(always)]
    fn now() -> Time {
        internal::now()
    }

    fn legacy_origin() -> Result<u64> {
        Ok(internal::legacy_origin())
    }
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "markSibling" => |call| {
            fork::mark_sibling(call.at(0).text().unwrap_or_default());
            Ok(())
        },
        "libraryId" => |call| call.give(Value::Text(fork::library_id().to_string())),
        "afterRestore" => |_| {
            snowmint::after_restore();
            Ok(())
        },
        "releaseLeases" => |_| {
            internal::release_leases();
            Ok(())
        },
        _ => return None,
    })
}
