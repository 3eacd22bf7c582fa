//! Follows `--path` to each record, and copies what lies between the records to the output.
//!
//! Only a record is parsed whole. The arrays and objects around it are read a token at a time, so they may be of any size.

use super::object::unquoted;
use super::path::{Step, after_key};
use super::record::Records;
use super::window::{Flaw, Window};
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use snowmint_bindings::Value;

/// A value with no records in it is copied item by item down to this depth, which bounds the recursion. A value that is
/// nested deeper is copied in one piece.
const COPY_DEPTH: usize = 16;
/// In JSON Lines, a line that was cut off makes the parser read on into the next lines, and fail there. A failure within this
/// many lines is blamed on the first one, which is skipped. A later failure is taken to be inside one long value.
const SWALLOWED_LINES: u64 = 20;

pub struct Walk<'a, 'b> {
    pub window: Window,
    pub records: &'a mut Records<'b>,
    pub output: &'a mut Output,
}

impl Walk<'_, '_> {
    /// Goes through every value in the file. `steps` lead from each to its records.
    pub fn file(&mut self, steps: &[Step]) -> Outcome {
        let is_script = self.preamble()?;
        while let Some(next) = self.peek()? {
            match next {
                b';' if is_script => self.pass(1)?,
                // Joining files that each have a byte order mark leaves marks between the records.
                0xef if self.is_at_mark()? => _ = self.window.take(3),
                b'[' if !steps.first().is_some_and(Step::enters_array) => self.items(|walk| walk.follow(steps))?,
                b'[' | b'{' if !steps.is_empty() => self.follow(steps)?,
                _ => match self.window.value(self.output)? {
                    Ok(length) if steps.is_empty() => self.record(length)?,
                    Ok(_) => self.follow(steps)?,
                    Err(flaw) => self.broken_line(flaw)?,
                },
            }
        }
        Ok(())
    }

    /// Refuses a file that does not begin like JSON. A Twitter archive's files are scripts that begin like
    /// `window.YTD.tweets.part0 =`. Such a start is copied, and the result is then true.
    fn preamble(&mut self) -> Outcome<bool> {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$ ".contains(byte);
        let Some(first) = self.peek()? else {
            return Err(Failure::input(format!("{} is empty: it needs JSON records", self.window.name)));
        };
        // UTF-16 has a zero byte beside the first bracket, and an archive has one among its first eight.
        let is_bracket = matches!(first, b'{' | b'[');
        let start_length = if is_bracket { 2 } else { 8 };
        let needs_more = |ahead: &[u8]| ahead.len() < start_length || ahead.iter().all(is_name);
        while needs_more(self.window.ahead()) && self.window.grow(self.output)? {}
        let ahead = self.window.ahead();
        let name_length = ahead.iter().take_while(|byte| is_name(byte)).count();
        let fix = if ahead.iter().take(start_length).any(|byte| *byte == 0) {
            "it may be an archive, or UTF-16 with no byte order mark, so unpack it or save it as UTF-8"
        } else if is_bracket {
            return Ok(false);
        } else if name_length > 0 && ahead.get(name_length) == Some(&b'=') {
            return self.pass(name_length + 1).map(|()| true);
        } else {
            "it begins with neither { nor [. For a table, use --csv"
        };
        Err(Failure::input(format!("{} is not JSON records: {fix}", self.window.name)))
    }

    fn is_at_mark(&mut self) -> Outcome<bool> {
        self.window.rest_of_line(self.output)?;
        Ok(self.window.ahead().starts_with("\u{feff}".as_bytes()))
    }

    fn follow(&mut self, steps: &[Step]) -> Outcome {
        match (steps.split_first(), self.peek()?) {
            (None, _) => self.value().and_then(|length| self.record(length)),
            (Some((Step::Each, rest)), Some(b'[')) => {
                self.records.has_array |= rest.is_empty();
                self.items(|walk| walk.follow(rest))
            }
            (Some((Step::Key(_), _)), Some(b'{')) => {
                self.members(|walk, key| walk.follow_or_copy(after_key(steps, key)))
            }
            (Some((Step::Key(key), rest)), Some(b'[')) if let Ok(wanted) = key.parse::<usize>() => {
                let mut indexes = 0..;
                self.items(|walk| walk.follow_or_copy((indexes.next() == Some(wanted)).then_some(rest)))
            }
            (_, Some(b'n') | None) => self.copy(0),
            (Some((step, _)), _) => {
                let (line, wanted) = (self.window.line, if *step == Step::Each { "an array" } else { "an object" });
                self.copy(COPY_DEPTH)?;
                let message = format!("--path needs {wanted} here, and this is not one: check where the path has []");
                self.output.report(&Failure::input(message).at_line(line));
                Ok(())
            }
        }
    }

