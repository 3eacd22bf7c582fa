//! Coded errors.
//!
//! A message gives the value, the cause and the fix. It puts API names in `backticks`, spelt as in Python, so that a
//! binding can respell them, and users' text in "quotes".

use crate::text::contains;
use std::fmt;

/// The stable part of an error, for programs to match on.
///
/// ```
/// use snowmint::{Code, Layout};
///
/// let code = "no-such-preset".parse::<Layout>().unwrap_err().code();
/// assert_eq!((code, code.as_str()), (Code::InvalidLayout, "invalid_layout"));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// Not an ID, or not one of this layout.
    InvalidId,
    /// A floating-point number, which may have lost digits already.
    UnsafeNumber,
    /// Not a layout, or one that can't do what was asked.
    InvalidLayout,
    /// A field that is missing, unknown or out of range.
    InvalidField,
    /// Not a time, or one out of range.
    InvalidTime,
    /// An unknown option, or a bad value for one.
    InvalidOption,
    /// The clock is further behind than the generator may tolerate.
    ClockMovedBackwards,
    /// The clock is outside the layout's years.
    LayoutExpired,
    /// The tick is full and the generator does not wait.
    SequenceExhausted,
    /// The record of issued IDs can't be used.
    StateUnavailable,
    /// No worker could be leased in time.
    LeaseUnavailable,
    /// The store of a segment can't be used.
    StoreUnavailable,
}

impl Code {
    /// The code as users see it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidId => "invalid_id",
            Self::UnsafeNumber => "unsafe_number",
            Self::InvalidLayout => "invalid_layout",
            Self::InvalidField => "invalid_field",
            Self::InvalidTime => "invalid_time",
            Self::InvalidOption => "invalid_option",
            Self::ClockMovedBackwards => "clock_moved_backwards",
            Self::LayoutExpired => "layout_expired",
            Self::SequenceExhausted => "sequence_exhausted",
            Self::StateUnavailable => "state_unavailable",
            Self::LeaseUnavailable => "lease_unavailable",
            Self::StoreUnavailable => "store_unavailable",
        }
    }

    /// Whether the caller's input is at fault, rather than the clock or the host.
    pub fn blames_input(self) -> bool {
        use Code::*;
        matches!(self, InvalidId | UnsafeNumber | InvalidLayout | InvalidField | InvalidTime | InvalidOption)
    }
}

/// A code and a message. It is one pointer wide, so that a `Result` on a fast path stays in registers.
///
/// ```
/// use snowmint::{Code, Encoding};
///
/// let error = Encoding::Decimal.parse("1.2E+18").unwrap_err();
/// assert_eq!(error.code(), Code::InvalidId);
/// assert!(error.message().contains("rounded"));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(Code, String)>);

/// The result of anything in snowmint that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Prefer the [`error!`](crate::error) macro.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new((code, fmt::format(message))))
    }

    /// What went wrong, for programs.
    pub fn code(&self) -> Code {
        self.0.0
    }

    /// What went wrong, for people.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error").field("code", &self.code()).field("message", &self.message()).finish()
    }
}

impl std::error::Error for Error {}

/// Lets a call take a `Layout` as well as text that may fail to be one.
impl From<std::convert::Infallible> for Error {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}

/// Builds an [`Error`] from the name of a [`Code`] and a format string.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::new($crate::Code::$code, format_args!($($message)+))
    };
}

/// Shows users' text in a message: quoted, cut short, and with nothing that could steer a terminal or split a log line.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        // A store's URL in the wrong place must not bring its password into a log.
        if contains(self.0, "://") && (contains(self.0, "@") || contains(self.0, "password")) {
            return f.write_str("a URL");
        }
        let mut characters = self.0.chars();
        f.write_char('"')?;
        for character in characters.by_ref().take(80) {
            f.write_char(if character.is_control() { char::REPLACEMENT_CHARACTER } else { character })?;
        }
        f.write_str(if characters.next().is_some() { "…\"" } else { "\"" })
    }
}
