//! What SQL must know of a format whose IDs begin with their time, counted from 1970.

use crate::Micros;

/// The hexadecimal digits.
pub const HEX: &str = "0123456789abcdef";

/// How a format counts time, and the ways in which a column can hold it.
pub struct Shape {
    /// The length of one step of its time.
    pub tick: Micros,
    /// How many bits count those steps. They end where a digit does.
    pub time_bits: u32,
    /// Its own text first, and then any other digits that it is stored in.
    pub spellings: &'static [Spelling],
}

/// An ID in the digits of one alphabet, without any prefix.
pub struct Spelling {
    /// The digits in order, in their usual case. There are a power of two of them.
    pub alphabet: &'static str,
    /// Each run of digits in an ID: those that may stand there, as in a regular expression's brackets, and how many.
    pub runs: &'static [(&'static str, usize)],
    /// The lowest ID and the highest, with hyphens if they may be written as a UUID.
    pub ends: [&'static str; 2],
    /// The storages that have these digits.
    pub storages: &'static [Storage],
}

/// How a column holds an ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Text as snowmint writes it.
    Text,
    /// That text in upper case.
    Upper,
    /// That text in lower case.
    Lower,
    /// Hexadecimal digits with no hyphens.
    Hex,
    /// Those in upper case.
    UpperHex,
    /// The ID's binary form.
    Bytes,
    /// The engine's UUID type, or a UUID's text where it has none.
    Uuid,
}

impl Storage {
    /// Its name on the command line.
    pub fn as_str(self) -> &'static str {
        ["text", "upper", "lower", "hex", "upper-hex", "bytes", "uuid"][self as usize]
    }
}

impl Shape {
    /// Whether its own text is a UUID's.
    pub fn is_uuid(&self) -> bool {
        self.spellings[0].storages.contains(&Storage::Uuid)
    }
}
