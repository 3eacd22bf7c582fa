//! Small steps in reading and writing text, which every parser here takes in the same way.

/// Drops what copying and saving leave around a value: white space and a byte order mark.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// As [`trim`], for text that has not been checked to be UTF-8.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn trim_bytes(text: &[u8]) -> &[u8] {
    match text {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => str::from_utf8(text).map_or(text, |text| trim(text).as_bytes()),
    }
}

/// The value of ASCII digits and nothing else; `str::parse` alone would take a plus sign.
pub fn digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// The text in bytes that a format has written, which are always UTF-8.
pub fn ascii(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

/// Joins names for a message.
pub fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.fold(String::new(), |list, name| if list.is_empty() { name.into() } else { list + ", " + name })
}

/// As `str::contains`, for a short `part` that is not empty. The standard search, like indexing a `str`, brings
/// the Unicode tables of a panic message, which are kilobytes in each wasm module.
pub(crate) fn contains(text: &str, part: &str) -> bool {
    text.as_bytes().windows(part.len()).any(|window| window == part.as_bytes())
}
