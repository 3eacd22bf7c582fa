//! Runs the call that is on the wire, and keeps the objects that JavaScript has numbers for.

use crate::arguments::{Kept, Request};
use crate::call::{Call, Function, Subject};
use crate::results::Results;
use crate::wire::{Cell, Wire};
use snowmint_core::error;

/// The numbers of the two functions that are the dispatcher's own. The first gives the number of any other, by its name.
const FIND: usize = 0;
const FREE: usize = 1;

/// What one copy of the JavaScript has asked Rust to remember.
pub struct Dispatcher {
    /// Those that have been found. Their numbers start after [`FREE`].
    functions: Vec<Function>,
    kept: Kept,
    free_numbers: Vec<usize>,
    /// Room for the request's text as bytes, and for that of the results.
    ascii: Vec<u8>,
    text: Vec<u8>,
}

impl Dispatcher {
    /// It remembers nothing yet.
    pub const EMPTY: Self =
        Self { functions: Vec::new(), kept: Vec::new(), free_numbers: Vec::new(), ascii: Vec::new(), text: Vec::new() };

    /// Runs the call, which has `text_length` units of text and is to a function of one of the `subjects`. It gives the
    /// joined texts of the results.
    #[inline(always)]
    pub fn run(&mut self, wire: &mut Wire, text_length: usize, subjects: &[Subject]) -> &[u8] {
        let Wire { request: request_cells, results: cells, bytes, units } = wire;
        let units = units.get(..text_length).unwrap_or_default();
        let request =
            &Request { cells: request_cells, bytes, units, ascii: narrowed(units, &mut self.ascii), kept: &self.kept };
        self.text.clear();
        cells[0] = Cell::NOTHING;
        let results = Results { cells, count: 0, text: &mut self.text, units: 0 };
        let free_number = self.free_numbers.last().copied().unwrap_or(self.kept.len());
        let mut call = Call { request, results, new_object: None, free_number };

        let number = request.cells[0].tag as usize;
        let outcome = match self.functions.get(number.wrapping_sub(FREE + 1)) {
            Some(function) => function(&mut call),
            None if number == FIND => {
                let found = find(&mut self.functions, subjects, call.at(0).text().unwrap_or_default());
                found.map_or(Ok(()), |number| call.give_number(number as i64))
            }
            None => Ok(()),
        };
        let Call { mut results, new_object, .. } = call;
        let is_too_long = results.count > results.cells.len();
        if let Some(error) = outcome.err().or_else(|| is_too_long.then(too_long)) {
            (results.count, results.units) = (0, 0);
            results.text.clear();
            results.error(&error);
        } else if let Some(object) = new_object {
            match self.free_numbers.pop() {
                Some(number) => self.kept[number] = Some(object),
                None => self.kept.push(Some(object)),
            }
        } else if number == FREE {
            self.free(f64::from_bits(request_cells[1].word) as usize);
        }
        &self.text
    }

    fn free(&mut self, number: usize) {
        if self.kept.get_mut(number).and_then(Option::take).is_some() {
            self.free_numbers.push(number);
        }
    }
}

/// The text, if it is ASCII. Any other unit becomes a byte that UTF-8 never has.
#[inline(always)]
fn narrowed<'a>(units: &[u16], room: &'a mut Vec<u8>) -> Option<&'a str> {
    if units.is_empty() {
        return Some("");
    }
    room.clear();
    room.extend(units.iter().map(|unit| if *unit < 0x80 { *unit as u8 } else { 0xff }));
    str::from_utf8(room).ok()
}

#[cold]
fn find(functions: &mut Vec<Function>, subjects: &[Subject], name: &str) -> Option<usize> {
    functions.push(subjects.iter().find_map(|subject| subject(name))?);
    Some(FREE + functions.len())
}

#[cold]
fn too_long() -> snowmint_core::Error {
    error!(InvalidId, "the result is over the limit of what one call returns: pass less at a time")
}
