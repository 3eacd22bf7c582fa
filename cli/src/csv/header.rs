//! Finds the header and the delimiter, by looking for the column that the user named.

use super::rows::{Row, Rows};
use super::{Added, unwrapped};
use crate::failure::{Failure, Outcome};
use snowmint_core::Quoted;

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

/// A row that has the column's name in it.
struct Candidate {
    line: u64,
    delimiter: u8,
    filled_cells: usize,
    /// The first line below with an ID in that column.
    first_id: Option<u64>,
}

impl Header {
    /// Searches the `start` of the file called `name`.
    pub fn find(start: &[u8], name: &str, column: &str, is_id: impl Fn(&str) -> bool) -> Outcome<Self> {
        let wanted = folded(column);
        let declared = declared_delimiter(start);
        let delimiters = declared.as_ref().map_or(DELIMITERS, std::slice::from_ref);
        let mut candidates = Vec::new();
        for &delimiter in delimiters {
            let mut waiting: Vec<(usize, usize)> = Vec::new();
            // A wrong delimiter makes nonsense of quotes, so a failure here only ends this try.
            let _ = each_row(start, delimiter, |row| {
                waiting.retain(|&(candidate, column)| {
                    let found = is_id(unwrapped(&String::from_utf8_lossy(row.cell(column))));
                    let candidate: &mut Candidate = &mut candidates[candidate];
                    candidate.first_id = found.then_some(row.line);
                    !found
                });
                if let Some(column) = names(row).position(|name| folded(&name) == wanted) {
                    waiting.push((candidates.len(), column));
                    let filled_cells = names(row).filter(|name| !name.is_empty()).count();
                    candidates.push(Candidate { line: row.line, delimiter, filled_cells, first_id: None });
                }
            });
        }
        candidates.sort_by_key(|candidate| candidate.line);
        // A title may have the name in it too, but the header comes before any ID, and is as full or alone has IDs.
        let best = candidates.into_iter().reduce(|best, later| {
            let is_fuller = later.filled_cells > best.filled_cells;
            let is_better = match best.first_id {
                _ if later.line == best.line => is_fuller,
                None => is_fuller || later.first_id.is_some(),
                Some(id) if id == later.line => is_fuller,
                Some(id) => id > later.line && later.filled_cells >= best.filled_cells,
            };
            if is_better { later } else { best }
        });
        let Candidate { line, delimiter, .. } = best.ok_or_else(|| not_found(start, name, column, delimiters))?;
        let mut all = Vec::new();
        let _ = each_row(start, delimiter, |row| all.extend(names(row).take_while(|_| row.line == line)));
        let column = choose(&all, column).map_err(|failure| failure.at_line(line))?;
        Ok(Self { line, delimiter, column, names: all })
    }

    /// Refuses to add a column that a reader could take for one that is there.
    pub fn check_room_for(&self, added: &Added) -> Outcome {
        let clash = self.names.iter().find(|name| added.names.iter().any(|added| added.eq_ignore_ascii_case(name)));
        clash.map_or(Ok(()), |name| {
            let fix = format!("name the added columns apart with {}", added.renamed_by);
            Err(Failure::input(format!("there is already a column named {}: {fix}", Quoted(name))).at_line(self.line))
        })
    }
}

/// Excel's `sep=;` line.
fn declared_delimiter(start: &[u8]) -> Option<u8> {
    let line = start.strip_prefix(b"\"").unwrap_or(start);
    match line.split_at_checked(4)? {
        (key, [delimiter, b'\r' | b'\n' | b'"', ..]) if key.eq_ignore_ascii_case(b"sep=") => {
            Some(*delimiter).filter(|delimiter| delimiter.is_ascii() && !b"\"\r\n".contains(delimiter))
        }
        _ => None,
    }
}

fn each_row(start: &[u8], delimiter: u8, mut each: impl FnMut(&Row)) -> Outcome {
    let (mut rows, mut row) = (Rows::new(start, "", delimiter), Row::default());
    for _ in 0..SEARCHED_ROWS {
        if !rows.read(&mut row)? {
            break;
        }
        each(&row);
    }
    Ok(())
}

fn names(row: &Row) -> impl Iterator<Item = String> {
    (0..row.width()).map(|index| unwrapped(&String::from_utf8_lossy(row.cell(index))).into())
}

/// "Message ID" and "message_id" are one name.
pub fn folded(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c == '_');
    // Only inner runs are joined, since MongoDB's "_id" is not "id".
    let lead = if name.starts_with('_') { "_" } else { "" };
    [lead, &words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")].concat().to_lowercase()
}

/// An exact match wins, so that there is a way to pick between "id" and "ID".
fn choose(names: &[String], column: &str) -> Outcome<usize> {
    let wanted = folded(column);
    let alike: Vec<_> = (0..names.len()).filter(|index| folded(&names[*index]) == wanted).collect();
    let exact: Vec<_> = alike.iter().copied().filter(|index| names[*index] == column).collect();
    match if exact.is_empty() { &alike[..] } else { &exact[..] } {
        [only] => Ok(*only),
        several => {
            let shown = several.iter().take(2).map(|index| format!("{} ({})", index + 1, Quoted(&names[*index])));
            let (shown, column) = (shown.collect::<Vec<_>>().join(" and "), Quoted(column));
            Err(Failure::input(format!(
                "columns {shown} both match --column {column}: spell it exactly, or rename one"
            )))
        }
    }
}

fn not_found(start: &[u8], name: &str, column: &str, delimiters: &[u8]) -> Failure {
    if start.trim_ascii().is_empty() {
        return Failure::input(format!("{name} is empty: it needs a header row"));
    }
    if start.contains(&0) {
        let causes = "it may be a workbook, an archive, or UTF-16 with no byte order mark";
        return Failure::input(format!("{name} is not text ({causes}): save it as CSV in UTF-8"));
    }
    let (mut widest, mut shown, mut broken) = (0, Vec::new(), None);
    for &delimiter in delimiters {
        let outcome = each_row(start, delimiter, |row| {
            if row.width() > widest {
                widest = row.width();
                shown = names(row).take(20).map(|name| Quoted(&name).to_string()).collect();
            }
        });
        // Only a failure before any row is sure to be the file's own, and not that of cutting off its start.
        broken = broken.or(outcome.err().filter(|_| widest <= 1));
    }
    broken.filter(|_| widest <= 1).unwrap_or_else(|| {
        let (column, shown, more) = (Quoted(column), shown.join(", "), if widest > 20 { ", …" } else { "" });
        Failure::input(format!(
            "no column is named {column} in the first {SEARCHED_ROWS} rows of {name}; the likeliest header has {shown}{more}"
        ))
    })
}
