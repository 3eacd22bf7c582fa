//! Opens a CSV file, and finds its header.

use super::header::Header;
use super::rows::Rows;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::source::{MAX_LINE, READ_SIZE, TextFile};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// A file whose header has been found. Its rows start at the file's first line, which may be above the header.
pub struct Table {
    pub header: Header,
    pub rows: Rows<Box<dyn BufRead>>,
    /// Whether it began with a byte order mark.
    pub marked: bool,
}

impl Table {
    /// The header is the row that names `column`. Where several do, `is_id` helps to pick one by the cells below it.
    pub fn open(path: &Path, column: &str, is_id: impl Fn(&str) -> bool, output: &mut Output) -> Outcome<Self> {
        if column.trim().is_empty() {
            return Err(Failure::usage("--column is empty: name a column"));
        }
        Self::read(TextFile::open(path, output)?, column, is_id, READ_SIZE)
    }

    /// As `open`, for a file that is open already. Its rows are parsed `read_size` bytes at a time.
    pub fn read(file: TextFile, column: &str, is_id: impl Fn(&str) -> bool, read_size: usize) -> Outcome<Self> {
        let TextFile { name, mut text, marked } = file;
        // The search gets more than a row's limit, so that it can report a first row that is too long.
        let mut start = Vec::new();
        text.by_ref()
            .take(2 * MAX_LINE as u64)
            .read_to_end(&mut start)
            .map_err(|cause| Failure::reading(&name, cause))?;
        let header = Header::find(&start, &name, column, is_id)?;
        let input = BufReader::with_capacity(read_size, io::Cursor::new(start).chain(text));
        Ok(Self { rows: Rows::new(Box::new(input), &name, header.delimiter), header, marked })
    }
}
