//! Streams a table's IDs and times into an inference.

use super::stamps::Stamps;
use crate::csv::{NULLS, Row, Table, unwrapped};
use crate::failure::{Blame, Failure, Outcome};
use snowmint_core::{Time, snowflake::Inference};

/// What MySQL writes for no date.
const ZERO_DATE: &str = "0000-00-00";

#[derive(Default)]
pub struct Reading {
    pub inference: Inference,
    pub used: u64,
    pub nulls: u64,
    pub unreadable: u64,
    pub first_unreadable: Option<Failure>,
}

impl Reading {
    pub fn of(
        table: Table,
        time_column: usize,
        read_id: impl Fn(&str) -> Outcome<u64>,
        stamps: &mut Stamps,
    ) -> Outcome<Self> {
        let Table { header, mut rows, .. } = table;
        let mut read = |row: &Row| -> Outcome<Option<(u64, Time)>> {
            let [id, time] = [header.column, time_column].map(|column| String::from_utf8_lossy(row.cell(column)));
            let (id, time) = (unwrapped(&id), unwrapped(&time));
            if NULLS.contains(&id) || NULLS.contains(&time) || time.starts_with(ZERO_DATE) {
                return Ok(None);
            }
            Ok(Some((read_id(id)?, stamps.read(time)?)))
        };
        let (mut reading, mut row) = (Self::default(), Row::default());
        while rows.read(&mut row)? {
            if row.line <= header.line || row.width() == 0 {
                continue;
            }
            match read(&row) {
                Ok(Some((id, time))) => {
                    reading.inference.push(id, time);
                    reading.used += 1;
                }
                Ok(None) => reading.nulls += 1,
                Err(failure) => {
                    reading.unreadable += 1;
                    let failure = Failure { blame: Blame::DataOrHost, ..failure };
                    reading.first_unreadable.get_or_insert_with(|| failure.at_line(row.line));
                }
            }
        }
        Ok(reading)
    }
}
