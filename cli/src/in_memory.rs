//! Runs the CSV and JSON readers on bytes in memory, for their tests and fuzz targets.
//!
//! An ID here is a Unix time in milliseconds, and the one cell that is added, named `ms`, repeats it.

use crate::csv::{self, Table};
use crate::records::{Path, Records};
use crate::{decoder::Decoder, doubts::Doubts, failure::Outcome, output::Output, reader::Reader};
use crate::{rounding::RoundingFlag, source::TextFile};
use std::io::{self, Cursor, Read, Write};
use std::{cell::RefCell, rc::Rc};

/// What a reader wrote.
#[derive(Debug, PartialEq)]
pub struct Written {
    pub output: Vec<u8>,
    /// The reports of bad rows, and of the failure that stopped the reader, if one did.
    pub messages: String,
    pub has_stopped: bool,
}

/// Decodes the column `id`, reading `read_size` bytes at a time.
pub fn csv(input: &[u8], read_size: usize) -> Written {
    run(input, read_size, |file, reader, doubts, output| {
        let table = Table::read(file, "id", |text| reader.read(text, &mut Vec::new()).is_ok(), read_size)?;
        csv::write(table, &["ms".into()], reader, doubts, output)
    })
}

/// Decodes the IDs at `path`, reading `read_size` bytes at a time.
pub fn json(input: &[u8], path: &str, read_size: usize) -> Written {
    run(input, read_size, |file, reader, doubts, output| {
        Records::new(&Path::parse(path)?, &["ms".into()], reader, doubts).write_file(file, output)
    })
}

fn run(
    input: &[u8],
    read_size: usize,
    work: impl FnOnce(TextFile, &Reader, &mut Doubts, &mut Output) -> Outcome,
) -> Written {
    let decoder = Decoder::new("time:40;tick=1ms;epoch=1970-01-01", None, false).expect("the layout is valid");
    let reader = Reader::new(decoder, false).expect("any decoder reads unsigned IDs");
    let file = TextFile::new("the file".into(), Pieces(Cursor::new(input.into()), read_size)).expect("memory is read");
    let (stdout, stderr) = (Captured::default(), Captured::default());
    let mut output = Output::to(stdout.clone(), stderr.clone());
    let outcome = Doubts::watch(&reader.decoder, &RoundingFlag::default(), &mut output, |doubts, output| {
        work(file, &reader, doubts, output)
    });
    let has_stopped = outcome.is_err();
    output.finish(outcome);
    let messages = String::from_utf8_lossy(&stderr.0.take()).into_owned();
    let messages = messages.lines().filter(|line| !line.starts_with("snowmint: warning")).collect();
    Written { output: stdout.0.take(), messages, has_stopped }
}

/// Input that gives at most so many bytes to each read, as a pipe may.
struct Pieces(Cursor<Vec<u8>>, usize);

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

#[derive(Clone, Default)]
struct Captured(Rc<RefCell<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
