//! The part of a JSON file that is in memory.
//!
//! `serde_json` parses slices of it, since its own reader drops the space between values and has no size limit.

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::source::{line_breaks, line_ends};
use serde::de::IgnoredAny;
use std::io::Read;

/// The most bytes in a record, which is what bounds memory. It is also MongoDB's limit for a document.
const MAX_RECORD: usize = 16 << 20;
const CHUNK: usize = 1 << 16;

/// Why the text ahead is not a JSON value.
pub struct Flaw {
    pub cause: String,
    /// The line that it is on.
    pub line: u64,
}

impl Flaw {
    pub fn not_json(cause: &str, line: u64) -> Self {
        Self { cause: format!("it is not JSON ({cause})"), line }
    }
}

pub struct Window {
    input: Box<dyn Read>,
    pub name: String,
    bytes: Vec<u8>,
    start: usize,
    ended: bool,
    /// Whether the last byte taken was a CR, which has been counted as a line break already if an LF follows.
    follows_cr: bool,
    /// The line of the next byte.
    pub line: u64,
}

impl Window {
    pub fn new(input: Box<dyn Read>, name: String) -> Self {
        Self { input, name, bytes: Vec::new(), start: 0, ended: false, follows_cr: false, line: 1 }
    }

    pub fn ahead(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    pub fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.bytes[self.start..][..length];
        self.start += length;
        self.line += line_breaks(taken) - u64::from(self.follows_cr && taken.starts_with(b"\n"));
        self.follows_cr = taken.last().map_or(self.follows_cr, |last| *last == b'\r');
        taken
    }

    /// Reads more, and says whether there was any.
    pub fn grow(&mut self, output: &mut Output) -> Outcome<bool> {
        self.bytes.drain(..std::mem::take(&mut self.start));
        let held = self.bytes.len();
        self.check_size(held)?;
        // The output so far is written first, since the read may block, as it does on `tail -f`.
        output.flush()?;
        // An unfinished value is parsed from its start after each read. Doubling a large window keeps that work linear.
        let wanted = if held < CHUNK { held + 1 } else { (2 * held).min(MAX_RECORD + 1) };
        let mut chunk = [0; CHUNK];
        while !self.ended && self.bytes.len() < wanted {
            let count = self.input.read(&mut chunk).map_err(|cause| Failure::reading(&self.name, cause))?;
            self.bytes.extend(&chunk[..count]);
            self.ended = count == 0;
        }
        Ok(self.bytes.len() > held)
    }

    /// The length of the value ahead, all of which is then in the window.
    pub fn value(&mut self, output: &mut Output) -> Outcome<Result<usize, Flaw>> {
        loop {
            let mut values = serde_json::Deserializer::from_slice(self.ahead()).into_iter::<IgnoredAny>();
            let (parsed, length) = (values.next(), values.byte_offset());
            // Only the next byte shows that a number or a word has ended. A number that ends the file may be cut short.
            let is_whole = match self.ahead().last() {
                _ if length < self.ahead().len() => true,
                Some(b']' | b'}' | b'"') => true,
                last => self.ended && last.is_some_and(u8::is_ascii_alphabetic),
            };
            match parsed {
                Some(Ok(_)) if is_whole => return self.check_size(length).map(|()| Ok(length)),
                Some(Err(error)) if !error.is_eof() && !self.is_at_edge(&error) => return Ok(Err(self.flaw(&error))),
                _ if self.ended => return Ok(Err(self.cut_short())),
                _ => _ = self.grow(output)?,
            }
        }
    }

    /// The length of the line ahead, without its last byte. The byte after that is then in the window too, if there is one.
    pub fn rest_of_line(&mut self, output: &mut Output) -> Outcome<usize> {
        loop {
            let end = line_ends(self.ahead()).next().unwrap_or(self.ahead().len());
            if end + 1 < self.ahead().len() || !self.grow(output)? {
                return Ok(end);
            }
        }
    }

    pub fn cut_short(&self) -> Flaw {
        let line = self.line + line_breaks(self.ahead().trim_ascii_end());
        Flaw { cause: format!("{} ends in the middle of a value, so it was cut short", self.name), line }
    }

    /// Whether `error` is about a number that the window's end has cut off, as in `1.` or `-`. `serde_json` calls such a
    /// number invalid, and not unfinished.
    fn is_at_edge(&self, error: &serde_json::Error) -> bool {
        let mut lines = self.ahead().split(|byte| *byte == b'\n').skip(error.line().saturating_sub(1));
        let is_last = |line: &[u8]| line.len() <= error.column() && line.last().is_some_and(|c| b"+-.eE".contains(c));
        lines.next().is_some_and(is_last) && lines.next().is_none()
    }

    fn flaw(&self, error: &serde_json::Error) -> Flaw {
        // serde_json counts lines from the start of the value, and only by LF, so the file's line replaces its position.
        let lines = self.ahead().split_inclusive(|byte| *byte == b'\n').take(error.line().saturating_sub(1));
        let length = lines.map(<[u8]>::len).sum::<usize>() + error.column();
        let read = self.ahead().get(..length).unwrap_or(self.ahead()).trim_ascii_end();
        let message = error.to_string();
        let cause = match read {
            [before @ .., b'}' | b']'] if before.trim_ascii_end().ends_with(b",") => "trailing comma",
            _ => message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause),
        };
        Flaw::not_json(cause, self.line + line_breaks(read))
    }

    fn check_size(&self, length: usize) -> Outcome {
        if length <= MAX_RECORD {
            return Ok(());
        }
        let fix = "if the records are in an array inside it, name that in --path, as in messages[].id";
        Err(Failure::input(format!("the record is longer than the limit of {MAX_RECORD} bytes: {fix}"))
            .at_line(self.line))
    }
}
