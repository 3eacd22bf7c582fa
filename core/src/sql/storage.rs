//! The ways in which a column can hold an ID of a fixed format, and the checks that tell them apart.
//!
//! A floor must be spelt as the column is. Most engines compare any text or bytes with any other and raise no error, so
//! the SQL looks at an ID from the column, and fails if that is stored in another way than the one it was written for.

use super::Dialect::{self, ClickHouse, DuckDb, MySql, PostgreSql, Spark, Sqlite};
use crate::formats::shape::{Shape, Spelling, Storage};
use crate::kinds::{Row, names};
use crate::{Result, Time, error, option};

/// The way to read ULIDs that are spelt as UUIDs in MySQL. MariaDB's UUID type doesn't sort them by time, and a function
/// can't tell that type from text.
const WITHOUT_HYPHENS: &str = r#"--storage hex, and replace(id, "-", "") for id"#;

/// A format, and how a column holds it.
#[derive(Clone)]
pub struct Stored {
    name: &'static str,
    pub(super) shape: &'static Shape,
    pub(super) spelling: &'static Spelling,
    pub(super) storage: Storage,
    /// What stands before the digits of every ID: a prefix and its underscore, or nothing.
    pub(super) head: String,
}

/// What a column is taken to hold unless the user says otherwise.
fn usual(shape: &Shape, dialect: Dialect) -> Storage {
    if shape.is_uuid() && dialect.has_uuid_type() { Storage::Uuid } else { Storage::Text }
}

fn storages(shape: &'static Shape) -> impl Iterator<Item = (&'static Spelling, Storage)> {
    shape.spellings.iter().flat_map(|spelling| spelling.storages.iter().map(move |storage| (spelling, *storage)))
}

impl Stored {
    pub(super) fn new(row: &Row, storage: Option<&str>, prefix: Option<&str>, dialect: Dialect) -> Result<Self> {
        let Row { name, title, .. } = *row;
        let shape = row.sql.ok_or_else(|| {
            let others = names(|row| row.sql.is_some());
            error!(InvalidOption, "there is no SQL for {name}, only for Snowflake layouts and for: {others}")
        })?;
        // The format checks the prefix as it writes its lowest ID.
        let lowest = (row.bounds)(Time::UNIX_EPOCH..Time::UNIX_EPOCH, prefix)?.start;
        let head = lowest.strip_suffix(shape.spellings[0].ends[0]).unwrap_or_default().into();
        let choices: Vec<_> = storages(shape).map(|choice| (choice.1.as_str(), choice)).collect();
        let (spelling, storage) =
            option::choose("storage", storage.unwrap_or(usual(shape, dialect).as_str()), &choices)?;
        let stored = Self { name, shape, spelling, storage, head };
        if stored.poses_as_uuid() && dialect == MySql {
            return Err(error!(
                InvalidOption,
                "MariaDB's UUID type sorts {title}s out of order. Use: {WITHOUT_HYPHENS}"
            ));
        }
        Ok(stored)
    }

    /// The format's name, and the prefix if there is one.
    fn subject(&self) -> String {
        if self.head.is_empty() { self.name.into() } else { format!("{} starting with {}", self.name, self.head) }
    }

    /// All that the functions' results depend on. Installed functions are compared with this, so it must never change.
    pub(super) fn meaning(&self, dialect: Dialect) -> String {
        if self.storage == usual(self.shape, dialect) { self.subject() } else { self.to_string() }
    }

    /// Whether the floor's type is UUID, which the engine compares rightly or not at all. ClickHouse's is an integer.
    pub(super) fn is_typed(&self, dialect: Dialect) -> bool {
        self.storage == Storage::Uuid && matches!(dialect, PostgreSql | DuckDb)
    }

    /// Whether it is stored as a UUID, though it is none.
    fn poses_as_uuid(&self) -> bool {
        self.storage == Storage::Uuid && !self.shape.is_uuid()
    }

    pub(super) fn has_hyphens(&self) -> bool {
        self.spelling.ends[0].contains('-') && matches!(self.storage, Storage::Uuid | Storage::Text | Storage::Upper)
    }

    pub(super) fn has_upper_alphabet(&self) -> bool {
        self.spelling.alphabet.contains('A')
    }

    pub(super) fn is_upper(&self) -> bool {
        matches!(self.storage, Storage::Upper | Storage::UpperHex)
            || (self.storage == Storage::Text && self.has_upper_alphabet())
    }

    /// How many characters an ID has, but for hyphens.
    pub(super) fn length(&self) -> usize {
        self.head.len() + self.spelling.runs.iter().map(|(_, count)| count).sum::<usize>()
    }

    /// `value`, or an error if `id` is stored in a way whose digits this one can't read. Case and hyphens don't matter.
    pub(super) fn if_readable(&self, dialect: Dialect, id: &str, value: String) -> String {
        let digits = |stored: &Self| (stored.storage == Storage::Bytes, stored.spelling.alphabet);
        let refusals: Vec<_> = (self.others(dialect).filter(|other| digits(other) != digits(self)))
            .map(|other| dialect.fail_when(&other.resembles(dialect, id), &self.advice(&other, dialect)))
            .collect();
        if refusals.is_empty() { value } else { format!("CASE {} ELSE {value} END", refusals.join(" ")) }
    }

