//! The form that every stored record has: a version, and words like `name=value`.

use super::JobError;
use snowmint_core::{Code, Error, Quoted};

pub const VERSION: &str = "v1";

/// The words of a record.
pub struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// Hands the words to `build`. A record that can't be read is an error, and never counts as missing.
    pub fn parse<T>(text: &'a str, code: Code, build: impl FnOnce(Self) -> Option<T>) -> Result<T, JobError> {
        let words = text.strip_prefix(VERSION).and_then(|rest| rest.strip_prefix(' ')).unwrap_or_default();
        build(Self(words)).ok_or_else(|| {
            let message = format!("the store's record {} is damaged, or from a later snowmint", Quoted(text));
            JobError::Refused(Error::new(code, format_args!("{message}")))
        })
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }

    /// A word that must be there, and whose value may be empty.
    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Option<Option<T>> {
        match self.get(name)? {
            "" => Some(None),
            text => read(text).map(Some),
        }
    }
}

pub fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
