//! Leases and segments as tables, for every SQL store.

use crate::{Advance, Failure, Result, SegmentRow, Snapshot, Store};
use snowmint_core::Time;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Text(&'a str),
    Integer(i64),
}
use Argument::{Integer, Text};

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

    /// Gives the number of rows written.
    fn execute(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<u64>;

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
        self.execute(&statement, &[]).map(drop)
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

pub struct Tables<D>(pub D);

impl<D: Database> Tables<D> {
    fn create(&mut self, table: Table) -> Result<()> {
        let columns = match table {
            Table::Leases => format!(
                "namespace {0}(64) NOT NULL, name {0}(32) NOT NULL, value {0}(255) NOT NULL, \
                 PRIMARY KEY (namespace, name)",
                D::EXACT_TYPE
            ),
            Table::Segments => "biz_tag varchar(128) NOT NULL PRIMARY KEY, max_id bigint NOT NULL, step int NOT NULL, \
                                description varchar(256), update_time timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP"
                .into(),
        };
        let name = table.name();
        match self.0.create(table, &columns) {
            Err(Fault::Failed(Failure { cause, lasting })) => {
                Err(Failure { cause: format!("the table {name} is missing and could not be made: {cause}"), lasting })
            }
            // `IF NOT EXISTS` does not cover a creator that has yet to commit.
            _ => Ok(()),
        }
    }

    /// Runs a statement, with the table's full name in place of `{table}`.
    fn on_table<T>(&mut self, table: Table, statement: &str, run: impl Fn(&mut D, &str) -> Outcome<T>) -> Outcome<T> {
        let attempt = |database: &mut D| {
            let name = database.locate(table)?;
            run(database, &statement.replace("{table}", &name))
        };
        match attempt(&mut self.0) {
            Err(Fault::NoTable) if self.0.forget(table) => attempt(&mut self.0),
            outcome => outcome,
        }
    }

    fn select(&mut self, table: Table, statement: &str, arguments: &[Argument]) -> Outcome<Vec<Row>> {
        self.on_table(table, statement, |database, statement| database.query(statement, arguments))
    }

    /// Says whether the statement wrote a row.
    fn write(&mut self, table: Table, statement: &str, arguments: &[Argument]) -> Outcome<bool> {
        let mut tries_left = 5;
        loop {
            tries_left -= 1;
            match self.on_table(table, statement, |database, statement| database.execute(statement, arguments)) {
                Ok(rows) => return Ok(rows > 0),
                Err(Fault::Duplicate) => return Ok(false),
                Err(Fault::NoTable) if tries_left > 0 => self.create(table)?,
                Err(Fault::Conflict) if tries_left > 0 => {}
                Err(fault) => return Err(fault),
            }
        }
    }

    fn advance(&mut self, tag: &str, old: i64, new: i64) -> Outcome<bool> {
        let statement =
            "UPDATE {table} SET max_id = ?, update_time = CURRENT_TIMESTAMP WHERE biz_tag = ? AND max_id = ?";
        self.write(Table::Segments, statement, &[Integer(new), Text(tag), Integer(old)])
    }
}

fn integer(row: Option<&Row>, column: usize, name: &str) -> Result<i64> {
    row.and_then(|row| row.get(column)?.as_ref()?.parse().ok())
        .ok_or_else(|| Failure::lasting(format!("{name} is not a 64-bit integer")))
}

impl<D: Database> Store for Tables<D> {
    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        let (clock, exact) = (D::CLOCK, D::EXACT_ARGUMENT);
        // The outer join gives the clock a row even when there is no record.
        let mut statement = format!(
            "SELECT {clock}, name, value FROM (SELECT 1 AS one) AS one LEFT JOIN {{table}} ON namespace = {exact}"
        );
        let mut arguments = vec![Text(namespace)];
        // Servers limit a statement's arguments, so a long list of keys is picked out of the whole namespace.
        if (1..=256).contains(&keys.len()) {
            statement += &format!(" AND name IN ({})", vec![exact; keys.len()].join(", "));
            arguments.extend(keys.iter().copied().map(Text));
        }
        let rows = match self.select(Table::Leases, &statement, &arguments) {
            Err(Fault::NoTable) => self.0.query(&format!("SELECT {clock}"), &[]),
            rows => rows,
        }?;
        let now = Time::from_unix_us(integer(rows.first(), 0, "the store's clock")?);
        let records = rows
            .into_iter()
            .filter_map(|mut row| Some((row.get_mut(1)?.take()?, row.get_mut(2)?.take()?)))
            .filter(|(key, _)| keys.is_empty() || keys.contains(&key.as_str()))
            .collect();
        Ok(Snapshot { now, incarnation: String::new(), records })
    }

    fn swap(&mut self, namespace: &str, key: &str, old: Option<&str>, new: &str) -> Result<bool> {
        let mut arguments = vec![Text(new), Text(namespace), Text(key)];
        arguments.extend(old.map(Text));
        let statement = match old {
            Some(_) => format!(
                "UPDATE {{table}} SET value = ? WHERE namespace = {0} AND name = {0} AND value = {0}",
                D::EXACT_ARGUMENT
            ),
            None => {
                format!("INSERT INTO {{table}} (value, namespace, name) VALUES (?, ?, ?) {}", D::UNLESS_PRESENT)
            }
        };
        Ok(self.write(Table::Leases, &statement, &arguments)?)
    }

    fn read_segment(&mut self, tag: &str) -> Result<Option<SegmentRow>> {
        let rows =
            match self.select(Table::Segments, "SELECT max_id, step FROM {table} WHERE biz_tag = ?", &[Text(tag)]) {
                Err(Fault::NoTable) => return Ok(None),
                rows => rows?,
            };
        let Some(row) = rows.first() else { return Ok(None) };
        Ok(Some(SegmentRow {
            max_id: integer(Some(row), 0, "the tag's max_id in leaf_alloc")?,
            step: integer(Some(row), 1, "the tag's step in leaf_alloc")?,
        }))
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        match self.advance(tag, old, new) {
            Ok(true) => Ok(Advance::Won),
            Ok(false) => Ok(Advance::Lost),
            Err(Fault::OutOfRange(_)) => Ok(Advance::TooLarge),
            Err(fault) => Err(fault.into()),
        }
    }

    fn create_segment(&mut self, tag: &str, row: SegmentRow) -> Result<bool> {
        // Leaf reads the step as a 32-bit integer, whatever the column holds.
        if i32::try_from(row.step).is_err() {
            return Err(Failure::lasting(format!(
                "the step {} does not fit leaf_alloc; the most is {}",
                row.step,
                i32::MAX
            )));
        }
        let statement = format!(
            "INSERT INTO {{table}} (biz_tag, max_id, step, update_time) VALUES (?, ?, ?, CURRENT_TIMESTAMP) {}",
            D::UNLESS_PRESENT
        );
        Ok(self.write(Table::Segments, &statement, &[Text(tag), Integer(row.max_id), Integer(row.step)])?)
    }
}
