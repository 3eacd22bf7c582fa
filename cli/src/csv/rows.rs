//! Splits CSV into rows and keeps each row's own bytes, so that it can be written back untouched.
//!
//! This drives the `csv` crate's parser directly: its `Reader` drops blank lines and quoting, and has no size limit.

use crate::failure::{Failure, Outcome};
use crate::source::{MAX_LINE, line_breaks};
use csv_core::ReadFieldResult;
use std::{borrow::Cow, io::BufRead};

#[derive(Clone, Default)]
pub struct Row {
    /// The line that it starts on.
    pub line: u64,
    /// As in the file, without the line ending.
    pub raw: Vec<u8>,
    pub ending: &'static str,
    /// The cells without their quoting, end to end.
    values: Vec<u8>,
    /// Where each cell ends in `raw` and in `values`.
    ends: Vec<(u32, u32)>,
}

impl Row {
    /// How many cells it has: none, if the line is blank.
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// A cell's value, which is empty past the end of the row.
    pub fn text(&self, index: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.cell(index))
    }

    pub fn cell(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |end| end.1);
        self.ends.get(index).map_or(&[], |end| &self.values[start as usize..end.1 as usize])
    }

    /// The raw bytes of the first `count` cells, and the rest.
    pub fn split(&self, count: usize) -> (&[u8], &[u8]) {
        self.raw.split_at(self.ends.get(count - 1).map_or(self.raw.len(), |end| end.0 as usize))
    }

    /// Whether a stray quote has joined several rows into one cell. Such a cell runs on to the next quote in the file, and
    /// the parser accepts it. It shows by having line breaks without being quoted properly.
    fn has_swallowed_rows(&self) -> bool {
        (0..self.width()).filter(|index| line_breaks(self.cell(*index)) > 0).any(|index| {
            let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0 + 1);
            let raw = self.raw[start as usize..self.ends[index].0 as usize].trim_ascii_end();
            let is_quote = |byte: &&u8| **byte == b'"';
            let doubled = self.cell(index).iter().filter(is_quote).count();
            !raw.ends_with(b"\"") || raw.iter().filter(is_quote).count() != 2 + 2 * doubled
        })
    }
}

pub struct Rows<R> {
    input: R,
    name: String,
    parser: csv_core::Reader,
    scratch: [u8; 4_096],
    line: u64,
}

impl<R: BufRead> Rows<R> {
    pub fn new(input: R, name: &str, delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { input, name: name.into(), parser, scratch: [0; _], line: 1 }
    }

    /// Reads the next row into `row`, if there is one.
    pub fn read(&mut self, row: &mut Row) -> Outcome<bool> {
        row.line = self.line;
        row.raw.clear();
        row.values.clear();
        row.ends.clear();
        let last = match self.peek()? {
            None => return Ok(false),
            Some(ending @ (b'\r' | b'\n')) => {
                self.input.consume(1);
                Some(ending)
            }
            Some(_) => self.read_cells(row)?,
        };
        row.ending = match last {
            None => "",
            Some(b'\r') if self.peek()? == Some(b'\n') => {
                self.input.consume(1);
                "\r\n"
            }
            Some(b'\r') => "\r",
            Some(_) => "\n",
        };
        let inner_breaks = line_breaks(&row.raw);
        self.line += 1 + inner_breaks;
        if inner_breaks > 0 && row.has_swallowed_rows() {
            return Err(unclosed_quote(row, &format!("through line {}", self.line - 1)));
        }
        Ok(true)
    }

    fn peek(&mut self) -> Outcome<Option<u8>> {
        Ok(self.input.fill_buf().map_err(|cause| Failure::reading(&self.name, cause))?.first().copied())
    }

    /// Gives the byte that ended the row, unless the end of the input did.
    fn read_cells(&mut self, row: &mut Row) -> Outcome<Option<u8>> {
        loop {
            let input = self.input.fill_buf().map_err(|cause| Failure::reading(&self.name, cause))?;
            // The parser accepts input that ends inside quotes. So at the end it is given a line break, which ends the row
            // only if no quote is open.
            let at_end = input.is_empty();
            let input = if at_end { b"\n" } else { input };
            let (result, read, written) = self.parser.read_field(input, &mut self.scratch);
            row.raw.extend_from_slice(&input[..read]);
            row.values.extend_from_slice(&self.scratch[..written]);
            if !at_end {
                self.input.consume(read);
            }
            if row.raw.len() > MAX_LINE + 1 {
                return Err(too_long(row));
            }
            if let ReadFieldResult::Field { record_end } = result {
                row.ends.push((row.raw.len() as u32 - 1, row.values.len() as u32));
                if record_end {
                    return Ok(row.raw.pop().filter(|_| !at_end));
                }
            } else if at_end {
                return Err(unclosed_quote(row, "to the end of the file"));
            }
        }
    }
}

fn unclosed_quote(row: &Row, extent: &str) -> Failure {
    let fix = "close it, and double any quote inside the cell";
    Failure::input(format!("a quote in this row is not closed, so it swallows the rows {extent}: {fix}"))
        .at_line(row.line)
}

fn too_long(row: &Row) -> Failure {
    match line_breaks(&row.raw) {
        0 | 1 => Failure::input(format!("the row is longer than the limit of {MAX_LINE} bytes")).at_line(row.line),
        _ => unclosed_quote(row, &format!("up to the limit of {MAX_LINE} bytes for a row")),
    }
}
