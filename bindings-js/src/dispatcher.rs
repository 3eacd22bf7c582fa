//! Runs the call that is on the wire, and keeps the objects that JavaScript has numbers for.

use crate::arguments::Kept;
use crate::call::{Call, Function, Subject};
use crate::results::Results;
use crate::wire::{Cell, Wire};
use snowmint_core::{Value, error};

/// The numbers of the two functions that are the dispatcher's own. The first gives the number of any other, by its name.
const FIND: usize = 0;
const FREE: usize = 1;

/// What one copy of the JavaScript has asked Rust to remember.
pub struct Dispatcher {
    /// Those that have been found. Their numbers start after [`FREE`].
    functions: Vec<Function>,
    kept: Kept,
    free_numbers: Vec<usize>,
    text: Vec<u8>,
}

impl Dispatcher {
    /// It remembers nothing yet.
    pub const EMPTY: Self =
        Self { functions: Vec::new(), kept: Vec::new(), free_numbers: Vec::new(), text: Vec::new() };

    /// Runs the call, which is to a function of one of the `subjects`, and gives the joined texts of its results.
    #[inline(always)]
    pub fn run(&mut self, wire: &mut Wire, subjects: &[Subject]) -> &[u8] {
        let Wire { request, results: cells } = wire;
        self.text.clear();
        cells[0] = Cell::NOTHING;
        let results = Results { cells, count: 0, text: &mut self.text };
        let free_number = self.free_numbers.last().copied().unwrap_or(self.kept.len());
        let mut call = Call { request, kept: &self.kept, results, new_object: None, free_number };

        let number = request.head.tag as usize;
        let outcome = match self.functions.get(number.wrapping_sub(FREE + 1)) {
            Some(function) => function(&mut call),
            None if number == FIND => {
                let found = find(&mut self.functions, subjects, call.at(0).text().unwrap_or_default());
                call.give(found.map(|number| Value::Integer(number as i64)).into())
            }
            None => Ok(()),
        };
        let Call { mut results, new_object, .. } = call;
        let is_too_long = results.count > results.cells.len();
        if let Some(error) = outcome.err().or_else(|| is_too_long.then(too_long)) {
            results.count = 0;
            results.text.clear();
            results.error(&error);
        } else if let Some(object) = new_object {
            match self.free_numbers.pop() {
                Some(number) => self.kept[number] = Some(object),
                None => self.kept.push(Some(object)),
            }
        } else if number == FREE {
            self.free(request.cells[0].start as usize);
        }
        &self.text
    }

    fn free(&mut self, number: usize) {
        if self.kept.get_mut(number).and_then(Option::take).is_some() {
            self.free_numbers.push(number);
        }
    }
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
