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
    let mut line = Vec::new();
    for number in 1.. {
        // The output so far is written before a read that may block, as one does on `tail -f`.
        if !lines.buffer().contains(&b'\n') {
            output.flush()?;
        }
        line.clear();
        if lines.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            break;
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
    Ok(())
}

/// Names the line, if the item came from one.
pub fn located(failure: Failure, line: Option<u64>) -> Failure {
    match line {
        Some(line) => failure.at_line(line),
        None => failure,
    }
}
