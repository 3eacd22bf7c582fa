//! Crockford's base 32 at a fixed width. Text sorts as the numbers do.

const NOT_A_DIGIT: u8 = 0xff;

/// The 32 digits in one case.
pub struct Alphabet {
    digits: [u8; 32],
    /// By byte.
    values: [u8; 256],
}

/// Writes upper case, and reads either.
pub static UPPER: Alphabet = Alphabet::new(*b"0123456789ABCDEFGHJKMNPQRSTVWXYZ");
/// Writes and reads lower case alone.
pub static LOWER: Alphabet = Alphabet::new(*b"0123456789abcdefghjkmnpqrstvwxyz");

impl Alphabet {
    const fn new(digits: [u8; 32]) -> Self {
        let (mut values, mut value) = ([NOT_A_DIGIT; 256], 0);
        while value < digits.len() {
            values[digits[value] as usize] = value as u8;
            values[digits[value].to_ascii_lowercase() as usize] = value as u8;
            value += 1;
        }
        Self { digits, values }
    }

    /// The low `5 * WIDTH` bits of `number`.
    #[inline(always)]
    pub fn write<const WIDTH: usize>(&self, number: u128) -> [u8; WIDTH] {
        let mut text = [0; WIDTH];
        for (index, place) in text.iter_mut().rev().enumerate() {
            *place = self.digits[(number >> (5 * index)) as usize & 31];
        }
        text
    }

    /// The number in exactly `WIDTH` of these digits, if it fits in 128 bits. `WIDTH` is 26 at most.
    #[inline(always)]
    pub fn read<const WIDTH: usize>(&self, text: &[u8]) -> Option<u128> {
        let text: &[u8; WIDTH] = text.try_into().ok()?;
        let (mut number, mut all_bits) = (0, 0);
        for (index, byte) in text.iter().rev().enumerate() {
            let value = self.values[usize::from(*byte)];
            number |= u128::from(value) << (5 * index);
            all_bits |= value;
        }
        // 26 digits hold 130 bits, so the first must leave its top two clear.
        (all_bits < 32 && (WIDTH < 26 || text[0] <= b'7')).then_some(number)
    }
}
