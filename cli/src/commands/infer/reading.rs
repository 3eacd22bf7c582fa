//! Streams a table's IDs and times into an inference.

use super::{orders::Orders, stamps::Stamps};
use crate::csv::{NULLS, Row, Table, unwrapped};
use crate::failure::{Blame, Failure, Outcome};
use crate::{reader::Spelling, rounding::Rounding};
use snowmint_core::Encoding;

/// What MySQL writes for no date.
const ZERO_DATE: &str = "0000-00-00";

#[derive(Default)]
pub struct Reading {
    pub orders: Orders,
    pub used: u64,
    pub nulls: u64,
    pub unreadable: u64,
    pub first_unreadable: Option<Failure>,
}

impl Reading {
    pub fn of(
        table: Table,
        time_column: usize,
        (spelling, encoding): (&Spelling, Encoding),
        mut rounding: Rounding,
        stamps: &mut Stamps,
    ) -> Outcome<Self> {
        let Table { header, mut rows, .. } = table;
        let (mut reading, mut row) = (Self::default(), Row::default());
        while rows.read(&mut row)? {
            if row.line <= header.line || (0..row.width()).all(|index| row.cell(index).trim_ascii().is_empty()) {
                continue;
            }
            let [id, time] = [header.column, time_column].map(|column| row.text(column));
            let (id, time) = (unwrapped(&id), unwrapped(&time));
            if NULLS.contains(&id) || NULLS.contains(&time) || time.starts_with(ZERO_DATE) {
                reading.nulls += 1;
                continue;
            }
            match spelling.read(id, |id| encoding.parse(id)).and_then(|id| Ok((id, stamps.read(time)?))) {
                Ok(((digits, id), stamp)) => {
                    rounding.check(digits)?;
                    reading.orders.push(id, stamp, time, row.line);
                    reading.used += 1;
                }
                Err(failure) => {
                    reading.unreadable += 1;
                    let failure = Failure { blame: Blame::DataOrHost, ..failure };
                    reading.first_unreadable.get_or_insert_with(|| failure.at_line(row.line));
                }
            }
        }
        rounding.finish()?;
        Ok(reading)
    }
}
