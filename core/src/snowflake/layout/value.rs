//! The values that callers give for fields.

use crate::Quoted;
use crate::text::{contains, digits, trim};
use std::fmt;

/// A value for a field: an integer, its digits as an environment variable holds them, or one of the field's labels.
/// Calls take anything that converts to one, and check it against the field.
///
/// ```
/// use snowmint::{FieldValue, Layout};
///
/// let layout: Layout = "time:41,kind:2(order=1|refund=2),sequence:12;tick=1ms;epoch=2026-01-01".parse()?;
/// let fields = [("kind", FieldValue::from("refund")), ("sequence", FieldValue::from(7))];
/// assert_eq!(layout.compose(layout.epoch(), fields)?, 2 << 12 | 7);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct FieldValue(Given);

#[derive(Clone, PartialEq, Eq)]
enum Given {
    Integer(i128),
    Text(String),
    /// Something else from a dynamic language, described for a message.
    Unusable(String),
}

/// A field's name, and a value for it.
pub type NamedValue = (String, FieldValue);

/// Collects the pairs that a public call takes.
pub fn named_values(fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<FieldValue>)>) -> Vec<NamedValue> {
    fields.into_iter().map(|(name, value)| (name.as_ref().into(), value.into())).collect()
}

impl FieldValue {
    /// A value that every field refuses, in its turn among the other checks.
    #[doc(hidden)]
    pub fn unusable(shown: String) -> Self {
        Self(Given::Unusable(shown))
    }

    /// Its text if that is a URL, which a generator takes for the store to lease the field from.
    #[doc(hidden)]
    pub fn url(&self) -> Option<&str> {
        match &self.0 {
            Given::Text(text) if contains(text, "://") => Some(text),
            _ => None,
        }
    }

    /// The number that it stands for, in a field with these labels.
    pub(super) fn resolve(&self, labels: &[(String, u64)]) -> Option<u64> {
        match &self.0 {
            Given::Integer(integer) => u64::try_from(*integer).ok(),
            Given::Text(text) => {
                let labelled = || labels.iter().find(|(label, _)| label == trim(text)).map(|(_, value)| *value);
                digits(trim(text)).or_else(labelled)
            }
            Given::Unusable(_) => None,
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for FieldValue {
            fn from(integer: $integer) -> Self {
                Self(Given::Integer(integer as i128))
            }
        }
    )*};
}
from_integers!(u8, u16, u32, u64, usize, i16, i32, i64);

impl From<&str> for FieldValue {
    fn from(text: &str) -> Self {
        Self(Given::Text(text.into()))
    }
}

impl From<String> for FieldValue {
    fn from(text: String) -> Self {
        Self(Given::Text(text))
    }
}

/// Lets a call take a borrowed map of values.
impl<T: Clone + Into<FieldValue>> From<&T> for FieldValue {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Given::Integer(integer) => integer.fmt(f),
            // No label has these, and a store's address in any other form does.
            Given::Text(text) if text.bytes().any(|byte| b":=@".contains(&byte)) => {
                f.write_str("text that may hold a password")
            }
            Given::Text(text) => Quoted(text).fmt(f),
            Given::Unusable(shown) => f.write_str(shown),
        }
    }
}

impl fmt::Debug for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
