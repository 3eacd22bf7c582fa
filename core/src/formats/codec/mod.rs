//! Public IDs: a prefix, and a table's key encrypted as one AES block, so that the text gives away neither time nor volume.
//!
//! No message here shows an argument. A secret key that was passed in the wrong place would end up in a log.

mod typed;

pub use typed::{IdCodec, UuidCodec};

use super::base32::LOWER;
use super::prefix::{MAX_TEXT, PREFIX_RULE, Prefix, Text, is_prefix};
use crate::text::{ascii, trim};
use crate::{Error, Result, error};
use aes::Aes128;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use hmac::{Hmac, Mac};
use sha2::Sha256;
use std::{fmt, ops::RangeInclusive};
use subtle::ConstantTimeEq;

/// How many characters a key may have.
const KEY_LENGTHS: RangeInclusive<usize> = 32..=1_024;
/// Each one is tried on a bad ID, and adds to the chance that a forgery passes.
pub const MAX_KEYS: usize = 16;

/// What a table's keys are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Unsigned 64-bit integers.
    Int,
    /// UUIDs.
    Uuid,
}

impl Kind {
    /// Each kind with its name, which is part of what a subkey is derived from.
    pub const ALL: [(&str, Self); 2] = [("int", Self::Int), ("uuid", Self::Uuid)];

    /// Its name.
    pub fn as_str(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// A codec of either kind, as bindings need it. An ID is a `u128` here: an integer, or a UUID's bits.
#[derive(Clone)]
pub struct Codec {
    prefix: String,
    kind: Kind,
    /// Newest first. A plain codec has none.
    ciphers: Vec<Aes128>,
}

impl Codec {
    /// A codec that hides nothing.
    pub fn plain(prefix: &str, kind: Kind) -> Result<Self> {
        if prefix.is_empty() || !is_prefix(prefix) {
            return Err(Self::refuse_prefix());
        }
        Ok(Self { prefix: prefix.into(), kind, ciphers: Vec::new() })
    }

    /// A codec that encodes with the first key, and decodes with any.
    pub fn keyed(prefix: &str, kind: Kind, keys: &[&str]) -> Result<Self> {
        let plain = Self::plain(prefix, kind)?;
        match (kind, keys.len()) {
            (_, 0) => return Err(Self::refuse_key()),
            (Kind::Uuid, 2..) => {
                return Err(error!(
                    InvalidOption,
                    "a codec for UUIDs takes one key only: a UUID leaves no room for the check that tells keys apart"
                ));
            }
            (_, count) if count > MAX_KEYS => {
                return Err(error!(InvalidOption, "a codec takes {MAX_KEYS} keys at most"));
            }
            _ => {}
        }
        Ok(Self { ciphers: keys.iter().map(|key| plain.cipher(key)).collect::<Result<_>>()?, ..plain })
    }

    /// Each prefix and kind gets a subkey of its own, so that no text is valid for two codecs.
    fn cipher(&self, key: &str) -> Result<Aes128> {
        if !KEY_LENGTHS.contains(&key.chars().take(KEY_LENGTHS.end() + 1).count()) {
            return Err(Self::refuse_key());
        }
        // With the newline that ends a file it would be another key, and every public ID would change without a word.
        if trim(key) != key {
            return Err(error!(
                InvalidOption,
                "a key starts or ends with white space, as one read from a file may: strip it"
            ));
        }
        let mut hmac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).map_err(|_| Self::refuse_key())?;
        hmac.update(["snowmint/1", self.kind.as_str(), &self.prefix].join("/").as_bytes());
        Aes128::new_from_slice(&hmac.finalize().into_bytes()[..16]).map_err(|_| Self::refuse_key())
    }

    /// What its texts start with, before the underscore.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// What it encodes.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it hides IDs.
    pub fn is_keyed(&self) -> bool {
        !self.ciphers.is_empty()
    }

    /// Writes the public ID. An integer must be below 2^64.
    #[inline]
    pub fn write<'a>(&self, id: u128, text: &'a mut Text) -> &'a [u8] {
        let prefix = Prefix(&self.prefix);
        match (self.ciphers.first(), self.kind) {
            (Some(cipher), _) => {
                let mut block = id.to_be_bytes().into();
                cipher.encrypt_block(&mut block);
                prefix.before::<26>(u128::from_be_bytes(block.into()), text)
            }
            (None, Kind::Int) => prefix.before::<13>(id, text),
            (None, Kind::Uuid) => prefix.before::<26>(id, text),
        }
    }

    /// The public ID.
    pub fn encode(&self, id: u128) -> String {
        ascii(self.write(id, &mut [0; MAX_TEXT])).into()
    }

    /// The ID, if `text` is exactly what one of its keys gives for it.
    #[inline]
    pub fn read(&self, text: &[u8]) -> Option<u128> {
        let digits = text.strip_prefix(self.prefix.as_bytes())?.strip_prefix(b"_")?;
        // An integer's block starts with eight zero bytes, which a wrong text or key gives by a chance of 2^-64.
        let is_valid = |id: &u128| self.kind == Kind::Uuid || ((id >> 64) as u64).ct_eq(&0).into();
        if self.ciphers.is_empty() && self.kind == Kind::Int {
            return LOWER.read::<13>(digits).filter(is_valid);
        }
        let number = LOWER.read::<26>(digits)?;
        let decrypt = |cipher: &Aes128| {
            let mut block = number.to_be_bytes().into();
            cipher.decrypt_block(&mut block);
            u128::from_be_bytes(block.into())
        };
        if self.ciphers.is_empty() { Some(number) } else { self.ciphers.iter().map(decrypt).find(is_valid) }
    }

    /// The ID. A wrong prefix is named, and every other refusal is the same, so that none helps a forger.
    #[inline]
    pub fn decode(&self, text: &str) -> Result<u128> {
        self.read(text.as_bytes()).ok_or_else(|| self.explain(text))
    }

    #[cold]
    fn explain(&self, text: &str) -> Error {
        let has_own_prefix = text.len() > MAX_TEXT || text.rsplit_once('_').is_some_and(|(its, _)| its == self.prefix);
        if has_own_prefix {
            self.refuse()
        } else {
            error!(InvalidId, "this ID has the wrong prefix: expected one that starts with {}_", self.prefix)
        }
    }

    /// The error for anything else that is not one of its texts.
    #[cold]
    pub fn refuse(&self) -> Error {
        error!(InvalidId, "this is not a valid {}_ ID", self.prefix)
    }

    /// The error for a value that is not a codec's prefix.
    pub fn refuse_prefix() -> Error {
        error!(InvalidOption, "a codec's prefix comes first, can't be empty, and must be {PREFIX_RULE}")
    }

    /// The error for a value that is not a key.
    pub fn refuse_key() -> Error {
        let (least, most) = KEY_LENGTHS.into_inner();
        error!(
            InvalidOption,
            "a key is missing, or is not text of {least} to {most} characters: check its variable, or make one with \
             \"snowmint generate key\""
        )
    }
}

/// Shows no key.
impl fmt::Debug for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Codec").field("prefix", &self.prefix).field("keys", &self.ciphers.len()).finish()
    }
}
