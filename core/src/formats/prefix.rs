//! Text that is a prefix, an underscore, and a number in lower-case base 32, as public IDs and TypeIDs are.

use super::base32::LOWER;
use crate::{Error, Quoted, Result, error};
use std::fmt::Display;

const MAX_PREFIX: usize = 63;

/// The most characters in such a text.
pub const MAX_TEXT: usize = MAX_PREFIX + 1 + 26;

/// Room for one, so that writing it allocates nothing.
pub type Text = [u8; MAX_TEXT];

/// What a prefix must be, for a message.
pub(super) const PREFIX_RULE: &str = "63 at most of a-z and _, with a letter at each end";

/// A prefix that follows the rule.
#[derive(Clone, Copy)]
pub struct Prefix<'a>(pub(super) &'a str);

impl<'a> Prefix<'a> {
    /// Checks the text, which may be empty.
    #[inline]
    pub fn new(text: &'a str) -> Result<Self> {
        if is_prefix(text) { Ok(Self(text)) } else { Err(Self::refuse(&Quoted(text))) }
    }

    /// The error for a value that is not a prefix.
    #[cold]
    pub fn refuse(value: &dyn Display) -> Error {
        error!(InvalidOption, "`prefix` is {value}, but must be {PREFIX_RULE}")
    }

    /// Writes this prefix, its underscore, and `number` in `WIDTH` digits.
    #[inline(always)]
    pub fn before<const WIDTH: usize>(self, number: u128, text: &mut Text) -> &[u8] {
        let length = self.0.len();
        text[..length].copy_from_slice(self.0.as_bytes());
        text[length] = b'_';
        let start = if length == 0 { 0 } else { length + 1 };
        text[start..start + WIDTH].copy_from_slice(&LOWER.write::<WIDTH>(number));
        &text[..start + WIDTH]
    }
}

#[inline]
pub(super) fn is_prefix(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte == b'_';
    text.len() <= MAX_PREFIX && text.bytes().all(is_allowed) && !text.starts_with('_') && !text.ends_with('_')
}
