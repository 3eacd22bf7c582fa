//! Opens a CSV file, and finds its header.

use super::header::Header;
use super::rows::Rows;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::source::{self, MAX_LINE, STDIN};
use crate::stdio::Blocking;
use snowmint_core::Quoted;
use std::io::{self, BufRead, BufReader, Read};
use std::{fs::File, path::Path};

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
        let name = if path == "-" { STDIN.into() } else { Quoted(&path.to_string_lossy()).to_string() };
        let unreadable = |cause| Failure::reading(&name, cause);
        let (bytes, size) = open(path).map_err(unreadable)?;
        let (mut text, marked) = source::as_text(output.progress(size).wrap_read(bytes)).map_err(unreadable)?;

        // Twice the limit, so that a first row which is too long is seen to be.
        let mut start = Vec::new();
        text.by_ref().take(2 * MAX_LINE as u64).read_to_end(&mut start).map_err(unreadable)?;
        let header = Header::find(&start, &name, column, is_id)?;
        let input = BufReader::with_capacity(1 << 16, io::Cursor::new(start).chain(text));
        Ok(Self { rows: Rows::new(Box::new(input), &name, header.delimiter), header, marked })
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Read>, Option<u64>)> {
    if path == "-" {
        return Ok((Box::new(Blocking(io::stdin())), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}
