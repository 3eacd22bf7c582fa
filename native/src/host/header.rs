//! The part of a state file that never changes: what it is, and which ID space it is for.

use crate::host::table::HEADER_WORDS;
use snowmint_core::snowflake::issuing::Space;
use snowmint_core::{Micros, Time};

const MAGIC: &[u8; 8] = b"SNOWMINT";
const VERSION: u64 = 1;
pub const HEADER_SIZE: usize = HEADER_WORDS * 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    pub space: Space,
    pub created: Time,
}

/// The name holds no format version. Two releases that can't share a file must fail, since a file each would repeat IDs.
pub fn file_name(space: &Space) -> String {
    format!("{space}.state")
}

/// FNV-1a. State files depend on it, so it must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

impl Header {
    pub fn to_bytes(self) -> Vec<u8> {
        let Space { time_shift, sequence_shift, sequence_bits, tick, epoch } = self.space;
        let shape = [time_shift, sequence_shift, sequence_bits].map(u64::from);
        let times = [tick.0, epoch.unix_us(), self.created.unix_us()].map(i64::cast_unsigned);
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION].into_iter().chain(shape).chain(times).flat_map(u64::to_le_bytes));
        bytes.resize(HEADER_SIZE - 8, 0);
        bytes.extend(fingerprint(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8; HEADER_SIZE]) -> Result<Self, String> {
        let (words, _) = bytes.as_chunks::<8>();
        let word = |index: usize| u64::from_le_bytes(words[index]);
        if words[0] != *MAGIC {
            return Err("it is not a snowmint state file".into());
        }
        if word(1) != VERSION {
            return Err(format!("its format version is {}, and this snowmint reads {VERSION}; upgrade it", word(1)));
        }
        let space = Space {
            time_shift: word(2) as u32,
            sequence_shift: word(3) as u32,
            sequence_bits: word(4) as u32,
            tick: Micros(word(5) as i64),
            epoch: Time::from_unix_us(word(6) as i64),
        };
        let header = Self { space, created: Time::from_unix_us(word(7) as i64) };
        let possible = space.tick.0 > 0 && space.sequence_bits <= 53;
        if possible && header.to_bytes() == bytes { Ok(header) } else { Err("its header fails its checksum".into()) }
    }
}
