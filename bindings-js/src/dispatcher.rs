//! Runs the call that is on the wire, and keeps the objects that JavaScript has numbers for.

use crate::arguments::{Kept, Request};
use crate::call::{Call, Function, Subject};
use crate::results::Results;
use crate::wire::{Cell, Wire};
use snowmint_core::Result;
use std::any::Any;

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
    ascii: Vec<[u8; 16]>,
    text: Vec<u8>,
}

impl Dispatcher {
    /// It remembers nothing yet.
    pub const EMPTY: Self =
        Self { functions: Vec::new(), kept: Vec::new(), free_numbers: Vec::new(), ascii: Vec::new(), text: Vec::new() };

    /// Runs the call, which has `text_length` units of text and is to a function of one of the `subjects`. It gives the
    /// joined texts of the results.
    #[inline]
    pub fn run(&mut self, wire: &mut Wire, text_length: usize, subjects: &[Subject]) -> &[u8] {
        let Wire { request: cells, results, bytes, units } = wire;
        let ascii = narrowed(units, text_length, &mut self.ascii);
        let request = &Request { cells, bytes, units, ascii, kept: &self.kept };
        self.text.clear();
        results[0] = Cell::NOTHING;
        let results = Results { cells: results, count: 0, text: &mut self.text, units: 0 };
        let mut new_object = None;
        let call = &mut Call { request, results, new_object: &mut new_object, free_numbers: &self.free_numbers };

        let number = cells[0].tag as usize;
        let outcome = match self.functions.get(number.wrapping_sub(FREE + 1)) {
            Some(function) => function(call),
            None if number == FIND => find(&mut self.functions, subjects, call),
            None => Ok(()),
        };
        if outcome.is_err() || call.results.count > call.results.cells.len() {
            call.results.fail(outcome);
        } else if let Some(object) = new_object {
            self.keep(object);
        } else if number == FREE {
            self.free(f64::from_bits(cells[1].word) as usize);
        }
        &self.text
    }

    /// The object that has this number, if that is a `T`.
    pub fn kept<T: Any>(&self, number: usize) -> Option<&T> {
        self.kept.get(number)?.as_ref()?.downcast_ref()
    }

    /// Gives it the number that [`Call::keep`] has announced.
    #[cold]
    fn keep(&mut self, object: Box<dyn Any>) {
        match self.free_numbers.pop() {
            Some(number) => self.kept[number] = Some(object),
            None => self.kept.push(Some(object)),
        }
    }

    #[cold]
    fn free(&mut self, number: usize) {
        if self.kept.get_mut(number).and_then(Option::take).is_some() {
            self.free_numbers.push(number);
        }
    }
}

/// The first `length` units as text, if they are ASCII. Any other unit becomes a byte that UTF-8 never has.
#[inline]
fn narrowed<'a>(units: &[u16], length: usize, room: &'a mut Vec<[u8; 16]>) -> Option<&'a str> {
    if length == 0 {
        return Some("");
    }
    // Whole blocks, since the processor does a block in the time of one unit.
    let blocks = units.as_chunks::<16>().0.get(..length.div_ceil(16))?;
    room.clear();
    room.extend(blocks.iter().map(|block| block.map(|unit| if unit < 0x80 { unit as u8 } else { 0xff })));
    str::from_utf8(room.as_flattened().get(..length)?).ok()
}

#[cold]
fn find(functions: &mut Vec<Function>, subjects: &[Subject], call: &mut Call) -> Result<()> {
    let name = call.at(0);
    let Some(function) = subjects.iter().find_map(|subject| subject(name.text()?)) else { return Ok(()) };
    functions.push(function);
    call.give_number((FREE + functions.len()) as i64)
}
