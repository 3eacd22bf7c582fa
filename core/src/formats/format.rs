//! What each format says about itself. `kinds.rs` makes a row of the table from it.

use super::shape::Shape;
use crate::{Error, Part, Quoted, Result, Time, Value, error};
use std::{fmt::Display, ops::Range};

/// The name and the width of each run of bits in an ID, from high bits to low.
pub type Widths = Vec<(&'static str, u32)>;

/// What `identify` learns from a text that has a format's form.
pub struct Clue {
    /// A sentence or two for a person.
    pub note: String,
    /// When the format was invented. An ID that is dated earlier is probably something else.
    pub first_year: i64,
    /// Whether nothing else has this form.
    pub is_proof: bool,
}

impl Clue {
    /// A clue that is no proof.
    pub fn since(first_year: i64, note: &str) -> Option<Self> {
        Some(Self { note: note.into(), first_year, is_proof: false })
    }
}

/// An ID that has a fixed shape. Reading one never builds a message, so that a "no" is as cheap as a "yes".
pub trait Format: Sized {
    /// Its name in every tool.
    const NAME: &str;
    /// Its name in a sentence.
    const TITLE: &str;
    /// What to pass, for the message that refuses a value.
    const FORM: &str;
    /// One ID.
    const EXAMPLE: &str;
    /// How many bytes it has in binary, if it has such a form.
    const BYTES: Option<usize> = None;
    /// Whether its time can be finer than a millisecond.
    const HAS_MICROSECONDS: bool = false;
    /// How SQL reads it, if it can.
    const SQL: Option<&Shape> = None;

    /// Reads any of its spellings.
    fn from_text(text: &[u8]) -> Option<Self>;

    /// Reads its binary form.
    fn from_binary(_bytes: &[u8]) -> Option<Self> {
        None
    }

    /// When it was made, if it says.
    fn time(&self) -> Option<Time>;

    /// Passes on each thing that decoding it returns, by name. Among these are `id`, `unix_ms` and `time`.
    fn parts(&self, each: impl FnMut(&'static str, Part));

    /// What a table shows beside its time. Every ID of the format gives the same names.
    fn cells(&self) -> Vec<(&'static str, Value)> {
        let mut cells = Vec::new();
        self.parts(|name, part| {
            cells.extend((!["id", "unix_ms", "time"].contains(&name)).then(|| (name, part.into())))
        });
        cells
    }

    /// Its bits, highest byte first, and what they mean.
    fn anatomy(&self) -> (Vec<u8>, Widths);

    /// What `identify` says of it, unless its form says nothing.
    fn clue(&self) -> Option<Clue> {
        Clue::since(1970, &format!("It has the form of {} IDs.", Self::TITLE))
    }

    /// The ends of the range of IDs whose time is in `times`, as text. `prefix` is for a format that has one.
    fn text_bounds(_times: Range<Time>, _prefix: Option<&str>) -> Result<Range<String>> {
        Err(no_bounds(Self::NAME))
    }

    /// As [`Format::from_text`], with a message.
    fn parse(text: &str) -> Result<Self> {
        Self::from_text(text.as_bytes()).ok_or_else(|| Self::refuse(&Quoted(text)))
    }

    /// The error for a value that is not of this format.
    #[cold]
    fn refuse(value: &dyn Display) -> Error {
        let article = if Self::TITLE.starts_with('O') { "an" } else { "a" };
        error!(InvalidId, "{value} is not {article} {}: pass {}", Self::TITLE, Self::FORM)
    }
}

pub(super) fn no_bounds(name: &str) -> Error {
    error!(InvalidOption, "there are no bounds for {name} IDs: select their rows by a column of times")
}

/// A range of IDs as text, for a format that has no prefix.
pub(super) fn unprefixed(ids: Range<impl Display>, prefix: Option<&str>) -> Result<Range<String>> {
    match prefix {
        None => Ok(ids.start.to_string()..ids.end.to_string()),
        Some(_) => Err(error!(InvalidOption, "these IDs have no `prefix`: drop it")),
    }
}

/// The two parts that give an ID's time.
#[inline(always)]
pub(super) fn time_parts(time: Option<Time>, each: &mut impl FnMut(&'static str, Part)) {
    each("unix_ms", Part::Integer(time.map(Time::unix_ms)));
    each("time", Part::Time(time));
}
