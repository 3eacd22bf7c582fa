//! Nano IDs: characters drawn at random, each as likely as any other.

use crate::{Error, Minter, Quoted, Result, error};
use std::{borrow::Cow, fmt::Display, ops::RangeInclusive};

/// The usual number of characters, which in the usual alphabet hold 126 bits.
pub const USUAL_SIZE: usize = 21;
/// The numbers of characters that may be asked for.
pub const SIZES: RangeInclusive<u64> = 1..=1_024;

const URL_SAFE: [char; 64] = {
    let (mut characters, mut index) = (['\0'; 64], 0);
    while index < characters.len() {
        characters[index] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"[index] as char;
        index += 1;
    }
    characters
};
const MAX_ALPHABET: usize = 256;

/// From 2 to 256 different characters. The default has letters, digits, `_` and `-`.
pub struct Alphabet(Cow<'static, [char]>);

impl Alphabet {
    /// Checks the characters. One that stood twice would come up twice as often.
    pub fn new(text: &str) -> Result<Self> {
        let mut characters = Vec::with_capacity(text.len().min(MAX_ALPHABET + 1));
        characters.extend(text.chars().take(MAX_ALPHABET + 1));
        if !(2..=MAX_ALPHABET).contains(&characters.len()) {
            return Err(Self::refuse(&Quoted(text)));
        }
        // A character is looked for among the earlier ones only if one of those has the same low byte.
        let mut low_bytes = [false; 256];
        let mut is_suspect = |character: char| std::mem::replace(&mut low_bytes[character as usize & 255], true);
        match characters.iter().enumerate().find(|(index, it)| is_suspect(**it) && characters[..*index].contains(it)) {
            Some((_, twice)) => Err(error!(
                InvalidOption,
                "`alphabet` has {} twice, which would make it more likely than the others: keep one",
                Quoted(twice.encode_utf8(&mut [0; 4]))
            )),
            None => Ok(Self(characters.into())),
        }
    }

    /// The error for a value that is not an alphabet.
    pub fn refuse(value: &dyn Display) -> Error {
        error!(InvalidOption, "`alphabet` is {value}, but must be text of 2 to {MAX_ALPHABET} different characters")
    }
}

impl Default for Alphabet {
    fn default() -> Self {
        Self(Cow::Borrowed(&URL_SAFE))
    }
}

impl Minter {
    /// A Nano ID in UTF-8, by rejection sampling: each character takes just enough random bits, and a number past the alphabet's
    /// end is dropped, since wrapping it round would favour the first characters.
    #[inline]
    pub fn nanoid(&mut self, size: usize, Alphabet(characters): &Alphabet) -> Result<Vec<u8>> {
        let bits = characters.len().next_power_of_two().ilog2();
        let (mut text, mut end, mut left) = (vec![0; size * char::MAX_LEN_UTF8], 0, size);
        while left > 0 {
            let mut random = self.random()?;
            for _ in 0..u128::BITS / bits {
                if let Some(character) = characters.get(random as usize & ((1 << bits) - 1)).filter(|_| left > 0) {
                    end += character.encode_utf8(&mut text[end..]).len();
                    left -= 1;
                }
                random >>= bits;
            }
        }
        text.truncate(end);
        Ok(text)
    }
}
