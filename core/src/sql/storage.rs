//! The ways in which a column can hold an ID of a fixed format, and the checks that tell them apart.
//!
//! A floor must be spelt as the column is. Most engines compare any text or bytes with any other and raise no error, so
//! the SQL looks at an ID from the column, and fails if that is stored in another way than the one it was written for.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::Format;
use crate::{Result, error, option};

/// The way to read ULIDs that are spelt as UUIDs in MySQL. MariaDB's UUID type doesn't sort them by time, and a function
/// can't tell that type from text.
const WITHOUT_HYPHENS: &str = r#"--storage hex, and replace(id, "-", "") for id"#;

/// How a column holds an ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// The engine's UUID type, or a UUID's text where it has none.
    Uuid,
    Bytes,
    /// Text as snowmint writes it.
    Text,
    /// That text in upper case.
    Upper,
    /// That text in lower case.
    Lower,
    /// Hexadecimal digits with no hyphens.
    Hex,
    UpperHex,
}

impl Storage {
    /// What a column is taken to hold unless the user says otherwise.
    pub fn usual(format: Format, dialect: Dialect) -> Self {
        if format == Format::Uuid7 && dialect.has_uuid_type() { Self::Uuid } else { Self::Text }
    }

    /// Its name on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Uuid => "uuid",
            Self::Bytes => "bytes",
            Self::Text => "text",
            Self::Upper => "upper",
            Self::Lower => "lower",
            Self::Hex => "hex",
            Self::UpperHex => "upper-hex",
        }
    }
}

/// A format, and how a column holds it.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub(super) format: Format,
    pub(super) storage: Storage,
}

impl Stored {
    /// `format` in the storage of this name. Without a name it is text, or for `uuid7` the engine's type if it has one.
    pub fn new(format: Format, storage: Option<&str>, dialect: Dialect) -> Result<Self> {
        let choices: Vec<_> = format.storages().iter().map(|storage| (storage.as_str(), *storage)).collect();
        let storage = match storage {
            Some(name) => option::choose("storage", name, &choices)?,
            None => Storage::usual(format, dialect),
        };
        if (format, storage, dialect) == (Format::Ulid, Storage::Uuid, MySql) {
            return Err(error!(InvalidOption, "MariaDB's UUID type sorts ULIDs out of order. Use: {WITHOUT_HYPHENS}"));
        }
        Ok(Self { format, storage })
    }

    /// Whether the floor's type is UUID, which the engine compares rightly or not at all. ClickHouse's is an integer.
    pub(super) fn is_typed(self, dialect: Dialect) -> bool {
        self.storage == Storage::Uuid && matches!(dialect, PostgreSql | DuckDb)
    }

    /// Whether it is written in a ULID's own alphabet. All else is read and written as hexadecimal digits.
    pub(super) fn is_base32(self) -> bool {
        self.format == Format::Ulid && matches!(self.storage, Storage::Text | Storage::Lower)
    }

    pub(super) fn has_hyphens(self) -> bool {
        self.storage == Storage::Uuid
            || (self.format == Format::Uuid7 && matches!(self.storage, Storage::Text | Storage::Upper))
    }

    pub(super) fn is_upper(self) -> bool {
        matches!((self.format, self.storage), (Format::Ulid, Storage::Text) | (_, Storage::Upper | Storage::UpperHex))
    }

    /// How many digits an ID has.
    pub(super) fn digit_count(self) -> usize {
        match self.format {
            _ if self.is_base32() => 26,
            Format::ObjectId => 24,
            Format::Uuid7 | Format::Ulid => 32,
        }
    }

    /// `value`, or an error if `id` is stored in a way whose digits this one can't read. Case and hyphens don't matter.
    pub(super) fn if_readable(self, dialect: Dialect, id: &str, value: String) -> String {
        let digits = |stored: Self| (stored.storage == Storage::Bytes, stored.is_base32());
        let refusals: Vec<_> = (self.others(dialect).filter(|other| digits(*other) != digits(self)))
            .map(|other| dialect.fail_when(&other.resembles(dialect, id), &self.advice(other, dialect)))
            .collect();
        if refusals.is_empty() { value } else { format!("CASE {} ELSE {value} END", refusals.join(" ")) }
    }

    /// `value`, or an error if `id` is neither NULL nor stored in just this way.
    pub(super) fn if_holding(self, dialect: Dialect, id: &str, value: String) -> String {
        let is_right = format!("({id} IS NULL OR {})", self.holds(dialect, id));
        let mut faults: Vec<_> =
            self.others(dialect).map(|other| (other.resembles(dialect, id), self.advice(other, dialect))).collect();
        let mut is_unknown = format!("NOT {is_right}");
        // ClickHouse may work out any branch first, so there each must rule out the others.
        if dialect == ClickHouse {
            for (condition, _) in &mut faults {
                is_unknown += &format!(" AND NOT ({condition})");
                *condition += &format!(" AND NOT {is_right}");
            }
        }
        let name = self.format.as_str();
        faults.push((is_unknown, format!("this is no {name} in any --storage: give the floor an ID of the column")));
        let refusals: Vec<_> =
            faults.iter().map(|(condition, message)| dialect.fail_when(condition, message)).collect();
        format!("CASE WHEN {is_right} THEN {value} {} END", refusals.join(" "))
    }

