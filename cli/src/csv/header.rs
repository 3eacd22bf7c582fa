//! Finds the header and the delimiter, by looking for the column that the user named.
//!
//! The file's first rows are read once with each delimiter, and every row with that name in a cell is a candidate. There
//! may be several, since a title above the header or a row of data below it can hold the name too.

use super::rows::{Row, Rows};
use super::{Added, unwrapped};
use crate::failure::{Failure, Outcome, listed};
use snowmint_core::Quoted;
use std::cmp::Reverse;

const DELIMITERS: &[u8] = b",;\t|";
/// How many rows may hold the header.
const SEARCHED_ROWS: usize = 100;

pub struct Header {
    pub line: u64,
    pub delimiter: u8,
    /// Which cell holds the ID.
    pub column: usize,
    pub names: Vec<String>,
}

/// The file's first rows, as one delimiter splits them.
struct Sample {
    delimiter: u8,
    rows: Vec<Row>,
    /// What ended the rows early. It may only show that the delimiter is wrong, which makes nonsense of quotes.
    failure: Option<Failure>,
}

/// A row that has the column's name in it.
struct Candidate<'a> {
    row: &'a Row,
    delimiter: u8,
    filled_cells: usize,
    /// The first line below with an ID in that column.
    first_id: Option<u64>,
}

impl Candidate<'_> {
    /// Whether this is likelier to be the header than a candidate above it, or on the same line.
    fn beats(&self, earlier: &Self) -> bool {
        let is_fuller = self.filled_cells > earlier.filled_cells;
        match earlier.first_id {
            _ if self.row.line == earlier.row.line => is_fuller,
            None => is_fuller || self.first_id.is_some(),
            Some(line) if line == self.row.line => is_fuller,
            // A header comes before any ID, and has at least as many names as a title.
            Some(line) => line > self.row.line && self.filled_cells >= earlier.filled_cells,
        }
    }
}

impl Header {
    /// Searches the `start` of the file called `name`.
    pub fn find(start: &[u8], name: &str, column: &str, is_id: impl Fn(&str) -> bool) -> Outcome<Self> {
        let (wanted, declared) = (folded(column), declared_delimiter(start));
        let delimiters = declared.as_ref().map_or(DELIMITERS, std::slice::from_ref);
        let samples: Vec<_> = delimiters.iter().map(|delimiter| sample(start, *delimiter)).collect();
        let mut candidates = Vec::new();
        for Sample { delimiter, rows, .. } in &samples {
            for (index, row) in rows.iter().enumerate() {
                let Some(column) = names(row).position(|name| folded(&name) == wanted) else { continue };
                let first_id = rows[index + 1..].iter().find(|below| is_id(unwrapped(&below.text(column))));
                let (first_id, filled_cells) =
                    (first_id.map(|row| row.line), names(row).filter(|name| !name.is_empty()).count());
                candidates.push(Candidate { row, delimiter: *delimiter, filled_cells, first_id });
            }
        }
        candidates.sort_by_key(|candidate| candidate.row.line);
        let best = candidates.into_iter().reduce(|best, later| if later.beats(&best) { later } else { best });
        let Some(Candidate { row, delimiter, .. }) = best else { return Err(not_found(start, name, column, samples)) };
        let names: Vec<_> = names(row).collect();
        match &matching(&names, column)[..] {
            [only] => Ok(Self { line: row.line, delimiter, column: *only, names }),
            several => {
                let shown = several.iter().take(2).map(|index| format!("{} ({})", index + 1, Quoted(&names[*index])));
                let (shown, column) = (shown.collect::<Vec<_>>().join(" and "), Quoted(column));
                let message = format!("columns {shown} both match --column {column}: spell it exactly, or rename one");
                Err(Failure::input(message).at_line(row.line))
            }
        }
    }

