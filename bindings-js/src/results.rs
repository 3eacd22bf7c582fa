//! Writes a call's results to the wire.

use crate::wire::{Cell, tag};
use snowmint_core::formats::uuid;
use snowmint_core::text::ascii;
use snowmint_core::{Error, Part, Result, Time, Value, error};

/// The last millisecond that a `Date` holds, on either side of 1970.
const MAX_DATE_MS: u64 = 8_640_000_000_000_000;

/// Whether a `Date` can hold `time`.
pub fn fits_a_date(time: Time) -> bool {
    time.unix_ms().unsigned_abs() <= MAX_DATE_MS
}

/// The results so far.
pub struct Results<'a> {
    pub cells: &'a mut [Cell],
    /// It goes on counting when the cells are full.
    pub count: usize,
    /// All their texts, which JavaScript gets as one string, and the length of that.
    pub text: &'a mut Vec<u8>,
    pub units: usize,
}

impl Results<'_> {
    #[inline]
    fn cell(&mut self, tag: u32, start: usize, length: usize, word: u64) {
        if let Some(cell) = self.cells.get_mut(self.count) {
            *cell = Cell { tag, start: start as u32, length: length as u32, word };
        }
        self.count += 1;
    }

    /// `text` is UTF-8.
    #[inline]
    pub fn text(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        let units = if text.is_ascii() { text.len() } else { ascii(text).encode_utf16().count() };
        self.cell(tag::TEXT, self.units, units, 0);
        self.units += units;
    }

    #[inline]
    pub fn part(&mut self, part: Part) {
        match part {
            Part::Text(text) => self.text(text),
            Part::Uuid(uuid) => self.text(&uuid::to_ascii(uuid)),
            Part::Integer(Some(integer)) => self.cell(tag::NUMBER, 0, 0, (integer as f64).to_bits()),
            Part::Time(Some(time)) if fits_a_date(time) => {
                self.cell(tag::DATE, 0, 0, (time.unix_ms() as f64).to_bits())
            }
            Part::Integer(None) | Part::Time(_) => self.cell(tag::NOTHING, 0, 0, 0),
        }
    }

    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.cell(tag::FLAG, 0, flag.into(), 0);
    }

    #[inline]
    pub fn bigint(&mut self, integer: u128) {
        self.cell(
            if integer >> 64 == 0 { tag::BIGINT } else { tag::WIDE },
            0,
            (integer >> 64) as usize,
            integer as u64,
        );
    }

    pub fn value(&mut self, value: &Value) {
        match *value {
            Value::Nothing => self.part(Part::Integer(None)),
            Value::Flag(flag) => self.flag(flag),
            Value::Integer(integer) => self.part(Part::Integer(Some(integer))),
            Value::Float(float) => self.cell(tag::NUMBER, 0, 0, float.to_bits()),
            Value::Big(integer) => self.bigint(integer),
            Value::Text(ref text) => self.text(text.as_bytes()),
            Value::Uuid(uuid) => self.part(Part::Uuid(uuid)),
            Value::Time(time) => self.part(Part::Time(Some(time))),
            Value::List(ref items) => self.list(items),
            Value::Map(ref entries) => self.entries(entries),
        }
    }

    fn list(&mut self, items: &[Value]) {
        self.cell(tag::LIST, 0, items.len(), 0);
        items.iter().for_each(|item| self.value(item));
    }

    fn entries(&mut self, entries: &[(String, Value)]) {
        self.cell(tag::ENTRIES, 0, entries.len(), 0);
        for (name, value) in entries {
            self.text(name.as_bytes());
            self.value(value);
        }
    }

    /// Puts an error in place of the results: the function's own, or else that they were too many.
    #[cold]
    pub fn fail(&mut self, outcome: Result<()>) {
        let too_many =
            || error!(InvalidId, "the result is over the limit of what one call returns: pass less at a time");
        (self.count, self.units) = (0, 0);
        self.text.clear();
        self.error(&outcome.err().unwrap_or_else(too_many));
    }

    pub fn error(&mut self, error: &Error) {
        self.cell(tag::ERROR, 0, 0, 0);
        self.text(error.code().as_str().as_bytes());
        self.text(error.message().as_bytes());
    }
}
