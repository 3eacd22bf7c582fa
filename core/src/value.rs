//! Results with several parts, as dynamic languages and JSON take them. Each binding converts a [`Value`] in one place.

use crate::{Time, Uuid, text::ascii};

/// A result, or part of one.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None` or `null`.
    Nothing,
    /// A boolean.
    Flag(bool),
    /// An integer that a JavaScript number holds.
    Integer(i64),
    /// A number that may have a fraction.
    Float(f64),
    /// An integer that JavaScript gets as a bigint, and JSON as a string.
    Big(u128),
    /// A string.
    Text(String),
    /// A `uuid.UUID`; in JavaScript and JSON, its text.
    Uuid(Uuid),
    /// A datetime or a `Date`; nothing, if that type can't hold it.
    Time(Time),
    /// A list or an array.
    List(Vec<Value>),
    /// Values by name, in order.
    Map(Vec<(String, Value)>),
}

impl Value {
    /// A [`Value::Map`].
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// The `unix_ms` and `time` entries that every decoded result has.
    pub fn when(time: Option<Time>) -> [(&'static str, Value); 2] {
        [("unix_ms", time.map(|time| Self::Integer(time.unix_ms())).into()), ("time", time.map(Self::Time).into())]
    }

    /// A field's value, which has 53 bits at most.
    pub fn field(value: impl Into<u64>) -> Self {
        Self::Integer(value.into() as i64)
    }

    /// A [`Value::List`].
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// One part of a decoded ID. Unlike a [`Value`] it owns nothing, so a binding can convert it without allocating.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// ASCII text.
    Text(&'a [u8]),
    /// An integer that a JavaScript number holds.
    Integer(Option<i64>),
    /// As [`Value::Time`].
    Time(Option<Time>),
    /// As [`Value::Uuid`].
    Uuid(Uuid),
}

impl From<Part<'_>> for Value {
    fn from(part: Part) -> Self {
        match part {
            Part::Text(text) => ascii(text).into(),
            Part::Integer(integer) => integer.map(Self::Integer).into(),
            Part::Time(time) => time.map(Self::Time).into(),
            Part::Uuid(uuid) => Self::Uuid(uuid),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}
