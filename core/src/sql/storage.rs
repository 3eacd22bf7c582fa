//! The ways in which a column can hold an ID of a fixed format, and the checks that tell them apart.
//!
//! A floor must be spelt as the column is. Most engines compare any text or bytes with any other and raise no error, so
//! the SQL looks at an ID from the column, and fails if that is stored in another way than the one it was written for.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use super::Format;
use super::ticks::only_if;
use crate::{Result, option};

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
        ["uuid", "bytes", "text", "upper", "lower", "hex", "upper-hex"][self as usize]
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
        let unreadable = self.others(dialect).filter(|other| digits(*other) != digits(self));
        only_if(&unreadable.map(|other| self.refuse(other, dialect, id)).collect::<Vec<_>>(), value)
    }

    /// `value`, or an error if `id` is neither NULL nor stored in just this way.
    pub(super) fn if_holding(self, dialect: Dialect, id: &str, value: String) -> String {
        let unknown = format!("{id} IS NOT NULL AND NOT {}", self.holds(self, dialect, id));
        let message =
            format!("this is no {} in any --storage: give the floor an ID of the column", self.format.as_str());
        let value = only_if(&[dialect.fail_if(&unknown, &message)], value);
        only_if(&self.others(dialect).map(|other| self.refuse(other, dialect, id)).collect::<Vec<_>>(), value)
    }

    fn others(self, dialect: Dialect) -> impl Iterator<Item = Self> {
        // Where its type can't be asked, a UUID looks like its text, and sorts as that does.
        let is_seen_as_text = self.format == Format::Uuid7 && !matches!(dialect, DuckDb | ClickHouse);
        let is_other =
            move |storage: &Storage| *storage != self.storage && !(is_seen_as_text && *storage == Storage::Uuid);
        self.format.storages().iter().copied().filter(is_other).map(move |storage| Self { storage, ..self })
    }

    /// A check that fails, and names the `other` storage, if `id` is in that.
    fn refuse(self, other: Self, dialect: Dialect, id: &str) -> String {
        // An ID with no letter in it is in both cases at once.
        let found = format!("{} AND NOT {}", self.holds(other, dialect, id), self.holds(self, dialect, id));
        let (stated, other) = (self.storage.as_str(), other.storage.as_str());
        dialect.fail_if(&found, &format!("this SQL is for {stated}, and these IDs need: --storage {other}"))
    }

    /// Whether `id` has the type, the length and the case of `candidate`. It is valid SQL for every type that this
    /// storage can be mistaken for.
    fn holds(self, candidate: Self, dialect: Dialect, id: &str) -> String {
        let (text, digits) = (dialect.text(id), candidate.digit_count());
        let is_binary = match dialect {
            // `pg_typeof` is not immutable, so no index could use it.
            PostgreSql => Some(format!("substr({text}, 1, 2) = chr(92) || 'x'")),
            Sqlite | DuckDb | Spark => Some(format!("lower(typeof({id})) IN ('blob', 'binary')")),
            // These two compare text and bytes alike, so the length decides.
            MySql | ClickHouse => None,
        };
        let is_uuid = match dialect {
            DuckDb => Some(format!("(typeof({id}) = 'UUID')")),
            ClickHouse => Some(format!("(toTypeName({id}) LIKE '%UUID%')")),
            _ => None,
        };
        let mut checks = Vec::new();
        match (candidate.storage, is_uuid) {
            // Where a ULID's own text was expected, any text with hyphens is taken for a UUID.
            (Storage::Uuid, Some(is_uuid)) if !self.is_base32() => return is_uuid,
            (Storage::Uuid, _) | (_, None) => {}
            (_, Some(is_uuid)) => checks.push(format!("NOT {is_uuid}")),
        }
        match (candidate.storage, dialect) {
            (Storage::Bytes, PostgreSql) if self.storage != Storage::Bytes => checks.extend(is_binary),
            (Storage::Bytes, PostgreSql) => checks.push(format!("length({}) = {digits}", dialect.hex(id))),
            (Storage::Bytes, _) => {
                checks.extend(is_binary);
                checks.push(format!("length({}) = {digits}", dialect.hex(id)));
            }
            _ => {
                checks.extend(is_binary.map(|is_binary| format!("NOT ({is_binary})")));
                checks.push(format!("length({text}) = {}", digits + if candidate.has_hyphens() { 4 } else { 0 }));
                let cased = format!("{}({text})", if candidate.is_upper() { "upper" } else { "lower" });
                // MySQL's usual collations ignore case.
                checks.push(if dialect == MySql {
                    format!("hex({text}) = hex({cased})")
                } else {
                    format!("{text} = {cased}")
                });
            }
        }
        format!("({})", checks.join(" AND "))
    }
}

/// Writes the format's name and the storage's.
impl std::fmt::Display for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} as {}", self.format.as_str(), self.storage.as_str())
    }
}
