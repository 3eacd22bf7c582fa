//! The one check for decimal IDs that JavaScript or a spreadsheet rounded before they were written down.
//!
//! A rounded ID still decodes, and a real one may end in zeros too, so one ID proves nothing. Each ID that looks rounded
//! therefore counts as evidence, measured in bits: a real ID looks that way once in 2^bits. The evidence adds up over a
//! run of different IDs, and any ID that can't have been rounded ends the run.

use crate::failure::{Blame, Failure, Outcome};
use snowmint_core::Code;

/// Real IDs start with such a run about once in a million inputs. Five rounded ones of 18 digits have this much.
const BITS_AT_THE_START: u32 = 20;
/// A run further on needs more, since a file of a billion rows has a billion chances of one.
const BITS_FURTHER_ON: u32 = 80;
/// A quiet generator's sequence is 0, so its IDs are multiples of this. If their times are whole seconds, as in a
/// back-fill, they all end in zeros.
const QUIET: u64 = 4_096;

#[derive(clap::Args, Default)]
pub struct RoundingFlag {
    /// Take decimal IDs as they are, even if they look rounded by JavaScript or a spreadsheet
    #[arg(long)]
    allow_rounded: bool,
}

impl RoundingFlag {
    /// The check for one input. Only decimal IDs show that they were rounded.
    pub fn check_for(&self, is_decimal: bool) -> Outcome<Rounding> {
        if self.allow_rounded && !is_decimal {
            return Err(Failure::usage("--allow-rounded is only for integer IDs in decimal: drop it"));
        }
        Ok(Rounding::new(is_decimal && !self.allow_rounded, "pass --allow-rounded"))
    }
}

pub struct Rounding {
    is_on: bool,
    way_out: &'static str,
    javascript: Run,
    spreadsheet: Run,
}

impl Rounding {
    pub fn new(is_on: bool, way_out: &'static str) -> Self {
        Self { is_on, way_out, javascript: Run::default(), spreadsheet: Run::default() }
    }

    /// Takes the input's next ID, and fails once the IDs have shown that they were rounded.
    pub fn check(&mut self, id: &str) -> Outcome {
        // A negative ID was rounded with its sign on.
        let Some(id) = self.is_on.then(|| id.trim_start_matches('-').parse().ok()).flatten() else { return Ok(()) };
        let by_javascript = self.javascript.extend(id, as_javascript_writes(id));
        let by_spreadsheet = self.spreadsheet.extend(id, as_a_spreadsheet_cuts(id));
        let Some(first) = by_spreadsheet.or(by_javascript) else { return Ok(()) };
        let message = format!(
            "the IDs from {first} to {id} all end in zeros, as when JavaScript or a spreadsheet has rounded them, so \
             every result for them is wrong: export them again from the source, and keep them as text at every step. \
             If they are exact, {}",
            self.way_out
        );
        Err(Failure::new(Blame::DataOrHost, Code::UnsafeNumber.as_str(), message))
    }
}

/// What one ID says about one way of rounding. `Nothing` never depends on an ID's last decimal digits, or real IDs
/// would build a run by having those that end it left out.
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

/// The latest IDs that all look rounded in one way.
#[derive(Default)]
struct Run {
    ids: Vec<u64>,
    bits: u32,
    is_further_on: bool,
}

impl Run {
    /// Gives the run's first ID, if this one makes the evidence enough.
    fn extend(&mut self, id: u64, evidence: Evidence) -> Option<u64> {
        match evidence {
            Evidence::Nothing => {}
            Evidence::Against => self.end(),
            // A column of foreign keys repeats its IDs.
            Evidence::For { .. } if self.ids.contains(&id) => {}
            Evidence::For { bits } => {
                self.ids.push(id);
                self.bits += bits;
            }
        }
        if self.bits < if self.is_further_on { BITS_FURTHER_ON } else { BITS_AT_THE_START } {
            return None;
        }
        // Rounding scatters the low bits. One Sonyflake machine keeps them fixed, which makes zeros likelier.
        let is_scattered = self.ids.iter().any(|other| *other as u16 != id as u16);
        let first = self.ids[0];
        self.end();
        is_scattered.then_some(first)
    }

    fn end(&mut self) {
        *self = Self { is_further_on: true, ..Self::default() };
    }
}
