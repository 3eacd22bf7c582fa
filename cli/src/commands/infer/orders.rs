//! Settles whether a column of dates such as 3/1/2024 has the day or the month first.
//!
//! The row that settles it may be the last, so the rows go into one inference for each order.

use super::stamps::Stamp;
use crate::failure::{Blame, Failure, Outcome};
use snowmint_core::{Code, Quoted, snowflake::Inference};

#[derive(Default)]
pub struct Orders {
    inferences: [Inference; 2],
    /// For each order, the first cell that is a date in that order alone.
    proofs: [Option<String>; 2],
    /// The first cell that is another date in each order.
    doubt: Option<String>,
}

impl Orders {
    /// Takes a row, whose `stamp` was read from this `text`.
    pub fn push(&mut self, id: u64, stamp: Stamp, text: &str, line: u64) {
        for (inference, time) in self.inferences.iter_mut().zip(stamp) {
            if let Some(time) = time {
                inference.push(id, time);
            }
        }
        let example = match stamp {
            [one, other] if one == other => return,
            [_, None] => &mut self.proofs[0],
            [None, _] => &mut self.proofs[1],
            _ => &mut self.doubt,
        };
        example.get_or_insert_with(|| format!("{} on line {line}", Quoted(text)));
    }

    /// The inference that has the rows in their true order.
    pub fn settled(&self) -> Outcome<&Inference> {
        let cause = match (&self.proofs, &self.doubt) {
            ([Some(day), Some(month)], _) => format!("{day} has the day first, but {month} has the month first"),
            ([None, None], Some(doubt)) => {
                format!("{doubt} could have the day or the month first, and no row has a day above 12 to settle it")
            }
            ([_, None], _) => return Ok(&self.inferences[0]),
            ([None, _], _) => return Ok(&self.inferences[1]),
        };
        let message = format!("{cause}: export the times with the year first, like 2024-01-31 10:00:00");
        Err(Failure::new(Blame::DataOrHost, Code::InvalidTime.as_str(), message))
    }
}
