//! Finds a second column, in a header that the first has located.

use super::header::{Header, folded};
use crate::failure::{Failure, Outcome};
use snowmint_core::Quoted;

impl Header {
    /// The cell that `flag` names as `column`. As for the ID's, an exact match wins.
    pub fn other_column(&self, flag: &str, column: &str) -> Outcome<usize> {
        let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<_> {
            (0..self.names.len()).filter(|index| is_match(&self.names[*index])).collect()
        };
        let exact = matching(&|name| name == column);
        let found = if exact.is_empty() { matching(&|name| folded(name) == folded(column)) } else { exact };
        let cause = match found[..] {
            [only] if only != self.column => return Ok(only),
            [_] => "is the column of the IDs: name another".into(),
            [] => {
                let names: Vec<_> = self.names.iter().take(20).map(|name| Quoted(name).to_string()).collect();
                format!("names no column; the header has {}", names.join(", "))
            }
            _ => "matches several columns: spell it exactly, or rename one".into(),
        };
        Err(Failure::input(format!("{flag} {} {cause}", Quoted(column))).at_line(self.line))
    }
}
