//! Nano IDs: characters drawn at random, each as likely as any other.

use crate::{Error, Minter, Quoted, Result, error};
use std::{fmt::Display, ops::RangeInclusive};

/// The usual number of characters, which in the usual alphabet hold 126 bits.
pub const USUAL_SIZE: usize = 21;
/// The numbers of characters that may be asked for.
pub const SIZES: RangeInclusive<u64> = 1..=1_024;

const URL_SAFE: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
const MAX_ALPHABET: usize = 256;

/// From 2 to 256 different characters.
pub struct Alphabet(Vec<char>);

impl Alphabet {
    /// Checks the characters. One that stood twice would come up twice as often.
    pub fn new(text: &str) -> Result<Self> {
        let characters: Vec<char> = text.chars().take(MAX_ALPHABET + 1).collect();
        if !(2..=MAX_ALPHABET).contains(&characters.len()) {
            return Err(Self::refuse(&Quoted(text)));
        }
        match characters.iter().enumerate().find(|(index, character)| characters[..*index].contains(character)) {
            Some((_, twice)) => Err(error!(
                InvalidOption,
                "`alphabet` has {} twice, which would make it more likely than the others: keep one",
                Quoted(twice.encode_utf8(&mut [0; 4]))
            )),
            None => Ok(Self(characters)),
        }
    }

    /// The error for a value that is not an alphabet.
    pub fn refuse(value: &dyn Display) -> Error {
        error!(InvalidOption, "`alphabet` is {value}, but must be text of 2 to {MAX_ALPHABET} different characters")
    }
}

/// Letters, digits, `_` and `-`.
impl Default for Alphabet {
    fn default() -> Self {
        Self(URL_SAFE.iter().copied().map(char::from).collect())
    }
}

impl Minter {
    /// A Nano ID of the usual size and alphabet, which one draw of 128 bits covers.
    #[inline(always)]
    pub fn nanoid(&mut self) -> Result<[u8; USUAL_SIZE]> {
        let (random, mut text) = (self.random()?, [0; USUAL_SIZE]);
        for (index, place) in text.iter_mut().enumerate() {
            *place = URL_SAFE[(random >> (6 * index)) as usize & 63];
        }
        Ok(text)
    }

    /// A Nano ID of any size and alphabet. This is rejection sampling: each character takes just enough random bits, and
    /// a number past the alphabet's end is dropped, since wrapping it round would favour the first characters.
    pub fn nanoid_of(&mut self, size: usize, Alphabet(characters): &Alphabet) -> Result<String> {
        let bits = characters.len().next_power_of_two().ilog2();
        let (mut text, mut left) = (String::with_capacity(size), size);
        while left > 0 {
            let random = self.random()?;
            let numbers = (0..u128::BITS / bits).map(|index| (random >> (index * bits)) as usize & ((1 << bits) - 1));
            for character in numbers.filter_map(|number| characters.get(number)).take(left) {
                text.push(*character);
                left -= 1;
            }
        }
        Ok(text)
    }
}
