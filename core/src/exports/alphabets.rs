//! Numbers written in the alphabets of other people's formats.

pub const BASE32_HEX: &str = "0123456789abcdefghijklmnopqrstuv";
pub const BASE62: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
pub const BASE64_URL: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The number that `text` spells, highest byte first, if it fits.
pub fn number<const BYTES: usize>(text: &str, alphabet: &str) -> Option<[u8; BYTES]> {
    text.chars().try_fold([0; BYTES], |mut bytes, digit| {
        let mut carry = alphabet.find(digit)?;
        for byte in bytes.iter_mut().rev() {
            carry += usize::from(*byte) * alphabet.len();
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        (carry == 0).then_some(bytes)
    })
}
