//! The one check for decimal IDs that JavaScript or a spreadsheet rounded before they were written down.
//!
//! A rounded ID still decodes, and a real one may end in zeros too, so one ID proves nothing. Each ID that looks rounded
//! therefore counts as evidence, measured in bits: a real ID looks that way once in 2^bits. The evidence adds up over a
//! run of different IDs, and any ID that can't have been rounded ends the run.

use crate::{Result, error};

/// For a run that is the whole input. Five rounded IDs of 18 digits have this much, and a few real ones once in a million.
const BITS_IF_WHOLE: u32 = 20;
/// For a run at the start, whatever follows it. A job may check millions of batches.
const BITS_AT_THE_START: u32 = 40;
/// For a run further on. A file of a billion rows has a billion chances of one.
const BITS_FURTHER_ON: u32 = 80;
/// A quiet generator's sequence is 0, so its IDs are multiples of this. If their times are whole seconds, as in a
/// back-fill, they all end in zeros.
const QUIET: u64 = 4_096;

/// The check for one input.
pub struct Rounding {
    /// How a caller whose IDs are exact goes on.
    way_out: &'static str,
    spreadsheet: Run,
    javascript: Run,
}

impl Rounding {
    /// No IDs yet. `way_out` follows "If they are exact," in the message.
    pub fn new(way_out: &'static str) -> Self {
        Self { way_out, spreadsheet: Run::default(), javascript: Run::default() }
    }

    /// Takes the input's next ID, and fails once the IDs have shown that they were rounded.
    pub fn check(&mut self, id: u64) -> Result<()> {
        self.spreadsheet.extend(id, as_a_spreadsheet_cuts(id));
        self.javascript.extend(id, as_javascript_writes(id));
        self.refuse(BITS_AT_THE_START)
    }

    /// Fails if the input, which has ended, was rounded throughout.
    pub fn finish(&self) -> Result<()> {
        self.refuse(BITS_IF_WHOLE)
    }

    /// Fails for a run that has enough bits, which for the first run is `bits`.
    fn refuse(&self, bits: u32) -> Result<()> {
        let is_enough = |run: &&Run| run.bits >= if run.is_further_on { BITS_FURTHER_ON } else { bits };
        let mut runs = [&self.spreadsheet, &self.javascript].into_iter().filter(is_enough);
        let Some([first, .., last]) = runs.find(|run| run.is_scattered()).map(|run| &run.ids[..]) else {
            return Ok(());
        };
        Err(error!(
            UnsafeNumber,
            "the IDs from {first} to {last} all end in zeros, as when JavaScript or a spreadsheet has rounded them, so \
             every result for them is wrong: export them again as text. If they are exact, {}",
            self.way_out
        ))
    }
}

/// A column's first IDs that are long enough to lose digits. Only those are checked, so that a column is decoded at full
/// speed.
#[derive(Default)]
pub struct Head(Vec<u64>);

impl Head {
    const LENGTH: usize = 128;

    /// Takes the column's next IDs.
    #[inline(always)]
    pub fn note(&mut self, ids: &[u64]) {
        if self.0.len() < Self::LENGTH {
            self.0.extend(ids.iter().filter(|id| **id >= 10u64.pow(15)).take(Self::LENGTH - self.0.len()));
        }
    }

    /// Fails if they were rounded. In a `signed` column, a negative one was rounded with its sign on.
    pub fn check(&self, signed: bool) -> Result<()> {
        let mut rounding = Rounding::new("pass `allow_rounded`, and name the `columns` that you need");
        let written = |id: u64| if signed { id.cast_signed().unsigned_abs() } else { id };
        self.0.iter().try_for_each(|id| rounding.check(written(*id)))?;
        rounding.finish()
    }
}

/// Whether it has only zeros after its 15th digit, as after a spreadsheet. One zero alone is too common to tell.
pub(crate) fn looks_rounded(number: u64) -> bool {
    number >= 10u64.pow(16) && number.is_multiple_of(10u64.pow(number.ilog10() - 14))
}

