//! `--csv`: writes a table back, row by row, with what each ID says added.

mod header;
mod rows;
mod table;
#[cfg(test)]
mod tests;

pub use rows::Row;
pub use table::Table;

use crate::failure::{Failure, Outcome};
use crate::{doubts::Doubts, output::Output, reader::Reader};
use header::Header;
use snowmint_bindings::Value;
use std::path::Path;

/// How databases and R write an empty cell. None is an ID in any encoding.
pub const NULLS: [&str; 5] = ["", "NULL", "null", "\\N", "NA"];

/// The columns to add.
pub struct Added<'a> {
    pub names: &'a [String],
    /// The flag that changes those names, for a message.
    pub renamed_by: &'a str,
}

pub fn decode(
    path: &Path,
    column: &str,
    added: Added,
    reader: &Reader,
    doubts: &mut Doubts,
    output: &mut Output,
) -> Outcome {
    if output.json {
        return Err(Failure::usage("--csv writes CSV, so --json has no use with it: drop one"));
    }
    let table = Table::open(path, column, |text| reader.read(text, &mut Vec::new()).is_ok(), output)?;
    table.header.check_room_for(&added)?;
    write(table, added.names, reader, doubts, output)
}

/// Writes every row of `table`, with a cell added for each of `names`.
pub fn write(table: Table, names: &[String], reader: &Reader, doubts: &mut Doubts, output: &mut Output) -> Outcome {
    let Table { header, mut rows, marked } = table;
    // The byte order mark is kept, since without it Excel would read UTF-8 as the local code page.
    if marked {
        output.bytes("\u{feff}".as_bytes())?;
    }
    let (mut row, mut cells, mut addition) = (Row::default(), Vec::new(), String::new());
    while rows.read(&mut row)? {
        addition.clear();
        if row.line >= header.line && row.width() > 0 {
            cells.clear();
            if row.line == header.line {
                cells.extend(names.iter().cloned().map(Value::Text));
            } else {
                let cell = row.text(header.column);
                match read_id(&cell, &row, &header, reader, &mut cells) {
                    Ok(Some(id)) => doubts.check(id, &cells, || Some(format!("line {}", row.line)))?,
                    Ok(None) => {}
                    Err(failure) => output.report(&failure.at_line(row.line)),
                }
            }
            cells.resize(names.len(), Value::Nothing);
            let delimiter = char::from(header.delimiter);
            addition.extend((row.width()..header.names.len()).map(|_| delimiter));
            for cell in &cells {
                addition.push(delimiter);
                let start = addition.len();
                reader.decoder.write_cell(cell, &output.zone, &mut addition);
                quote_if_needed(&mut addition, start, header.delimiter);
            }
        }
        // Cells beyond the header's go last, so that the added ones stay under their names.
        let (named, surplus) = row.split(header.names.len());
        [named, addition.as_bytes(), surplus, row.ending.as_bytes()].iter().try_for_each(|part| output.bytes(part))?;
    }
    Ok(())
}

/// Fills `cells` from the row's `cell` of IDs, and gives the ID, if there is one.
fn read_id<'a>(
    cell: &'a str,
    row: &Row,
    header: &Header,
    reader: &Reader,
    cells: &mut Vec<Value>,
) -> Outcome<Option<&'a str>> {
    // A row with too many cells may have an unquoted delimiter, which would move another number into the ID's column.
    // Most numbers decode, so that would go unnoticed.
    let (width, expected) = (row.width(), header.names.len());
    if (expected..width).any(|index| !row.cell(index).trim_ascii().is_empty()) {
        return Err(Failure::input(format!(
            "the row has {width} cells and the header {expected}, so its ID may be in another column: quote any cell \
             that holds the delimiter, or name every column"
        )));
    }
    let text = unwrapped(cell);
    if NULLS.contains(&text) {
        return Ok(None);
    }
    let id = reader.read(text, cells)?;
    // A row with too few cells may have moved one too. Such rows are common, so only a number that is too small to be
    // a real ID is refused.
    if width < expected && reader.decoder.is_from_first_day(id) {
        cells.clear();
        return Err(Failure::input(format!(
            "the row has {width} cells and the header {expected}, and {id} is too small for an ID: check for a missing cell"
        )));
    }
    Ok(Some(id))
}

/// Drops the space around a cell, and what people add to keep a spreadsheet from rounding it: `="123"` or `'123`.
pub fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let marked = || cell.strip_prefix('\'').map(|rest| rest.strip_suffix('\'').unwrap_or(rest));
    quoted.or_else(marked).map_or(cell, str::trim)
}

/// Quotes the cell that begins at `start` and ends `text`.
fn quote_if_needed(text: &mut String, start: usize, delimiter: u8) {
    if text.as_bytes()[start..].iter().any(|byte| *byte == delimiter || matches!(byte, b'"' | b'\r' | b'\n')) {
        let cell = text.split_off(start);
        text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    }
}