    /// `value`, or an error if `id` is neither NULL nor stored in just this way.
    pub(super) fn if_holding(&self, dialect: Dialect, id: &str, value: String) -> String {
        let is_right = format!("({id} IS NULL OR {})", self.holds(dialect, id));
        let mut faults: Vec<_> =
            self.others(dialect).map(|other| (other.resembles(dialect, id), self.advice(&other, dialect))).collect();
        let mut is_unknown = format!("NOT {is_right}");
        // ClickHouse may work out any branch first, so there each must rule out the others.
        if dialect == ClickHouse {
            for (condition, _) in &mut faults {
                is_unknown += &format!(" AND NOT ({condition})");
                *condition += &format!(" AND NOT {is_right}");
            }
        }
        let name = self.subject();
        faults.push((is_unknown, format!("this is no {name} in any --storage: give the floor an ID of the column")));
        let refusals: Vec<_> =
            faults.iter().map(|(condition, message)| dialect.fail_when(condition, message)).collect();
        format!("CASE WHEN {is_right} THEN {value} {} END", refusals.join(" "))
    }

    /// The storages that the engine would let pass for this one.
    fn others(&self, dialect: Dialect) -> impl Iterator<Item = Self> {
        let can_pass = move |(_, storage): &(_, Storage)| match (self.storage, *storage) {
            (Storage::Bytes, _) if dialect == PostgreSql => false,
            // Where its type can't be asked, a UUID looks like its text, and sorts as that does.
            (_, Storage::Uuid) if self.shape.is_uuid() && !matches!(dialect, DuckDb | ClickHouse) => false,
            (stated, other) => stated != other,
        };
        storages(self.shape).filter(can_pass).map(|(spelling, storage)| Self { spelling, storage, ..self.clone() })
    }

    /// The message for IDs that turn out to be in the `other` storage.
    fn advice(&self, other: &Self, dialect: Dialect) -> String {
        let way = match other.poses_as_uuid() {
            true if dialect == MySql => WITHOUT_HYPHENS.into(),
            true if dialect.has_uuid_type() => "--storage uuid, and CAST(id AS UUID) for id if it is text".into(),
            _ => format!("--storage {}", other.storage.as_str()),
        };
        format!("this SQL is for {}, and these IDs need: {way}", self.storage.as_str())
    }

    /// Whether `id`, which was given to the SQL of another storage, should be read in this one.
    fn resembles(&self, dialect: Dialect, id: &str) -> String {
        match (self.storage, is_binary(dialect, id)) {
            // PostgreSQL's `encode` would not take the other storage's type.
            (Storage::Bytes, Some(is_binary)) if dialect == PostgreSql => is_binary,
            _ if self.poses_as_uuid() => self.is_spelt(dialect, id),
            _ => self.holds(dialect, id),
        }
    }

    /// Whether `id` has the type, the length and the case of this storage.
    fn holds(&self, dialect: Dialect, id: &str) -> String {
        let contents =
            if self.storage == Storage::Bytes { self.is_packed(dialect, id) } else { self.is_spelt(dialect, id) };
        match is_uuid(dialect, id) {
            Some(is_uuid) if self.storage == Storage::Uuid => is_uuid,
            Some(is_uuid) => format!("(NOT {is_uuid} AND {contents})"),
            None => format!("({contents})"),
        }
    }

    /// Whether `id` is as many bytes as an ID has.
    fn is_packed(&self, dialect: Dialect, id: &str) -> String {
        let has_length = format!("length({}) = {}", dialect.hex(id), self.length());
        match is_binary(dialect, id) {
            // PostgreSQL's `encode` takes only bytes.
            Some(is_binary) if dialect != PostgreSql => format!("{is_binary} AND {has_length}"),
            _ => has_length,
        }
    }

    /// Whether `id` is not bytes, and its text has the length, the case and the prefix of this storage.
    pub(super) fn is_spelt(&self, dialect: Dialect, id: &str) -> String {
        let (text, length) = (dialect.text(id), self.length() + if self.has_hyphens() { 4 } else { 0 });
        let cased = format!("{}({text})", if self.is_upper() { "upper" } else { "lower" });
        // MySQL's usual collations ignore case.
        let has_case =
            if dialect == MySql { format!("hex({text}) = hex({cased})") } else { format!("{text} = {cased}") };
        let is_text = is_binary(dialect, id).map(|is_binary| format!("NOT ({is_binary}) AND ")).unwrap_or_default();
        let has_head = match self.head.len() {
            0 => String::new(),
            length => format!(" AND substr({text}, 1, {length}) = '{}'", self.head),
        };
        format!("{is_text}length({text}) = {length} AND {has_case}{has_head}")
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
        write!(f, "{} as {}", self.subject(), self.storage.as_str())
    }
}