/// What one ID says about one way of rounding. `Nothing` neither adds to a run nor ends it.
enum Evidence {
    For { bits: u32 },
    Against,
    Nothing,
}

/// JavaScript writes the fewest digits that single out a float, and then zeros.
fn as_javascript_writes(id: u64) -> Evidence {
    let lost_bits = (u64::BITS - id.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    // Floats that are under ten apart are often written in full, and so end in no zero.
    let may_be_whole_float = lost_bits < 4 && id.is_multiple_of(1 << lost_bits);
    if may_be_whole_float || id.is_multiple_of(QUIET) {
        Evidence::Nothing
    } else if id.is_multiple_of(10) && is_shortest_spelling(id) {
        Evidence::For { bits: lost_bits.max(4) }
    } else {
        Evidence::Against
    }
}

/// Whether `id` is the nearest number to its float with this many zeros, and none with more has that float. Printing the
/// float would tell too, but that code is too large for a page.
fn is_shortest_spelling(id: u64) -> bool {
    let (float, mut step) = (id as f64, 10);
    while id.is_multiple_of(step * 10) && step < u64::MAX / 100 {
        step *= 10;
    }
    let below = id - id % (step * 10);
    let has_shorter = below as f64 == float || below.saturating_add(step * 10) as f64 == float;
    id.abs_diff(float as u64) <= step / 2 && !has_shorter
}

/// A spreadsheet keeps 15 digits, or about 6 if it saved the number as 1.21292E+18.
fn as_a_spreadsheet_cuts(id: u64) -> Evidence {
    let lost_digits = id.checked_ilog10().unwrap_or(0).saturating_sub(14);
    // A quiet generator's ID has some zeros anyway, so it counts only with as many as that short form leaves.
    let zeros = if id.is_multiple_of(QUIET) { lost_digits + 7 } else { lost_digits };
    match lost_digits {
        0 => Evidence::Nothing,
        // Each zero is one chance in ten, or about three bits.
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
    fn extend(&mut self, id: u64, evidence: Evidence) {
        match evidence {
            Evidence::Nothing => {}
            // A column of foreign keys repeats its IDs.
            Evidence::For { .. } if self.ids.contains(&id) => {}
            // A run that has enough bits and was not refused holds one machine's real IDs. It starts again, to bound memory.
            Evidence::For { bits } if self.bits < BITS_FURTHER_ON => {
                self.ids.push(id);
                self.bits += bits;
            }
            _ => *self = Self { is_further_on: true, ..Self::default() },
        }
    }

    /// Whether most neighbours differ in their low bits, as rounded IDs do. Real IDs with the same fields and sequence
    /// don't, and if their times are whole seconds, they may all end in zeros.
    fn is_scattered(&self) -> bool {
        // Each decimal zero that all share makes one bit 0 too, so the five bits above those are compared.
        let zeros = (1..19).take_while(|zeros| self.ids.iter().all(|id| id.is_multiple_of(10u64.pow(*zeros)))).count();
        let differs = |pair: &&[u64]| (pair[0] ^ pair[1]).trailing_zeros() < zeros as u32 + 5;
        2 * self.ids.windows(2).filter(differs).count() >= self.ids.len()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shortest_spelling_is_what_printing_the_float_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let (any, step) = (random.u64(1 << 56..1 << 63), 10u64.pow(random.u32(1..6)));
            for id in [any - any % step, (any as f64).to_string().parse().unwrap()] {
                let printed: u64 = (id as f64).to_string().parse().unwrap();
                // Two spellings may be equally near, and either then counts.
                let is_tie = printed.abs_diff(id as f64 as u64) == id.abs_diff(id as f64 as u64);
                assert!(id % 10 != 0 || if super::is_shortest_spelling(id) { is_tie } else { printed != id }, "{id}");
            }
        }
    }
}
