//! Where input comes from: arguments, a file, or standard input.

use crate::failure::{Failure, Outcome};
use crate::{output::Output, stdio::Blocking};
use encoding_rs_io::DecodeReaderBytesBuilder;
use snowmint_core::Quoted;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::{fs::File, path::Path};

/// The most bytes in a line or a CSV row, which is what bounds memory.
pub const MAX_LINE: usize = 1 << 20;
/// The most bytes to ask for in one read.
pub const READ_SIZE: usize = 1 << 16;
const STDIN: &str = "standard input";

/// A file, or standard input for `-`, whose reading moves the progress bar.
pub struct TextFile {
    /// What messages call it.
    pub name: String,
    pub text: Box<dyn Read>,
    /// Whether it began with a byte order mark.
    pub marked: bool,
}

impl TextFile {
    pub fn open(path: &Path, output: &mut Output) -> Outcome<Self> {
        let name = if path == "-" { STDIN.into() } else { Quoted(&path.to_string_lossy()).to_string() };
        let (bytes, size) = open(path).map_err(|cause| Failure::reading(&name, cause))?;
        Self::new(name, output.progress(size).wrap_read(bytes))
    }

    /// Turns UTF-16 into UTF-8, and passes all other bytes through.
    pub fn new(name: String, mut bytes: impl Read + 'static) -> Outcome<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(3).read_to_end(&mut start).map_err(|cause| Failure::reading(&name, cause))?;
        let marked = encoding_rs::Encoding::for_bom(&start).is_some();
        let bytes = io::Cursor::new(start).chain(bytes);
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Self { name, text: Box::new(text), marked })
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

/// Calls `each` with every argument or, if there are none, with every line of standard input that isn't blank.
/// `each` also gets the line's number.
pub fn each_item(
    arguments: &[String],
    output: &mut Output,
    mut each: impl FnMut(&str, Option<u64>, &mut Output) -> Outcome,
) -> Outcome {
    if !arguments.is_empty() && arguments != ["-"] {
        return arguments.iter().try_for_each(|argument| each(argument, None, output));
    }
    if io::stdin().is_terminal() {
        output.tell("Paste one a line. Ctrl-C ends.\n");
    }
    let unreadable = |cause| Failure::reading(STDIN, cause);
    let mut lines = BufReader::with_capacity(READ_SIZE, TextFile::new(STDIN.into(), Blocking(io::stdin()))?.text);
    let (mut line, mut number) = (Vec::new(), 0);
    loop {
        // The output so far is written before a read that may block, as one does on `tail -f`.
        if !lines.buffer().iter().any(is_cr_or_lf) {
            output.flush()?;
        }
        let follows_cr = line.ends_with(b"\r");
        read_line(&mut lines, &mut line).map_err(unreadable)?;
        match &line[..] {
            b"" => return Ok(()),
            b"\n" if follows_cr => continue,
            _ => number += 1,
        }
        if line.len() > MAX_LINE {
            let message = format!("it is longer than the limit of {MAX_LINE} bytes: give one ID a line");
            return Err(Failure::input(message).at_line(number));
        }
        let text = String::from_utf8_lossy(&line);
        if !text.trim().is_empty() {
            each(text.trim(), Some(number), output)?;
        }
    }
}

/// Reads through the next CR or LF, or a little past `MAX_LINE`. It never waits to see whether an LF follows a CR.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<()> {
    line.clear();
    while line.len() <= MAX_LINE
        && !line.last().is_some_and(is_cr_or_lf)
        && let Some(part) = input.fill_buf()?.split_inclusive(is_cr_or_lf).next()
    {
        line.extend_from_slice(part);
        let length = part.len();
        input.consume(length);
    }
    Ok(())
}

fn is_cr_or_lf(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The place of each line's last byte. A line ends in LF, CR and LF, or CR alone.
pub fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    (0..bytes.len()).filter(|at| is_cr_or_lf(&bytes[*at]) && !bytes[*at..].starts_with(b"\r\n"))
}

pub fn line_breaks(bytes: &[u8]) -> u64 {
    line_ends(bytes).count() as u64
}

/// Names the line, if the item came from one.
pub fn located(failure: Failure, line: Option<u64>) -> Failure {
    match line {
        Some(line) => failure.at_line(line),
        None => failure,
    }
}
