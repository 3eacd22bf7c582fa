//! Reads and writes many hex digits at a time, since that is much of the cost of a UUID or an ObjectId.
//!
//! Every digit that is read is checked, but the compiler drops the conversion of those that the caller doesn't use.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOP_BITS: u64 = 0x80 * ONES;

/// Sets the top bit of each ASCII byte that is in `low..=high`. Only a byte that is not ASCII can carry into the next.
#[inline(always)]
fn within(characters: u64, low: u8, high: u8) -> u64 {
    let at_least = |bound: u8| characters.wrapping_add(u64::from(0x80 - bound) * ONES);
    at_least(low) & !at_least(high + 1)
}

/// The value of eight hex digits, the first in the highest byte.
#[inline(always)]
fn eight(characters: u64) -> u32 {
    // A letter has bit 6 set, and its low four bits are 9 less than its value.
    let digits = (characters & (0x0f * ONES)) + 9 * (characters >> 6 & ONES);
    let pairs = (digits | digits >> 4) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
    (fours | fours >> 16) as u32
}

/// The value of up to four groups of eight characters, if all are hex digits.
#[inline(always)]
fn read<const GROUPS: usize>(groups: [u64; GROUPS]) -> Option<u128> {
    let (mut number, mut valid) = (0, TOP_BITS);
    for group in groups {
        valid &= (within(group, b'0', b'9') | within(group | (0x20 * ONES), b'a', b'f')) & !group;
        number = number << 32 | u128::from(eight(group));
    }
    (valid == TOP_BITS).then_some(number)
}

#[inline(always)]
fn group(text: &[u8], start: usize) -> Option<u64> {
    text.get(start..)?.first_chunk().copied().map(u64::from_be_bytes)
}

/// The value of 32 hex digits, grouped 8-4-4-4-12 or not, and nothing else.
#[inline(always)]
pub fn uuid(text: &[u8]) -> Option<u128> {
    let at = |start| group(text, start);
    let halves = |first, second| Some(at(first)? >> 32 << 32 | at(second)? >> 32);
    read(match text.len() {
        36 if [text[8], text[13], text[18], text[23]] == [b'-'; 4] => {
            [at(0)?, halves(9, 14)?, halves(19, 24)?, at(28)?]
        }
        32 => [at(0)?, at(8)?, at(16)?, at(24)?],
        _ => return None,
    })
}

/// The value of 24 hex digits and nothing else.
#[inline(always)]
pub fn object_id(text: &[u8]) -> Option<u128> {
    read([group(text, 0)?, group(text, 8)?, group(text, 16)?]).filter(|_| text.len() == 24)
}

/// The eight digits of `number`, in lower case. This undoes [`eight`].
#[inline(always)]
pub fn write(number: u32) -> [u8; 8] {
    let fours = (u64::from(number) << 16 | u64::from(number)) & 0x0000_ffff_0000_ffff;
    let pairs = (fours << 8 | fours) & 0x00ff_00ff_00ff_00ff;
    let digits = (pairs << 4 | pairs) & (0x0f * ONES);
    // Adding 6 carries into the fifth bit for just the digits that are letters.
    let letters = (digits + 6 * ONES) >> 4 & ONES;
    (digits + u64::from(b'0') * ONES + u64::from(b'a' - b'0' - 10) * letters).to_be_bytes()
}

#[cfg(test)]
mod tests {
    fn with_any_byte_in_any_place(text: &str) -> impl Iterator<Item = Vec<u8>> {
        let changed = move |place, byte| [&text.as_bytes()[..place], &[byte], &text.as_bytes()[place + 1..]].concat();
        (0..text.len()).flat_map(move |place| (0..=255).map(move |byte| changed(place, byte)))
    }

    #[test]
    fn writes_what_the_standard_library_does() {
        let mut random = fastrand::Rng::with_seed(0);
        for number in (0..1000).map(|_| random.u32(..)).chain([0, u32::MAX]) {
            assert_eq!(super::write(number), format!("{number:08x}").as_bytes());
        }
    }

    #[test]
    fn reads_what_other_parsers_do() {
        for text in ["017f22e2-79B0-7cc3-98c4-DC0c0c07398f", "ffffffff99999999aaaaaaaa00000000"] {
            for bytes in with_any_byte_in_any_place(text) {
                let expected = uuid::Uuid::try_parse_ascii(&bytes).ok().map(|id| id.as_u128());
                assert_eq!(super::uuid(&bytes), expected, "{bytes:?}");
            }
        }
        for bytes in with_any_byte_in_any_place("507f1f77BCF86cd799439011") {
            let text = str::from_utf8(&bytes).ok().filter(|text| !text.starts_with('+'));
            assert_eq!(
                super::object_id(&bytes),
                text.and_then(|text| u128::from_str_radix(text, 16).ok()),
                "{bytes:?}"
            );
        }
    }
}
