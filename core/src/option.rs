//! Checks of options' values, so that typed and dynamic callers get the same messages.

use crate::text::{list, trim};
use crate::{Error, Quoted, Result, error};
use std::{fmt::Display, ops::RangeInclusive, time::Duration};

/// `value`, if it is in `range`.
pub fn within(option: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(option, &value, range)) }
}

/// As [`within`], for an option that counts milliseconds.
pub fn within_ms(option: &str, value: Duration, range: RangeInclusive<u64>) -> Result<u64> {
    within(option, value.as_millis().try_into().unwrap_or(u64::MAX), range)
}

/// The error for a value that is not a whole number in `range`.
pub fn out_of_range(option: &str, value: &dyn Display, range: RangeInclusive<u64>) -> Error {
    let (low, high) = range.into_inner();
    error!(InvalidOption, "`{option}` is {value}, but must be a whole number from {low} to {high}")
}

/// The choice that `word` names.
pub fn choose<T: Copy>(option: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    let trimmed = trim(word);
    let chosen = choices.iter().find(|(name, _)| *name == trimmed);
    chosen.map(|(_, value)| *value).ok_or_else(|| not_a_choice(option, &Quoted(word), choices))
}

/// The error for a value that is none of the `choices`.
pub fn not_a_choice<T>(option: &str, value: &dyn Display, choices: &[(&str, T)]) -> Error {
    let words = list(choices.iter().map(|(word, _)| *word));
    error!(InvalidOption, "`{option}` is {value}, but must be one of: {words}")
}