    /// Finds a second column, which `flag` names.
    pub fn other_column(&self, flag: &str, column: &str) -> Outcome<usize> {
        let cause = match matching(&self.names, column)[..] {
            [only] if only != self.column => return Ok(only),
            [_] => "is the column of the IDs: name another".into(),
            [] => format!("names no column; the header has {}", listed(&self.names)),
            _ => "matches several columns: spell it exactly, or rename one".into(),
        };
        Err(Failure::input(format!("{flag} {} {cause}", Quoted(column))).at_line(self.line))
    }

    /// Refuses to add a column whose name the header has already, in any case.
    pub fn check_room_for(&self, added: &Added) -> Outcome {
        let clash = self.names.iter().find(|name| added.names.iter().any(|added| added.eq_ignore_ascii_case(name)));
        clash.map_or(Ok(()), |name| {
            let fix = format!("name the added columns apart with {}", added.renamed_by);
            Err(Failure::input(format!("there is already a column named {}: {fix}", Quoted(name))).at_line(self.line))
        })
    }
}

/// The delimiter that the first line declares, if it is like Excel's `sep=;`.
fn declared_delimiter(start: &[u8]) -> Option<u8> {
    let line = start.strip_prefix(b"\"").unwrap_or(start);
    match line.split_at_checked(4)? {
        (key, [delimiter, b'\r' | b'\n' | b'"', ..]) if key.eq_ignore_ascii_case(b"sep=") => {
            Some(*delimiter).filter(|delimiter| delimiter.is_ascii() && !b"\"\r\n".contains(delimiter))
        }
        _ => None,
    }
}

fn sample(start: &[u8], delimiter: u8) -> Sample {
    let (mut reader, mut rows, mut row) = (Rows::new(start, "", delimiter), Vec::new(), Row::default());
    while rows.len() < SEARCHED_ROWS {
        match reader.read(&mut row) {
            Ok(true) => rows.push(row.clone()),
            ending => return Sample { delimiter, rows, failure: ending.err() },
        }
    }
    Sample { delimiter, rows, failure: None }
}

fn names(row: &Row) -> impl Iterator<Item = String> {
    (0..row.width()).map(|index| unwrapped(&row.text(index)).into())
}

/// The form in which names are compared, so that "Message ID" matches "message_id".
fn folded(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c == '_');
    // A leading underscore is kept, since MongoDB's "_id" is not "id".
    let lead = if name.starts_with('_') { "_" } else { "" };
    [lead, &words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")].concat().to_lowercase()
}

/// The places of the names that match `column`. Exact matches hide the others, so that "id" can be told from "ID".
fn matching(names: &[String], column: &str) -> Vec<usize> {
    let has_exact = names.iter().any(|name| name == column);
    let is_match = |name: &str| if has_exact { name == column } else { folded(name) == folded(column) };
    (0..names.len()).filter(|index| is_match(&names[*index])).collect()
}

fn not_found(start: &[u8], name: &str, column: &str, samples: Vec<Sample>) -> Failure {
    if start.trim_ascii().is_empty() {
        return Failure::input(format!("{name} is empty: it needs a header row"));
    }
    if start.contains(&0) {
        let causes = "it may be a workbook, an archive, or UTF-16 with no byte order mark";
        return Failure::input(format!("{name} is not text ({causes}): save it as CSV in UTF-8"));
    }
    let widest = samples.iter().flat_map(|sample| &sample.rows).min_by_key(|row| Reverse(row.width()));
    let names: Vec<_> = widest.into_iter().flat_map(names).collect();
    // Once rows have been split, a failure may come of nothing but `start` ending in the middle of one.
    let broken = samples.into_iter().find_map(|sample| sample.failure).filter(|_| names.len() <= 1);
    broken.unwrap_or_else(|| {
        let (column, shown) = (Quoted(column), listed(&names));
        Failure::input(format!(
            "no column is named {column} in the first {SEARCHED_ROWS} rows of {name}; the likeliest header has {shown}"
        ))
    })
}
