//! What a function that JavaScript calls is given.

use crate::arguments::{Argument, Request};
use crate::results::Results;
use crate::wire::Cell;
use snowmint_bindings::{Input, formats, generators::followed_time};
use snowmint_core::snowflake::issuing::Run;
use snowmint_core::{Error, Format, Minter, Part, Result, Time, Value};
use std::any::Any;

/// A function that JavaScript calls. It reads each result by its place, and the first is `null` if there is none.
pub type Function = fn(&mut Call) -> Result<()>;

/// Finds one of a topic's functions by name.
pub type Subject = fn(name: &str) -> Option<Function>;

/// What Node and wasm each provide for making new IDs.
pub trait Platform {
    /// Runs `make` with a minter: the process's own, or one that is kept for the `followed` time of a test's clock.
    fn mint<T>(followed: Option<Time>, make: impl FnOnce(&mut Minter) -> Result<T>) -> Result<T>;

    /// The system's time.
    fn now() -> Time;

    /// The machine and process bytes of a legacy ObjectId.
    fn legacy_origin() -> Result<u64>;
}

/// A call in progress.
pub struct Call<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) results: Results<'a>,
    /// An object to keep once the call is over.
    pub(crate) new_object: &'a mut Option<Box<dyn Any>>,
    pub(crate) free_numbers: &'a Vec<usize>,
}

impl<'a> Call<'a> {
    /// One argument, which is nothing if it was left out.
    #[inline]
    pub fn argument(&self, index: usize) -> Argument<'a> {
        let cell = self.request.cells[1..].get(index).filter(|_| index < self.request.cells[0].length as usize);
        Argument { cell: cell.unwrap_or(&Cell::NOTHING), request: self.request }
    }

    /// The value of one argument.
    #[inline]
    pub fn at(&self, index: usize) -> Input<'a> {
        self.argument(index).input()
    }

    /// The options `names`, from the arguments at `first` and after. Each of those is an object of options, or the value
    /// of the option in its own place.
    #[inline]
    pub fn options<const N: usize>(&self, first: usize, names: [&str; N]) -> Result<[Argument<'a>; N]> {
        let mut values = [self.argument(usize::MAX); N];
        for place in (0..N).filter(|place| !self.argument(first + place).is_nothing()) {
            self.argument(first + place).set_options(place, &names, &mut values)?;
        }
        Ok(values)
    }

    /// As [`Call::options`], for a function that has only one.
    #[inline]
    pub fn option(&self, index: usize, name: &str) -> Result<Input<'a>> {
        self.options(index, [name]).map(|[value]| value.input())
    }

    /// The time under `followClock`.
    #[inline]
    pub fn followed(&self) -> Result<Option<Time>> {
        let head = &self.request.cells[0];
        if head.start == 0 { Ok(None) } else { followed_time(f64::from_bits(head.word) * 1_000.0).map(Some) }
    }

    /// Runs `make` with a minter and the time. The clock is read inside, so that threads use their readings in order.
    #[inline]
    pub fn mint<P: Platform, T>(&self, make: impl FnOnce(&mut Minter, Time) -> Result<T>) -> Result<T> {
        let followed = self.followed()?;
        P::mint(followed, |minter| make(minter, followed.unwrap_or_else(P::now)))
    }

    /// Adds a result. Like the methods below it can't fail, and gives `Ok` so that a function can end with it.
    pub fn give(&mut self, value: Value) -> Result<()> {
        self.results.value(&value);
        Ok(())
    }

    /// Adds a boolean.
    #[inline]
    pub fn give_flag(&mut self, flag: bool) -> Result<()> {
        self.results.flag(flag);
        Ok(())
    }

    /// Adds an integer that a JavaScript number holds.
    #[inline]
    pub fn give_number(&mut self, integer: i64) -> Result<()> {
        self.results.part(Part::Integer(Some(integer)));
        Ok(())
    }

    /// Adds a bigint.
    #[inline]
    pub fn give_id(&mut self, id: u64) -> Result<()> {
        self.results.bigint(id.into());
        Ok(())
    }

    /// Adds UTF-8 text.
    #[inline]
    pub fn give_text(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.results.text(text.as_ref());
        Ok(())
    }

    /// Adds an error as a value. JavaScript throws it only if it is the first result.
    pub fn give_error(&mut self, error: Option<&Error>) -> Result<()> {
        match error {
            Some(error) => self.results.error(error),
            None => self.results.value(&Value::Nothing),
        }
        Ok(())
    }

    /// Adds the parts of the ID in the first argument, in their order and without their names.
    #[inline]
    pub fn give_parts<F: Format>(&mut self) -> Result<()> {
        formats::parse::<F>(&self.at(0))?.parts(|_, part| self.results.part(part));
        Ok(())
    }

    /// Adds a run of IDs: how many they are, the first, and their stride.
    pub fn give_run(&mut self, run: Run) -> Result<()> {
        self.give_number(run.count as i64)?;
        self.give_id(run.first)?;
        self.give_id(run.stride)
    }

    /// Keeps an object until JavaScript frees it, and adds its number. A call can keep only one.
    pub fn keep(&mut self, object: impl Any) -> Result<()> {
        *self.new_object = Some(Box::new(object));
        self.give_number(self.free_numbers.last().copied().unwrap_or(self.request.kept.len()) as i64)
    }
}
