//! Reads decimal digits eight at a time. Most of the cost of decoding an ID from text is here.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The value of eight characters, the first in the lowest byte, if all are digits.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn eight(characters: u64) -> Option<u64> {
    let digits = characters ^ ZEROS;
    // A byte above 9 has its top bit set already, or gets it from adding 0x76.
    if (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The value of ASCII digits and nothing else, if it fits.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn parse(text: &[u8]) -> Option<u64> {
    match text.len() {
        length @ 17..=20 => {
            let word = |start: usize| text[start..].first_chunk().copied().map(u64::from_le_bytes);
            // The digits before the last sixteen, padded on the left with zeros.
            let padding = 8 * (24 - length);
            let head = eight(word(0)? << padding | ZEROS >> (64 - padding))?;
            let tail = eight(word(length - 16)?)? * 100_000_000 + eight(word(length - 8)?)?;
            head.checked_mul(10_000_000_000_000_000)?.checked_add(tail)
        }
        0 => None,
        _ => text
            .iter()
            .try_fold(0u64, |value, byte| value.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())),
    }
}

/// The value of a decimal column's text, such as `175928847299117063.000000000`, unless a float may have been printed so.
#[cold]
pub fn parse_scaled(text: &[u8]) -> Option<u64> {
    let zeros = text.iter().rev().take_while(|byte| **byte == b'0').count();
    let [digits @ .., b'.'] = text.get(..text.len() - zeros)? else { return None };
    parse(digits).filter(|id| match zeros {
        0 | 1 => false,
        // Many real IDs are floats too, so the scales of BigQuery and Spark, which nobody prints a float with, are trusted.
        9 | 18 | 38 => true,
        // A float is printed in full, or with zeros for its last digits.
        _ => *id as f64 as u64 != *id && !id.is_multiple_of(10),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_library_on_any_byte_in_any_place() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let edges = [u64::MAX.to_string(), "18446744073709551616".into(), "9".repeat(20), "0".repeat(20)];
        let random = (1..=20).map(|length| (0..length).map(|_| rng.digit(10)).collect::<String>());
        for text in edges.into_iter().chain(random) {
            for (place, byte) in (0..text.len()).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
                let mut bytes = text.clone().into_bytes();
                bytes[place] = byte;
                let expected = str::from_utf8(&bytes).ok().filter(|_| byte != b'+').and_then(|text| text.parse().ok());
                assert_eq!(super::parse(&bytes), expected, "{bytes:?}");
            }
        }
    }
}
