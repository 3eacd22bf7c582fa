//! The codecs that Rust programs use: one type for each kind of key.

use super::{Codec, Kind};
use crate::{Result, Uuid};

/// Turns a table's integer keys into public IDs, and back. It hides; it doesn't authorise. `Debug` shows no key.
///
/// ```
/// use snowmint::IdCodec;
///
/// let orders = IdCodec::new("ord", "example-only-never-use-this-key-0123456789")?;
/// let text = orders.encode(1);
/// assert!(text.starts_with("ord_"));
/// assert_eq!(orders.decode(&text)?, 1);
/// assert_eq!(IdCodec::plain("ord")?.encode(1), "ord_0000000000001");
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IdCodec(Codec);

impl IdCodec {
    /// The key has 32 characters or more. `snowmint generate key` makes one.
    pub fn new(prefix: &str, key: &str) -> Result<Self> {
        Self::with_keys(prefix, &[key])
    }

    /// As `new`, with several keys, newest first. It encodes with the first, and decodes with any.
    pub fn with_keys(prefix: &str, keys: &[impl AsRef<str>]) -> Result<Self> {
        Codec::keyed(prefix, Kind::Int, &keys.iter().map(AsRef::as_ref).collect::<Vec<_>>()).map(Self)
    }

    /// A codec with no key, which hides nothing.
    pub fn plain(prefix: &str) -> Result<Self> {
        Codec::plain(prefix, Kind::Int).map(Self)
    }

    /// What its texts start with, before the underscore.
    pub fn prefix(&self) -> &str {
        self.0.prefix()
    }

    /// The public ID.
    pub fn encode(&self, id: u64) -> String {
        self.0.encode(id.into())
    }

    /// The ID. With a key, a typo or a forgery fails with `InvalidId`, but for a chance of 2^-64 a key.
    pub fn decode(&self, text: &str) -> Result<u64> {
        self.0.decode(text).map(|id| id as u64)
    }
}

/// As [`IdCodec`], for a table whose keys are UUIDs. A UUID leaves no room for a check, so there is one key only, and a
/// wrong text decodes to a UUID that matches no row.
///
/// ```
/// let users = snowmint::UuidCodec::new("user", "example-only-never-use-this-key-0123456789")?;
/// let id = snowmint::uuid7()?;
/// assert_eq!(users.decode(&users.encode(id))?, id);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UuidCodec(Codec);

impl UuidCodec {
    /// The key has 32 characters or more. `snowmint generate key` makes one.
    pub fn new(prefix: &str, key: &str) -> Result<Self> {
        Codec::keyed(prefix, Kind::Uuid, &[key]).map(Self)
    }

    /// A codec with no key, whose texts are TypeIDs.
    pub fn plain(prefix: &str) -> Result<Self> {
        Codec::plain(prefix, Kind::Uuid).map(Self)
    }

    /// What its texts start with, before the underscore.
    pub fn prefix(&self) -> &str {
        self.0.prefix()
    }

    /// The public ID.
    pub fn encode(&self, id: Uuid) -> String {
        self.0.encode(id.as_u128())
    }

    /// The UUID.
    pub fn decode(&self, text: &str) -> Result<Uuid> {
        self.0.decode(text).map(Uuid::from_u128)
    }
}
