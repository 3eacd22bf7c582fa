//! `next` and `Layout.decode`, for a binding that gives them functions of their own and so skips the dispatcher.
//!
//! The one argument is a 64-bit word in the first cell, or else text. The results are as the dispatcher's would be. Where
//! there are none, JavaScript asks the dispatcher, which then waits or gives the error.

use crate::wire::{Cell, Wire, tag};
use snowmint_core::{Encoding, Layout};

impl Wire {
    /// Gives the ID that `take` makes of the field bits.
    #[inline]
    pub fn issue(&mut self, take: impl FnOnce(u64) -> Option<u64>) {
        match take(self.request[0].word) {
            Some(id) => (self.results[0].tag, self.results[0].word) = (tag::BIGINT, id),
            None => self.results[0] = Cell::NOTHING,
        }
    }

    /// Gives the ID, its Unix milliseconds, and the value of each other field.
    #[inline]
    pub fn decode(&mut self, layout: &Layout, text_length: usize) {
        let id = if text_length == 0 { Some(self.request[0].word) } else { self.decimal(text_length) };
        let Some((id, Ok(time))) = id.map(|id| (id, layout.time_of(id))) else {
            return self.results[0] = Cell::NOTHING;
        };
        (self.results[0].tag, self.results[0].word) = (tag::BIGINT, id);
        self.results[1].word = (time.unix_ms() as f64).to_bits();
        for (cell, field) in self.results[2..].iter_mut().zip(layout.value_fields()) {
            cell.word = (field.read(id) as i64 as f64).to_bits();
        }
    }

    #[inline]
    fn decimal(&self, length: usize) -> Option<u64> {
        let start: [u8; 32] = std::array::from_fn(|index| self.units[index].min(0xff) as u8);
        let as_ascii = start.get(..length).filter(|text| text.is_ascii());
        match as_ascii {
            Some(text) => Encoding::Decimal.read(text),
            None => Encoding::Decimal.read(String::from_utf16(&self.units[..length]).ok()?.as_bytes()),
        }
    }
}
