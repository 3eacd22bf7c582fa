//! What a function that JavaScript calls is given.

use crate::arguments::{Argument, Kept};
use crate::results::Results;
use crate::wire::{Cell, Request, tag};
use snowmint_bindings::{Input, formats, generators::followed_time};
use snowmint_core::snowflake::issuing::Run;
use snowmint_core::{Error, Format, Minter, Result, Time, Value};
use std::any::Any;

/// A function that JavaScript calls. That call returns its first result or else null, and `take` gives each of the others.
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
    pub(crate) request: &'a Request,
    pub(crate) kept: &'a Kept,
    pub(crate) results: Results<'a>,
    /// An object to keep once the call is over, and the number that it will have.
    pub(crate) new_object: Option<Box<dyn Any>>,
    pub(crate) free_number: usize,
}

impl<'a> Call<'a> {
    /// One argument, which is nothing if it was left out.
    #[inline(always)]
    pub fn argument(&self, index: usize) -> Argument<'a> {
        let cell = self.request.cells.get(index).filter(|_| index < self.request.head.length as usize);
        Argument { cell: cell.unwrap_or(&Cell::NOTHING), request: self.request, kept: self.kept }
    }

    /// The value of one argument.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn at(&self, index: usize) -> Input<'a> {
        self.argument(index).input()
    }

    /// The options `names`, from the arguments at `first` and after. Each of those is an object of options, or the value
    /// of the option in its own place.
    #[inline(always)]
    pub fn options<const N: usize>(&self, first: usize, names: [&str; N]) -> Result<[Argument<'a>; N]> {
        let mut values = [self.argument(usize::MAX); N];
        for place in (0..N).filter(|place| !self.argument(first + place).is_nothing()) {
            self.argument(first + place).set_options(place, &names, &mut values)?;
        }
        Ok(values)
    }

    /// As [`Call::options`], for a function that has only one.
    #[inline(always)]
    pub fn option(&self, index: usize, name: &str) -> Result<Input<'a>> {
        self.options(index, [name]).map(|[value]| value.input())
    }

    /// The time under `followClock`.
    #[inline(always)]
    pub fn followed(&self) -> Result<Option<Time>> {
        let Cell { start: is_following, word, .. } = self.request.head;
        (is_following == 1).then(|| followed_time(f64::from_bits(word) * 1_000.0)).transpose()
    }

    /// Runs `make` with a minter and the time. The clock is read inside, so that threads use their readings in order.
    #[inline(always)]
    pub fn mint<P: Platform, T>(&self, make: impl FnOnce(&mut Minter, Time) -> Result<T>) -> Result<T> {
        let followed = self.followed()?;
        P::mint(followed, |minter| make(minter, followed.unwrap_or_else(P::now)))
    }

    /// Adds a result. Like the methods below it can't fail, and gives `Ok` so that a function can end with it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn give(&mut self, value: Value) -> Result<()> {
        self.results.value(&value);
        Ok(())
    }

    /// Adds UTF-8 text.
    #[inline(always)]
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
    #[inline(always)]
    pub fn give_parts<F: Format>(&mut self) -> Result<()> {
        formats::parse::<F>(&self.at(0))?.parts().into_iter().try_for_each(|(_, part)| self.give(part))
    }

    /// Adds a run of IDs: how many they are, the first, and their stride.
    pub fn give_run(&mut self, run: Run) -> Result<()> {
        [Value::Integer(run.count as i64), Value::Big(run.first.into()), Value::Big(run.stride.into())]
            .into_iter()
            .try_for_each(|value| self.give(value))
    }

    /// Keeps an object until JavaScript frees it, and adds the `Kept` that names it. A call can keep only one.
    pub fn keep(&mut self, object: impl Any) -> Result<()> {
        self.new_object = Some(Box::new(object));
        self.results.cell(tag::KEPT, self.free_number, 0, 0);
        Ok(())
    }
}
