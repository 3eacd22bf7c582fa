//! TypeIDs, by version 0.3 of their spec: a prefix, an underscore, and a UUID in 26 digits of base 32.

use super::{base32::LOWER, uuid::DecodedUuid};
use crate::text::ascii;
use crate::{Error, Quoted, Result, Time, Uuid, error};
use std::{fmt, str::FromStr};

const MAX_PREFIX: usize = 63;

/// The most characters in a TypeID or a public ID.
pub const MAX_TEXT: usize = MAX_PREFIX + 1 + 26;

/// Room for one of those, so that writing it allocates nothing.
pub type Text = [u8; MAX_TEXT];

/// What a prefix must be, for a message.
pub(super) const PREFIX_RULE: &str = "63 at most of a-z and _, with a letter at each end";

/// A TypeID. It is parsed from its exact text, with no space around it, and displays as that.
///
/// ```
/// use snowmint::TypeId;
///
/// let id: TypeId = "user_01h455vb4pex5vsknk084sn02q".parse()?;
/// assert_eq!(id.uuid().to_string(), "01890a5d-ac96-774b-bcce-b302099a8057");
/// assert_eq!(TypeId::new("user", id.uuid())?, id);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TypeId {
    prefix: String,
    uuid: Uuid,
}

impl TypeId {
    /// The TypeID of any UUID. The prefix may be empty.
    pub fn new(prefix: &str, uuid: Uuid) -> Result<Self> {
        Ok(Self { prefix: Prefix::new(prefix)?.0.into(), uuid })
    }

    /// What stands before the last underscore.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The UUID that it holds.
    pub fn uuid(&self) -> Uuid {
        self.uuid
    }

    /// The millisecond in which it was made, if its UUID is of version 7.
    pub fn time(&self) -> Option<Time> {
        let decoded = DecodedUuid::from(self.uuid);
        decoded.time.filter(|_| decoded.version == Some(7))
    }
}

impl FromStr for TypeId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |cause: fmt::Arguments| error!(InvalidId, "{} is not a TypeID: {cause}", Quoted(text));
        if text.len() > MAX_TEXT {
            return Err(refuse(format_args!("it is longer than {MAX_TEXT} characters")));
        }
        let (prefix, suffix) = match text.rsplit_once('_') {
            Some((prefix, suffix)) if !prefix.is_empty() && is_prefix(prefix) => (prefix, suffix),
            Some(_) => return Err(refuse(format_args!("its prefix must be {PREFIX_RULE}"))),
            None => ("", text),
        };
        let rule = "26 digits and lower-case letters but i, l, o and u, starting with 0 to 7";
        let number =
            LOWER.read::<26>(suffix.as_bytes()).ok_or_else(|| refuse(format_args!("it must end in {rule}")))?;
        Ok(Self { prefix: prefix.into(), uuid: Uuid::from_u128(number) })
    }
}

impl fmt::Display for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ascii(Prefix(&self.prefix).before_uuid(self.uuid, &mut [0; MAX_TEXT])))
    }
}

impl fmt::Debug for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TypeId(\"{self}\")")
    }
}

/// A prefix that follows the spec's rule.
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
    pub fn refuse(value: &dyn fmt::Display) -> Error {
        error!(InvalidOption, "`prefix` is {value}, but must be {PREFIX_RULE}")
    }

    /// Writes the TypeID of `uuid`.
    #[inline(always)]
    pub fn before_uuid(self, uuid: Uuid, text: &mut Text) -> &[u8] {
        self.before::<26>(uuid.as_u128(), text)
    }

    /// Writes this prefix, its underscore, and `number` in `WIDTH` digits.
    #[inline(always)]
    pub(super) fn before<const WIDTH: usize>(self, number: u128, text: &mut Text) -> &[u8] {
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
