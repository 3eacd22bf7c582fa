//! Expressions for UUID v7, ObjectId and ULID. Each begins with its time, so SQL reads it from the ID's first digits.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::storage::{Storage, Stored};
use super::ticks::{Ticks, only_if};
use crate::{Micros, Time};

const HEX: &str = "0123456789abcdef";
const CROCKFORD: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// An ID with a fixed shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A UUID of version 7.
    Uuid7,
    /// MongoDB's ObjectId.
    ObjectId,
    /// A ULID.
    Ulid,
}

impl Format {
    /// Its name on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Uuid7 => "uuid7",
            Self::ObjectId => "objectid",
            Self::Ulid => "ulid",
        }
    }

    fn ticks(self) -> Ticks {
        let (length, bits) = if self == Self::ObjectId { (Micros(1_000_000), 32) } else { (Micros(1_000), 48) };
        Ticks { epoch: Time::UNIX_EPOCH, length, last: (1 << bits) - 1 }
    }

    /// The ways in which a column can hold it.
    pub(super) fn storages(self) -> &'static [Storage] {
        use Storage::{Bytes, Hex, Lower, Text, Upper, UpperHex, Uuid};
        match self {
            Self::Uuid7 => &[Text, Upper, Hex, UpperHex, Bytes, Uuid],
            Self::ObjectId => &[Text, Upper, Bytes],
            Self::Ulid => &[Text, Lower, Hex, UpperHex, Bytes, Uuid],
        }
    }
}

impl Stored {
    /// The digits of `id`, in the case of their alphabet.
    fn digits(self, dialect: Dialect, id: &str) -> String {
        let text = dialect.text(id);
        match self.format {
            _ if self.storage == Storage::Bytes => format!("lower({})", dialect.hex(id)),
            _ if self.is_base32() => format!("upper({text})"),
            Format::ObjectId => format!("lower({text})"),
            Format::Uuid7 | Format::Ulid => format!("lower(replace({text}, '-', ''))"),
        }
    }

    /// Each run of digits in an ID: those that may stand there, and how many.
    fn shape(self) -> &'static [(&'static str, usize)] {
        match self.format {
            Format::Uuid7 => &[("0-9a-f", 12), ("7", 1), ("0-9a-f", 3), ("89ab", 1), ("0-9a-f", 15)],
            Format::ObjectId => &[("0-9a-f", 24)],
            Format::Ulid if self.is_base32() => &[("0-7", 1), ("0-9A-HJKMNP-TV-Z", 25)],
            Format::Ulid => &[("0-9a-f", 32)],
        }
    }

    fn checks(self, dialect: Dialect, digits: &str) -> Vec<String> {
        let runs = self.shape().iter();
        let pattern: String = runs.clone().map(|(class, count)| format!("[{class}]{{{count}}}")).collect();
        let matches = match dialect {
            Sqlite => {
                let glob: String = runs.map(|(class, count)| format!("[{class}]").repeat(*count)).collect();
                return vec![format!("{digits} GLOB '{glob}'")];
            }
            PostgreSql => return vec![format!("{digits} ~ '^{pattern}$'")],
            DuckDb => return vec![format!("regexp_full_match({digits}, '{pattern}')")],
            ClickHouse => return vec![format!("match({digits}, '^{pattern}$')")],
            MySql | Spark => format!("{digits} RLIKE '^{pattern}'"),
        };
        // In these two, `$` would also match before a last line break.
        vec![matches, format!("length({digits}) = {}", self.digit_count())]
    }

    /// The alphabet of its digits, and how many of them hold the time.
    fn time_digits(self) -> (&'static str, usize) {
        match self.format {
            _ if self.is_base32() => (CROCKFORD, 10),
            Format::ObjectId => (HEX, 8),
            Format::Uuid7 | Format::Ulid => (HEX, 12),
        }
    }

    pub(super) fn time(self, dialect: Dialect, id: &str) -> String {
        let digits = self.digits(dialect, id);
        let count = match self.time_digits() {
            (HEX, places) => read_hex(dialect, &digits, places),
            (alphabet, places) => read_digit_by_digit(dialect, &digits, places, alphabet),
        };
        // The count is a branch of its own, since no engine promises to test one side of an AND before the other.
        let count = only_if(&self.checks(dialect, &digits), count);
        self.if_readable(dialect, id, self.format.ticks().time(dialect, &count, Vec::new()))
    }

    pub(super) fn floor(self, dialect: Dialect, time: &str) -> String {
        let text = self.floor_text(dialect, time);
        match (self.storage, dialect) {
            (Storage::Uuid, PostgreSql | DuckDb) => format!("CAST({text} AS UUID)"),
            // ClickHouse sorts its UUIDs by their second half, so only as integers are they in order of time.
            (Storage::Uuid, ClickHouse) => format!("toUInt128(toUUID({text}))"),
            (Storage::Bytes, PostgreSql) => format!("decode({text}, 'hex')"),
            (Storage::Bytes, _) => format!("unhex({text})"),
            _ if self.is_upper() => format!("upper({text})"),
            _ => format!("lower({text})"),
        }
    }

    /// The floor's digits, with hyphens if the column has them.
    fn floor_text(self, dialect: Dialect, time: &str) -> String {
        let ends = match self.format {
            _ if self.is_base32() => ["00000000000000000000000000", "7ZZZZZZZZZZZZZZZZZZZZZZZZZ"],
            Format::Uuid7 => ["00000000-0000-7000-8000-000000000000", "ffffffff-ffff-7fff-bfff-ffffffffffff"],
            Format::Ulid => ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"],
            Format::ObjectId => ["000000000000000000000000", "ffffffffffffffffffffffff"],
        };
        let ends = ends.map(|end| if self.has_hyphens() { end.into() } else { end.replace('-', "") });
        let (alphabet, places) = self.time_digits();
        self.format.ticks().floor(dialect, time, ends.each_ref().map(|end| format!("'{end}'")), |count| {
            let digit = |place| write_digit(dialect, count, place, alphabet);
            let mut parts: Vec<String> = (0..places as u32).rev().map(digit).collect();
            if self.has_hyphens() {
                parts.insert(8, "'-'".into());
            }
            // Each part so far is one character, and the rest is as in the lowest ID of all.
            parts.push(format!("'{}'", &ends[0][parts.len()..]));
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