    fn follow_or_copy(&mut self, steps: Option<&[Step]>) -> Outcome {
        if let Some(steps) = steps { self.follow(steps) } else { self.copy(COPY_DEPTH) }
    }

    fn record(&mut self, length: usize) -> Outcome {
        let line = self.window.line;
        self.records.write(self.window.take(length), line, self.output)
    }

    /// Reports a line that is not JSON and goes on with the next, where JSON Lines has its next record. Indented JSON stops
    /// the file instead, since there is no telling where its next record starts.
    fn broken_line(&mut self, flaw: Flaw) -> Outcome {
        let length = self.window.rest_of_line(self.output)?;
        let (text, after) = self.window.ahead().split_at(length);
        let is_indented = text.trim_ascii() == b"{" || matches!(after.get(1), Some(b' ' | b'\t' | b'"'));
        if is_indented || flaw.line > self.window.line + SWALLOWED_LINES {
            return Err(stopped(flaw));
        }
        let failure = Failure::input(format!("{}: mend or remove the line", flaw.cause)).at_line(self.window.line);
        self.output.report(&failure);
        self.records.count += 1;
        if self.output.json {
            let text = String::from_utf8_lossy(text.trim_ascii());
            self.output.value(&Value::map([("input", (&*text).into()), ("error", failure.code.into())]))?;
        }
        self.pass(length)
    }

    fn copy(&mut self, depth: usize) -> Outcome {
        match self.peek()? {
            Some(b'[') if depth > 0 => self.items(|walk| walk.copy(depth - 1)),
            Some(b'{') if depth > 0 => self.members(|walk, _| walk.copy(depth - 1)),
            _ => self.value().and_then(|length| self.pass(length)),
        }
    }

    fn items(&mut self, each: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        self.list(b']', each)
    }

    fn members(&mut self, mut each: impl FnMut(&mut Self, &str) -> Outcome) -> Outcome {
        self.list(b'}', |walk| {
            walk.expect(b'"', "a key")?;
            let length = walk.value()?;
            let key = unquoted(&String::from_utf8_lossy(&walk.window.ahead()[..length])).into_owned();
            walk.pass(length)?;
            walk.expect(b':', "a colon")?;
            walk.pass(1)?;
            each(walk, &key)
        })
    }

    /// Goes from the opening bracket ahead to its `close`.
    fn list(&mut self, close: u8, mut each: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        self.pass(1)?;
        if self.peek()? != Some(close) {
            each(self)?;
        }
        while self.peek()? != Some(close) {
            self.expect(b',', "a comma or a closing bracket")?;
            self.pass(1)?;
            if self.peek()? == Some(close) {
                return Err(stopped(Flaw::not_json("trailing comma", self.window.line)));
            }
            each(self)?;
        }
        self.pass(1)
    }

    fn expect(&mut self, wanted: u8, name: &str) -> Outcome {
        match self.peek()? {
            Some(next) if next == wanted => Ok(()),
            Some(_) => Err(stopped(Flaw::not_json(&format!("expected {name}"), self.window.line))),
            None => Err(stopped(self.window.cut_short())),
        }
    }

    fn value(&mut self) -> Outcome<usize> {
        self.window.value(self.output)?.map_err(stopped)
    }

    /// Passes over space, and gives the byte after it.
    fn peek(&mut self) -> Outcome<Option<u8>> {
        loop {
            self.pass(self.window.ahead().iter().take_while(|byte| b" \t\r\n".contains(byte)).count())?;
            if !self.window.ahead().is_empty() || !self.window.grow(self.output)? {
                return Ok(self.window.ahead().first().copied());
            }
        }
    }

    /// Copies bytes that are outside any record, unless `--json` asks for the records alone.
    fn pass(&mut self, length: usize) -> Outcome {
        let bytes = self.window.take(length);
        if self.output.json { Ok(()) } else { self.output.bytes(bytes) }
    }
}

fn stopped(flaw: Flaw) -> Failure {
    Failure::input(format!("{}: mend the file, or export it again. The output is incomplete", flaw.cause))
        .at_line(flaw.line)
}
