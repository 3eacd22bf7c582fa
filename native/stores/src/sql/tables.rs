//! Leases and segments as tables, for every SQL store.

use super::Argument::{self, Integer, Text};
use super::{Database, Fault, NO_FACTS, Outcome, Row, Table, hides_failovers};
use crate::{Address, Advance, Failure, Incarnation, Result, SegmentRow, Snapshot, Store};
use snowmint_core::{Time, formats::uuid::NameHasher};

/// Leaf's table has no room for a tag's record, so those are kept with the leases, under a name that no namespace has.
const TAG_RECORDS: &str = "#segments";

pub struct Tables<D> {
    database: D,
    is_durable: bool,
    /// The value of `Database::facts`, if it came with the last answer.
    facts: Option<String>,
    /// The last tag that was read, and its spelling in the table. They differ under a collation that ignores case.
    spelling: (String, String),
}

impl<D: Database> Tables<D> {
    pub fn new(database: D, address: &Address) -> Self {
        Self { database, is_durable: address.is_durable(), facts: None, spelling: Default::default() }
    }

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
        match self.database.create(table, &columns) {
            Err(Fault::Failed(Failure { cause, lasting })) => {
                Err(Failure { cause: format!("the table {name} is missing and could not be made: {cause}"), lasting })
            }
            // Any other fault means that another client is making the table, which `IF NOT EXISTS` does not cover.
            _ => Ok(()),
        }
    }

    fn facts_of(&self, table: Option<&str>) -> String {
        if self.is_durable { NO_FACTS.into() } else { D::facts(table) }
    }

    /// Calls `run` with the table's full name, and again if the table has moved.
    fn on_table<T>(&mut self, table: Table, run: impl Fn(&mut Self, &str) -> Outcome<T>) -> Outcome<T> {
        let attempt = |tables: &mut Self| tables.database.locate(table).and_then(|name| run(tables, &name));
        match attempt(self) {
            Err(Fault::NoTable) if self.database.forget(table) => attempt(self),
            outcome => outcome,
        }
    }

    /// Gives the clock, and the `columns` of each row that `joins` finds. If it finds none, there is one row of NULLs.
    fn select(&mut self, table: Option<&str>, columns: &str, joins: &str, arguments: &[Argument]) -> Outcome<Vec<Row>> {
        let (clock, facts) = (D::CLOCK, self.facts_of(table));
        let statement = format!(
            "SELECT store_clock, {columns}, store_facts \
             FROM (SELECT {clock} AS store_clock, {facts} AS store_facts) AS store {joins}"
        );
        let rows = self.database.query(&statement, arguments)?;
        self.facts = rows.first().and_then(|row| row.last()?.clone());
        Ok(rows)
    }

    /// Takes a missing table for an empty one.
    fn or_nothing(&mut self, rows: Outcome<Vec<Row>>) -> Outcome<Vec<Row>> {
        match rows {
            Err(Fault::NoTable) => self.select(None, "NULL, NULL, NULL", "", &[]),
            rows => rows,
        }
    }

    /// Runs a statement, with the table's full name in place of `{table}`, and says whether it wrote a row.
    fn write(&mut self, table: Table, statement: &str, arguments: &[Argument]) -> Outcome<bool> {
        let execute = |tables: &mut Self, name: &str| {
            // Only a segment's write must tell its incarnation. A lease reads again after each write, and learns it then.
            let facts = if table == Table::Segments { tables.facts_of(Some(name)) } else { NO_FACTS.into() };
            tables.database.execute(&statement.replace("{table}", name), arguments, &facts)
        };
        let mut tries_left = 5;
        loop {
            tries_left -= 1;
            match self.on_table(table, execute) {
                Ok(written) => {
                    self.facts = written.as_ref().and_then(|row| row.first()?.clone());
                    return Ok(written.is_some());
                }
                Err(Fault::Duplicate) => return Ok(false),
                Err(Fault::NoTable) if tries_left > 0 => self.create(table)?,
                Err(Fault::Conflict) if tries_left > 0 => {}
                Err(fault) => return Err(fault),
            }
        }
    }

    /// The key of a tag's record is a hash, since a tag may be too long for a key. The name of the tag's table goes into it,
    /// since tags in two schemas may share one table of leases.
    fn record_key(&self, segments: &str, tag: &str) -> String {
        let tag = if self.spelling.0 == tag { &self.spelling.1 } else { tag };
        NameHasher::v3(None).finish(format!("{segments} {tag}").as_bytes()).simple().to_string()
    }

    /// The columns are the clock, `max_id`, `step`, `biz_tag` and the record.
    fn select_segment(&mut self, segments: &str, tag: &str) -> Outcome<Vec<Row>> {
        let (join, key) = (format!("LEFT JOIN {segments} AS segment ON biz_tag = ?"), self.record_key(segments, tag));
        let with_record = self.on_table(Table::Leases, |tables, leases| {
            let exact = D::EXACT_ARGUMENT;
            let joins =
                format!("{join} LEFT JOIN {leases} AS record ON record.namespace = {exact} AND record.name = {exact}");
            let arguments = [Text(tag), Text(TAG_RECORDS), Text(&key)];
            tables.select(Some(segments), "max_id, step, biz_tag, record.value", &joins, &arguments)
        });
        match with_record {
            Err(Fault::NoTable) => self.select(Some(segments), "max_id, step, biz_tag, NULL", &join, &[Text(tag)]),
            rows => rows,
        }
    }
}

