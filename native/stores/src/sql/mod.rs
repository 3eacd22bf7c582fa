//! What a SQL database must offer for `Tables` to make a store of it.

mod tables;

pub use tables::Tables;

use crate::{Failure, Incarnation};

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Text(&'a str),
    Integer(i64),
}

/// Stands in for `Database::facts` where they are not wanted.
pub const NO_FACTS: &str = "''";

/// Columns as text, with `None` for NULL.
pub type Row = Vec<Option<String>>;

/// Why a statement changed nothing, or may not have.
pub enum Fault {
    NoTable,
    /// The row or table to be made is there already.
    Duplicate,
    /// The server rolled the statement back in favour of another.
    Conflict,
    /// A number does not fit its column, in the server's words.
    OutOfRange(String),
    Failed(Failure),
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Failed(failure) => failure,
            Fault::OutOfRange(cause) => Self::lasting(cause).advise("make the column wider: max_id should be a bigint"),
            Fault::NoTable => Self::passing("the table was dropped as soon as it was made"),
            Fault::Duplicate | Fault::Conflict => Self::passing("the statement kept conflicting with others"),
        }
    }
}

/// For a server that does not answer `Database::facts`.
pub fn hides_failovers(cause: &str) -> Failure {
    Failure::lasting(format!("{cause}, so a failover that lost writes would go unnoticed"))
        .advise("if this store never loses a write that it has acknowledged, add durable=true to its URL")
}

pub type Outcome<T> = std::result::Result<T, Fault>;

/// A connection that commits each statement by itself. Statements mark their arguments with `?`.
pub trait Database {
    /// An expression for Unix microseconds, as an integer.
    const CLOCK: &str;
    /// The column type and the argument that compare byte for byte.
    const EXACT_TYPE: &str = "varchar";
    const EXACT_ARGUMENT: &str = "?";
    const TABLE_OPTIONS: &str = "";
    /// Keeps a lost race out of the server's error log, where there is a way to.
    const UNLESS_PRESENT: &str = "ON CONFLICT DO NOTHING";

    fn query(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<Vec<Row>>;

    /// Runs a statement that writes one row at most, and gives `Some` if it did. That holds the value of the expression
    /// `facts`, if the database can give it in the same statement.
    fn execute(&mut self, statement: &str, arguments: &[Argument], facts: &str) -> Outcome<Option<Row>>;

    /// An expression for the text from which `incarnation` is told, given the table's name if it exists.
    fn facts(table: Option<&str>) -> String;

    fn incarnation(&self, facts: &str) -> Option<Incarnation>;

    /// The name by which statements reach a table. It may fail with `NoTable`.
    fn locate(&mut self, table: Table) -> Outcome<String> {
        Ok(table.name().into())
    }

    /// Notes that a table is not where it was located, and says whether to look for it again.
    fn forget(&mut self, _table: Table) -> bool {
        false
    }

    /// Makes a table unless it exists.
    fn create(&mut self, table: Table, columns: &str) -> Outcome<()> {
        let statement = format!("CREATE TABLE IF NOT EXISTS {} ({columns}) {}", table.name(), Self::TABLE_OPTIONS);
        self.execute(&statement, &[], NO_FACTS).map(drop)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Leases,
    Segments,
}

impl Table {
    pub fn name(self) -> &'static str {
        match self {
            Self::Leases => "snowmint_leases",
            Self::Segments => "leaf_alloc",
        }
    }
}
