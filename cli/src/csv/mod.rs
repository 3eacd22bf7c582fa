//! `--csv`: writes a table back, row by row, with what each ID says added.

mod header;
mod other_column;
mod rows;
mod table;

pub use rows::Row;
pub use table::Table;

use crate::failure::{Failure, Outcome};
use crate::{decoder::Decoder, output::Output};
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

pub fn decode(path: &Path, column: &str, added: Added, decoder: &Decoder, output: &mut Output) -> Outcome {
    if output.json {
        return Err(Failure::usage("--csv writes CSV, so --json has no use with it: drop one"));
    }
    let is_id = |text: &str| decoder.cells(text, &mut Vec::new()).is_ok();
    let Table { header, mut rows, marked } = Table::open(path, column, is_id, output)?;
    header.check_room_for(&added)?;

    // Without the mark, Excel would read UTF-8 as the local code page.
    if marked {
        output.bytes("\u{feff}".as_bytes())?;
    }
    let (mut row, mut cells, mut addition) = (Row::default(), Vec::new(), String::new());
    let mut rounding = RoundingWatch::default();
    while rows.read(&mut row)? {
        addition.clear();
        if row.line >= header.line && row.width() > 0 {
            cells.clear();
            if row.line == header.line {
                cells.extend(added.names.iter().cloned().map(Value::Text));
            } else if let Err(failure) = read_id(&row, &header, decoder, &mut cells) {
                output.report(&failure.at_line(row.line));
            } else if !cells.is_empty()
                && let Err(failure) = rounding.check(row.cell(header.column))
            {
                output.report(&failure.at_line(row.line));
            }
            cells.resize(added.names.len(), Value::Nothing);
            let delimiter = char::from(header.delimiter);
            addition.extend((row.width()..header.names.len()).map(|_| delimiter));
            for cell in &cells {
                addition.push(delimiter);
                let start = addition.len();
                decoder.write_cell(cell, &output.zone, &mut addition);
                quote_if_needed(&mut addition, start, header.delimiter);
            }
        }
        // Cells beyond the header's go last, so that the added ones stay under their names.
        let (named, surplus) = row.split(header.names.len());
        [named, addition.as_bytes(), surplus, row.ending.as_bytes()].iter().try_for_each(|part| output.bytes(part))?;
    }
    Ok(())
}

fn read_id(row: &Row, header: &Header, decoder: &Decoder, cells: &mut Vec<Value>) -> Outcome {
    // A delimiter that wasn't quoted moves other numbers into the ID's place, and most numbers decode.
    let (width, expected) = (row.width(), header.names.len());
    if (expected..width).any(|index| !row.cell(index).trim_ascii().is_empty()) {
        return Err(Failure::input(format!(
            "the row has {width} cells and the header {expected}, so its ID may be in another column: quote any cell \
             that holds the delimiter, or name every column"
        )));
    }
    let cell = String::from_utf8_lossy(row.cell(header.column));
    match unwrapped(&cell) {
        empty if NULLS.contains(&empty) => Ok(()),
        // Likewise a missing one. Short rows are common, so only a number too small to be a real ID is doubted.
        id if width < expected && decoder.is_from_first_day(id) => Err(Failure::input(format!(
            "the row has {width} cells and the header {expected}, and {id} is too small for an ID: check for a missing cell"
        ))),
        id => Ok(decoder.cells(id, cells)?),
    }
}

/// Notices a column that a spreadsheet cut to 15 digits. Each such ID still decodes, but to the wrong fields.
#[derive(Default)]
struct RoundingWatch {
    seen: usize,
    rounded: usize,
}

impl RoundingWatch {
    /// By chance, five in a row are rarer than one in ten million.
    const ENOUGH: usize = 5;

    fn check(&mut self, cell: &[u8]) -> Outcome {
        if self.seen == Self::ENOUGH {
            return Ok(());
        }
        let cell = String::from_utf8_lossy(cell);
        let digits = unwrapped(&cell).as_bytes();
        self.seen += 1;
        self.rounded +=
            usize::from((17..=20).contains(&digits.len()) && digits[15..].iter().all(|digit| *digit == b'0'));
        if self.rounded < Self::ENOUGH {
            return Ok(());
        }
        Err(Failure::input(
            "every ID so far has only zeros after its 15th digit, so a spreadsheet has probably rounded them, and the \
             fields are wrong: export them again from the source, with the column as text",
        ))
    }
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