fn integer(row: Option<&Row>, column: usize, name: &str) -> Result<i64> {
    row.and_then(|row| row.get(column)?.as_ref()?.parse().ok())
        .ok_or_else(|| Failure::lasting(format!("{name} is not a 64-bit integer")))
}

impl<D: Database> Store for Tables<D> {
    fn incarnation(&mut self) -> Result<Incarnation> {
        if self.is_durable {
            return Ok(Incarnation::default());
        }
        if self.facts.is_none() {
            self.on_table(Table::Segments, |tables, segments| tables.select(Some(segments), "NULL", "", &[]))?;
        }
        let incarnation = self.facts.as_ref().and_then(|facts| self.database.incarnation(facts));
        incarnation.ok_or_else(|| hides_failovers("the server did not say which it is"))
    }

    fn read(&mut self, namespace: &str, keys: &[&str]) -> Result<Snapshot> {
        let exact = D::EXACT_ARGUMENT;
        let (mut condition, mut arguments) = (format!("namespace = {exact}"), vec![Text(namespace)]);
        // Servers limit a statement's arguments, so a long list of keys is picked out of the whole namespace.
        if (1..=256).contains(&keys.len()) {
            condition += &format!(" AND name IN ({})", vec![exact; keys.len()].join(", "));
            arguments.extend(keys.iter().copied().map(Text));
        }
        let rows = self.on_table(Table::Leases, |tables, leases| {
            tables.select(Some(leases), "name, value", &format!("LEFT JOIN {leases} ON {condition}"), &arguments)
        });
        let rows = self.or_nothing(rows)?;
        let now = Time::from_unix_us(integer(rows.first(), 0, "the store's clock")?);
        let records = rows
            .into_iter()
            .filter_map(|mut row| Some((row.get_mut(1)?.take()?, row.get_mut(2)?.take()?)))
            .filter(|(key, _)| keys.is_empty() || keys.contains(&key.as_str()))
            .collect();
        Ok(Snapshot { now, records })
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

    fn read_segment(&mut self, tag: &str) -> Result<Option<(SegmentRow, Option<String>)>> {
        let rows = self.on_table(Table::Segments, |tables, segments| {
            let (key, rows) = (tables.record_key(segments, tag), tables.select_segment(segments, tag)?);
            let Some(spelling) = rows.first().and_then(|row| row.get(3)?.clone()) else { return Ok(rows) };
            tables.spelling = (tag.into(), spelling);
            if tables.record_key(segments, tag) == key { Ok(rows) } else { tables.select_segment(segments, tag) }
        });
        let rows = self.or_nothing(rows)?;
        let Some(row) = rows.first().filter(|row| row[3].is_some()) else { return Ok(None) };
        let max_id = integer(Some(row), 1, "the tag's max_id in leaf_alloc")?;
        let step = integer(Some(row), 2, "the tag's step in leaf_alloc")?;
        Ok(Some((SegmentRow { max_id, step }, row[4].clone())))
    }

    fn swap_segment_record(&mut self, tag: &str, old: Option<&str>, new: &str) -> Result<bool> {
        let key = self.on_table(Table::Segments, |tables, segments| Ok(tables.record_key(segments, tag)))?;
        self.swap(TAG_RECORDS, &key, old, new)
    }

    fn advance_segment(&mut self, tag: &str, old: i64, new: i64) -> Result<Advance> {
        let statement =
            "UPDATE {table} SET max_id = ?, update_time = CURRENT_TIMESTAMP WHERE biz_tag = ? AND max_id = ?";
        match self.write(Table::Segments, statement, &[Integer(new), Text(tag), Integer(old)]) {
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
