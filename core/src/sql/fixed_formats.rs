//! Expressions for IDs of a fixed shape. Each begins with its time, so SQL reads that from its first digits.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::storage::Stored;
use super::ticks::{Ticks, only_if};
use crate::Time;
use crate::formats::shape::{HEX, Storage};

impl Stored {
    fn ticks(&self) -> Ticks {
        Ticks { epoch: Time::UNIX_EPOCH, length: self.shape.tick, last: (1 << self.shape.time_bits) - 1 }
    }

    /// The alphabet of its digits, and how many of them hold the time.
    fn time_digits(&self) -> (&'static str, usize) {
        let alphabet = self.spelling.alphabet;
        (alphabet, self.shape.time_bits.div_ceil(alphabet.len().ilog2()) as usize)
    }

    /// The prefix and the digits of `id`, in the case of their alphabet.
    fn digits(&self, dialect: Dialect, id: &str) -> String {
        let text = dialect.text(id);
        match self.storage {
            Storage::Bytes => format!("lower({})", dialect.hex(id)),
            _ if self.has_upper_alphabet() => format!("upper({text})"),
            _ if self.spelling.ends[0].contains('-') => format!("lower(replace({text}, '-', ''))"),
            _ => format!("lower({text})"),
        }
    }

    fn checks(&self, dialect: Dialect, digits: &str) -> Vec<String> {
        let (head, runs) = (&self.head, self.spelling.runs.iter());
        let pattern = runs.clone().fold(head.clone(), |start, (class, count)| format!("{start}[{class}]{{{count}}}"));
        let matches = match dialect {
            Sqlite => {
                let glob: String = runs.map(|(class, count)| format!("[{class}]").repeat(*count)).collect();
                return vec![format!("{digits} GLOB '{head}{glob}'")];
            }
            PostgreSql => return vec![format!("{digits} ~ '^{pattern}$'")],
            DuckDb => return vec![format!("regexp_full_match({digits}, '{pattern}')")],
            ClickHouse => return vec![format!("match({digits}, '^{pattern}$')")],
            MySql | Spark => format!("{digits} RLIKE '^{pattern}'"),
        };
        // In MySQL and Spark, `$` would also match before a last line break.
        vec![matches, format!("length({digits}) = {}", self.length())]
    }

    pub(super) fn time(&self, dialect: Dialect, id: &str) -> String {
        let mut digits = self.digits(dialect, id);
        let mut checks = self.checks(dialect, &digits);
        // The pattern takes either case. That is too lenient for a format that can be stored in only one way.
        if matches!(self.shape.spellings, [only] if only.storages.len() == 1) {
            checks.push(self.is_spelt(dialect, id));
        }
        if !self.head.is_empty() {
            digits = format!("substr({digits}, {})", self.head.len() + 1);
        }
        let count = match self.time_digits() {
            (HEX, places) => read_hex(dialect, &digits, places),
            (alphabet, places) => read_digit_by_digit(dialect, &digits, places, alphabet),
        };
        // The count is a branch of its own, since no engine promises to test one side of an AND before the other.
        let count = only_if(&checks, count);
        self.if_readable(dialect, id, self.ticks().time(dialect, &count, Vec::new()))
    }

    /// The lowest ID whose time is `time` or later. Where its type is no guard, it checks how `id` is stored.
    pub(super) fn floor(&self, dialect: Dialect, time: &str, id: &str) -> String {
        let text = self.floor_text(dialect, time);
        let floor = match (self.storage, dialect) {
            (Storage::Uuid, PostgreSql | DuckDb) => format!("CAST({text} AS UUID)"),
            // ClickHouse sorts its UUIDs by their second half, so only as integers are they in order of time.
            (Storage::Uuid, ClickHouse) => format!("toUInt128(toUUID({text}))"),
            (Storage::Bytes, PostgreSql) => format!("decode({text}, 'hex')"),
            (Storage::Bytes, _) => format!("unhex({text})"),
            _ if self.is_upper() => format!("upper({text})"),
            _ => format!("lower({text})"),
        };
        if self.is_typed(dialect) { floor } else { self.if_holding(dialect, id, floor) }
    }

    /// The floor's text, with hyphens if the column has them.
    fn floor_text(&self, dialect: Dialect, time: &str) -> String {
        let ends = self.spelling.ends.map(|end| if self.has_hyphens() { end.into() } else { end.replace('-', "") });
        let head = &self.head;
        let (alphabet, places) = self.time_digits();
        self.ticks().floor(dialect, time, ends.each_ref().map(|end| format!("'{head}{end}'")), |count| {
            let digit = |place| write_digit(dialect, count, place, alphabet);
            let mut parts: Vec<String> = (0..places as u32).rev().map(digit).collect();
            if self.has_hyphens() {
                parts.insert(8, "'-'".into());
            }
            // Each part so far is one character, and the rest is as in the lowest ID of all.
            parts.push(format!("'{}'", &ends[0][parts.len()..]));
            if !head.is_empty() {
                parts.insert(0, format!("'{head}'"));
            }
            if dialect == MySql { format!("concat({})", parts.join(", ")) } else { parts.join(" || ") }
        })
    }
}

/// The number in the first `count` of some hexadecimal `digits`.
fn read_hex(dialect: Dialect, digits: &str, count: usize) -> String {
    let first = format!("substr({digits}, 1, {count})");
    match dialect {
        PostgreSql => format!("CAST(CAST('x' || {first} AS BIT({})) AS BIGINT)", 4 * count),
        DuckDb => format!("TRY_CAST('0x' || {first} AS BIGINT)"),
        MySql | Spark => dialect.bigint(&format!("conv({first}, 16, 10)")),
        ClickHouse => format!("reinterpretAsInt64(reverse(unhex({first})))"),
        Sqlite => read_digit_by_digit(dialect, digits, count, HEX),
    }
}

fn read_digit_by_digit(dialect: Dialect, digits: &str, count: usize, alphabet: &str) -> String {
    let find = match dialect {
        PostgreSql => "strpos",
        ClickHouse => "position",
        _ => "instr",
    };
    // Without its zero, the alphabet has each digit at the position of its value, and a digit not found there is 0.
    let (nonzero, bits) = (&alphabet[1..], alphabet.len().ilog2() as usize);
    let terms = (1..=count).map(|place| {
        let value = dialect.bigint(&format!("{find}('{nonzero}', substr({digits}, {place}, 1))"));
        format!("{value} * {}", 1u64 << (bits * (count - place)))
    });
    terms.collect::<Vec<_>>().join(" + ")
}

/// One digit of `number`, where `place` 0 is the last.
fn write_digit(dialect: Dialect, number: &str, place: u32, alphabet: &str) -> String {
    let value = dialect.bits(number, place * alphabet.len().ilog2(), Some(alphabet.len() as u64 - 1));
    let value = if matches!(dialect, PostgreSql | Spark) { format!("CAST({value} AS INTEGER)") } else { value };
    format!("substr('{alphabet}', {value} + 1, 1)")
}
