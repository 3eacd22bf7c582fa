//! Finds the values in a row, a log line, a sentence or a link to an unknown site.

use super::Confidence::{Likely, Possible};
use super::numbers::is_future;
use super::{Kind, Reading, dates, unwrap, uuids, values};
use crate::Time;
use crate::exports::{binary::Binary, wrappers};

/// Text that is no value is cut at the first of these, and each piece that is still none at the next. The order keeps
/// links, base64 and `1,234` whole for as long as they could be read.
const SEPARATORS: [fn(char) -> bool; 4] =
    [ends_word, |c| matches!(c, ',' | ';'), |c| "/\\?#&=:!".contains(c), |c| !c.is_ascii() && c != '…'];

pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || "\"'`“”‘’()[]{}<>|*".contains(c)
}

/// The best reading of every value comes before the second best of any, so that one number's guesses bury no other.
pub fn read(line: &str, now: Time) -> Vec<Reading> {
    let mut search = Search { line, now, read_to: 0, values: Vec::new() };
    search.cut(line, &SEPARATORS);
    let mut values = search.values;
    if values.len() > 1 {
        values.iter_mut().flatten().for_each(|reading| doubt_among_others(reading, now));
    }
    values.sort_by_key(|readings| readings[0].kind.is_time());
    let mut ranked: Vec<_> = values.into_iter().flat_map(|readings| readings.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, reading)| reading).collect()
}

/// Beside other values, ten digits that would be a time to come are as often a phone number or an account.
fn doubt_among_others(reading: &mut Reading, now: Time) {
    let is_ahead = reading.time.is_some_and(|time| is_future(time, now));
    if is_ahead && matches!(reading.kind, Kind::Timestamp(Some(_))) && reading.confidence == Likely {
        reading.confidence = Possible;
    }
}

struct Search<'a> {
    line: &'a str,
    now: Time,
    /// Where the last date or binary value ended. Each goes on past its piece, to its time of day or its subtype.
    read_to: usize,
    values: Vec<Vec<Reading>>,
}

impl Search<'_> {
    /// `text` is a slice of the line.
    fn cut(&mut self, text: &str, separators: &[fn(char) -> bool]) {
        let Some((separator, finer)) = separators.split_first() else { return };
        for piece in text.split(separator).filter(|piece| !piece.is_empty()) {
            let found_before = self.values.len();
            let is_word = separators.len() == SEPARATORS.len();
            let was_tried = !is_word && piece == text;
            if was_tried || !self.take(piece) {
                self.cut(piece, finer);
                // A link leads from the general to the particular, so its last value is the one that it is about.
                if is_word && piece.contains('/') {
                    self.values[found_before..].reverse();
                }
            }
        }
    }

    /// Whether `piece` is a value.
    fn take(&mut self, piece: &str) -> bool {
        let start = piece.as_ptr().addr() - self.line.as_ptr().addr();
        if start < self.read_to {
            return false;
        }
        let (before, rest) = self.line.split_at(start);
        if let Some(date) = dates::read_start(rest) {
            self.read_to = start + date.id.len();
            self.add(vec![date]);
            return false;
        }
        if let Some((binary, after)) = Binary::read_start(rest) {
            self.read_to = self.line.len() - after.len();
            self.add(uuids::of_binary(&binary, self.now));
            return false;
        }
        // A link whose ID has commas between its thousands would be read as far as the first.
        let digits = piece.bytes().rev().take_while(u8::is_ascii_digit).count();
        if (1..=3).contains(&digits) && matches!(rest.as_bytes()[piece.len()..], [b',', b'0'..=b'9', ..]) {
            return false;
        }
        let read = |text| values::read(unwrap(text).0, wrappers::open_at_end(before), self.now);
        let readings = [Some(piece), after_key(piece), after_words(piece)]
            .into_iter()
            .flatten()
            .map(read)
            .find(|found| !found.is_empty());
        // Long names fit these alphabets, so inside other text it takes a plausible date too.
        let is_name =
            |reading: &Reading| matches!(reading.kind, Kind::Ksuid | Kind::Xid) && reading.confidence == Possible;
        readings.filter(|readings| !is_name(&readings[0])).map(|readings| self.add(readings)).is_some()
    }

    fn add(&mut self, readings: Vec<Reading>) {
        // A link in Markdown often has itself for its text.
        if !readings.is_empty() && !self.values.contains(&readings) {
            self.values.push(readings);
        }
    }
}

/// The value in `url=…` or `url:…`, unless that is a date, which may go on past its piece.
fn after_key(piece: &str) -> Option<&str> {
    let (key, value) = piece.split_once(['=', ':', '：'])?;
    (key.chars().all(|c| c.is_alphanumeric() || c == '_') && dates::read_start(value).is_none()).then_some(value)
}

/// A link that follows other words directly, as it does in languages that are written without spaces.
fn after_words(piece: &str) -> Option<&str> {
    let (words, link) = piece.split_at(piece.find("http")?);
    (!words.is_empty() && !words.contains('/')).then_some(link)
}