    /// The storages that the engine would let pass for this one.
    fn others(self, dialect: Dialect) -> impl Iterator<Item = Self> {
        let can_pass = move |storage: &Storage| match (self.storage, *storage) {
            (Storage::Bytes, _) if dialect == PostgreSql => false,
            // Where its type can't be asked, a UUID looks like its text, and sorts as that does.
            (_, Storage::Uuid) if self.format == Format::Uuid7 && !matches!(dialect, DuckDb | ClickHouse) => false,
            (stated, other) => stated != other,
        };
        self.format.storages().iter().copied().filter(can_pass).map(move |storage| Self { storage, ..self })
    }

    /// The message for IDs that turn out to be in the `other` storage.
    fn advice(self, other: Self, dialect: Dialect) -> String {
        let way = match (other.format, other.storage) {
            (Format::Ulid, Storage::Uuid) if dialect == MySql => WITHOUT_HYPHENS.into(),
            (Format::Ulid, Storage::Uuid) if dialect.has_uuid_type() => {
                "--storage uuid, and CAST(id AS UUID) for id if it is text".into()
            }
            (_, storage) => format!("--storage {}", storage.as_str()),
        };
        format!("this SQL is for {}, and these IDs need: {way}", self.storage.as_str())
    }

    /// Whether `id`, which was given to the SQL of another storage, should be read in this one.
    fn resembles(self, dialect: Dialect, id: &str) -> String {
        match (self.storage, is_binary(dialect, id)) {
            // PostgreSQL's `encode` would not take the other storage's type.
            (Storage::Bytes, Some(is_binary)) if dialect == PostgreSql => is_binary,
            (Storage::Uuid, _) if self.format == Format::Ulid => self.is_spelt(dialect, id),
            _ => self.holds(dialect, id),
        }
    }

    /// Whether `id` has the type, the length and the case of this storage.
    fn holds(self, dialect: Dialect, id: &str) -> String {
        let contents =
            if self.storage == Storage::Bytes { self.is_packed(dialect, id) } else { self.is_spelt(dialect, id) };
        match is_uuid(dialect, id) {
            Some(is_uuid) if self.storage == Storage::Uuid => is_uuid,
            Some(is_uuid) => format!("(NOT {is_uuid} AND {contents})"),
            None => format!("({contents})"),
        }
    }

    /// Whether `id` is as many bytes as an ID has.
    fn is_packed(self, dialect: Dialect, id: &str) -> String {
        let has_length = format!("length({}) = {}", dialect.hex(id), self.digit_count());
        match is_binary(dialect, id) {
            // PostgreSQL's `encode` takes only bytes.
            Some(is_binary) if dialect != PostgreSql => format!("{is_binary} AND {has_length}"),
            _ => has_length,
        }
    }

    /// Whether `id` is not bytes, and its text has the length and the case of this storage.
    fn is_spelt(self, dialect: Dialect, id: &str) -> String {
        let (text, length) = (dialect.text(id), self.digit_count() + if self.has_hyphens() { 4 } else { 0 });
        let cased = format!("{}({text})", if self.is_upper() { "upper" } else { "lower" });
        // MySQL's usual collations ignore case.
        let has_case =
            if dialect == MySql { format!("hex({text}) = hex({cased})") } else { format!("{text} = {cased}") };
        let is_text = is_binary(dialect, id).map(|is_binary| format!("NOT ({is_binary}) AND ")).unwrap_or_default();
        format!("{is_text}length({text}) = {length} AND {has_case}")
    }
}

/// Whether `id` has a type of bytes. MySQL and ClickHouse compare text and bytes alike, so there the length decides.
fn is_binary(dialect: Dialect, id: &str) -> Option<String> {
    match dialect {
        // `pg_typeof` is not immutable, so no index could use it.
        PostgreSql => Some(format!("substr({}, 1, 2) = chr(92) || 'x'", dialect.text(id))),
        Sqlite | DuckDb | Spark => Some(format!("lower(typeof({id})) IN ('blob', 'binary')")),
        MySql | ClickHouse => None,
    }
}

/// Whether `id` has the engine's type of UUID, where that can be asked.
fn is_uuid(dialect: Dialect, id: &str) -> Option<String> {
    match dialect {
        DuckDb => Some(format!("(typeof({id}) = 'UUID')")),
        ClickHouse => Some(format!("(toTypeName({id}) LIKE '%UUID%')")),
        _ => None,
    }
}

/// Writes the format's name and the storage's.
impl std::fmt::Display for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} as {}", self.format.as_str(), self.storage.as_str())
    }
}
