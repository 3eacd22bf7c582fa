//! Expressions for UUID v7, ObjectId and ULID. Each begins with its time, so SQL reads it from the ID's first digits.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::ticks::Ticks;
use crate::{Micros, Time};

const HEX: &str = "0123456789abcdef";
const CROCKFORD: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// An ID with a fixed shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// As the engine's UUID type or as text; in MySQL, SQLite and Spark, also as 16 bytes.
    Uuid7,
    /// As text.
    ObjectId,
    /// As text.
    Ulid,
}

impl Format {
    /// Its name on the command line.
    pub fn as_str(self) -> &'static str {
        ["uuid7", "objectid", "ulid"][self as usize]
    }

    fn ticks(self) -> Ticks {
        let (length, bits) = if self == Self::ObjectId { (Micros(1_000_000), 32) } else { (Micros(1_000), 48) };
        Ticks { epoch: Time::UNIX_EPOCH, length, last: (1 << bits) - 1 }
    }

    /// The digits of `id`, in the case of the format's alphabet.
    fn digits(self, dialect: Dialect, id: &str) -> String {
        let text = match dialect {
            ClickHouse => format!("toString({id})"),
            MySql => format!("CAST({id} AS CHAR)"),
            Spark => format!("CAST({id} AS STRING)"),
            PostgreSql | Sqlite | DuckDb => format!("CAST({id} AS TEXT)"),
        };
        match (self, dialect) {
            (Self::Ulid, _) => format!("upper({text})"),
            (Self::ObjectId, _) => format!("lower({text})"),
            (Self::Uuid7, MySql | Sqlite | Spark) => {
                format!("lower(CASE WHEN length(hex({id})) = 32 THEN hex({id}) ELSE replace({text}, '-', '') END)")
            }
            (Self::Uuid7, _) => format!("lower(replace({text}, '-', ''))"),
        }
    }

    /// Each run of digits in an ID: those that may stand there, and how many.
    fn shape(self) -> &'static [(&'static str, usize)] {
        match self {
            Self::Uuid7 => &[("0-9a-f", 12), ("7", 1), ("0-9a-f", 3), ("89ab", 1), ("0-9a-f", 15)],
            Self::ObjectId => &[("0-9a-f", 24)],
            Self::Ulid => &[("0-7", 1), ("0-9A-HJKMNP-TV-Z", 25)],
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
        vec![matches, format!("length({digits}) = {}", runs.map(|(_, count)| count).sum::<usize>())]
    }

    pub(super) fn time(self, dialect: Dialect, id: &str) -> String {
        let digits = self.digits(dialect, id);
        let count = match self {
            Self::Uuid7 => read_hex(dialect, &digits, 12),
            Self::ObjectId => read_hex(dialect, &digits, 8),
            Self::Ulid => read_digit_by_digit(dialect, &digits, 10, CROCKFORD),
        };
        // The count is a branch of its own, since no engine promises to test one side of an AND before the other.
        let count = super::ticks::only_if(&self.checks(dialect, &digits), count);
        self.ticks().time(dialect, &count, Vec::new())
    }

    pub(super) fn floor(self, dialect: Dialect, time: &str) -> String {
        let ends = match self {
            Self::Uuid7 => {
                ["00000000-0000-7000-8000-000000000000".into(), "ffffffff-ffff-7fff-bfff-ffffffffffff".into()]
            }
            Self::ObjectId => ["0".repeat(24), "f".repeat(24)],
            Self::Ulid => ["0".repeat(26), format!("7{}", "Z".repeat(25))],
        };
        let text = self.ticks().floor(dialect, time, ends.map(|end| format!("'{end}'")), |count| {
            let digits = |alphabet: &'static str, places: std::ops::Range<u32>| {
                places.rev().map(move |place| write_digit(dialect, count, place, alphabet))
            };
            let parts: Vec<String> = match self {
                Self::Uuid7 => {
                    let rest = "'-7000-8000-000000000000'".into();
                    digits(HEX, 4..12).chain(["'-'".into()]).chain(digits(HEX, 0..4)).chain([rest]).collect()
                }
                Self::ObjectId => digits(HEX, 0..8).chain([format!("'{}'", "0".repeat(16))]).collect(),
                Self::Ulid => digits(CROCKFORD, 0..10).chain([format!("'{}'", "0".repeat(16))]).collect(),
            };
            if dialect == MySql { format!("concat({})", parts.join(", ")) } else { parts.join(" || ") }
        });
        match (self, dialect) {
            (Self::Uuid7, PostgreSql | DuckDb) => format!("CAST({text} AS UUID)"),
            // ClickHouse sorts its UUIDs by their second half, so only as integers are they in order of time.
            (Self::Uuid7, ClickHouse) => format!("toUInt128(toUUID({text}))"),
            _ => text,
        }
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
