//! Slots for generators that never wait: those in wasm, and those with a test clock.

use super::{Policy, Rule, Run, Slot, Space, Step, scatter};
use crate::{Layout, Result, Time};
use std::sync::{Mutex, PoisonError};

/// Slots with a single owner, made when first used.
#[derive(Debug, Default)]
pub struct MemorySlots(Vec<((Space, usize), Slot)>);

impl MemorySlots {
    /// No slots yet.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Applies the rule, and stores the slot if it issues.
    pub fn claim(&mut self, rule: &Rule, now: Time, bits: u64, want: usize) -> Result<Step> {
        let key = (*rule.space(), rule.space().slot_index(bits));
        let index = self.0.binary_search_by_key(&key, |(key, _)| *key).unwrap_or_else(|index| {
            self.0.insert(index, (key, Slot::default()));
            index
        });
        let slot = &mut self.0[index].1;
        let step = rule.step(*slot, now, || scatter(now, bits), bits, want)?;
        if let Step::Issue(next, _) = step {
            *slot = next;
        }
        Ok(step)
    }
}

/// Issues by a clock that the caller reads, from slots of its own. The same readings give the same IDs.
#[derive(Debug)]
pub struct ManualIssuer {
    rule: Rule,
    slots: Mutex<MemorySlots>,
}

impl ManualIssuer {
    /// Fails for a layout that can only decode.
    pub fn new(layout: &Layout, policy: Policy) -> Result<Self> {
        Ok(Self { rule: Rule::new(layout, policy)?, slots: Mutex::default() })
    }

    /// Takes up to `want` IDs, at the time that the user's `clock` gave.
    pub fn claim(&self, now: Time, bits: u64, want: usize) -> Result<Run> {
        match self.slots.lock().unwrap_or_else(PoisonError::into_inner).claim(&self.rule, now, bits, want)? {
            Step::Issue(_, run) => Ok(run),
            Step::Wait(_) => Err(self.rule.exhausted()),
        }
    }
}
