//! Notices a column of integers or text that JavaScript or a spreadsheet has rounded.
//!
//! A real ID may end in zeros too, so one proves nothing. Each that looks rounded counts as evidence, measured in bits: a
//! real ID looks that way once in 2^bits. One that can't have been rounded clears the whole column.

use snowmint_core::{Result, error};
use std::collections::BTreeMap;

/// How many of a column's first IDs are looked at.
const WATCHED: usize = 1_024;
/// Five rounded IDs of 18 digits always have this much, and a few real ones about once in a million times.
const ENOUGH_BITS: u32 = 20;
/// A quiet generator's sequence is 0, so its IDs are multiples of this. If their times are whole seconds, as in a
/// back-fill, they all end in zeros.
const QUIET: u64 = 4_096;

/// A column's first IDs.
#[derive(Default)]
pub struct Head(Vec<u64>);

impl Head {
    /// Takes the column's next IDs.
    #[inline(always)]
    pub fn note(&mut self, ids: &[u64]) {
        if self.0.len() < WATCHED {
            self.0.extend(ids.iter().take(WATCHED - self.0.len()));
        }
    }

    /// Fails if they were all rounded in one way.
    pub fn refuse_rounded(&self) -> Result<()> {
        let Some(id) = self.rounded(as_javascript_writes).or_else(|| self.rounded(as_a_spreadsheet_cuts)) else {
            return Ok(());
        };
        Err(error!(
            UnsafeNumber,
            "the IDs, such as {id}, all end in zeros, as when JavaScript or a spreadsheet has rounded them, so their \
             fields are wrong: export them again from the source, and keep them as text at every step. If only their \
             time is needed, pass allow_rounded=True. If they are exact, use [layout.decode(id) for id in ids]"
        ))
    }

    /// One of the IDs, if the evidence is enough.
    fn rounded(&self, weigh: fn(u64) -> Evidence) -> Option<u64> {
        // A column of foreign keys repeats its IDs, and each counts once.
        let mut weights = BTreeMap::new();
        for &id in &self.0 {
            match weigh(id) {
                Evidence::For { bits } => _ = weights.insert(id, bits),
                Evidence::Against => return None,
                Evidence::Nothing => {}
            }
        }
        let first = *weights.keys().next()?;
        // Rounding scatters the low bits. One Sonyflake machine keeps them fixed, which makes zeros likelier.
        let is_scattered = weights.keys().any(|id| *id as u16 != first as u16);
        (is_scattered && weights.values().sum::<u32>() >= ENOUGH_BITS).then_some(first)
    }
}

/// What one ID says about one way of rounding.
enum Evidence {
    For { bits: u32 },
    Against,
    Nothing,
}

/// JavaScript writes the fewest digits that single out a float, and then zeros.
fn as_javascript_writes(id: u64) -> Evidence {
    let lost_bits = (u64::BITS - id.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    // Floats that are under ten apart are often written in full.
    if id.is_multiple_of(if lost_bits < 4 { 1 << lost_bits } else { QUIET }) {
        Evidence::Nothing
    } else if id.is_multiple_of(10) && (id as f64).to_string() == id.to_string() {
        Evidence::For { bits: lost_bits.max(4) }
    } else {
        Evidence::Against
    }
}

/// A spreadsheet keeps 15 digits, or about 6 if it saved the number as 1.21292E+18.
fn as_a_spreadsheet_cuts(id: u64) -> Evidence {
    let lost_digits = id.checked_ilog10().unwrap_or(0).saturating_sub(14);
    let zeros = if id.is_multiple_of(QUIET) { lost_digits + 7 } else { lost_digits };
    match lost_digits {
        0 => Evidence::Nothing,
        _ if id.is_multiple_of(10u64.pow(zeros)) => Evidence::For { bits: 3 * lost_digits },
        _ => Evidence::Against,
    }
}
