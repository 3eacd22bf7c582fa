//! What code, exports and chat programs put around a value.

use super::binary::Binary;

/// Marks of direction, joiners and hints for line breaks, which come along when text is copied from a page.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// Peels off quotes, brackets, trailing punctuation and calls such as `new ObjectId(…)`. Gives the innermost call's name.
pub fn unwrap(mut text: &str) -> (&str, &str) {
    const PAIRS: [(char, char); 9] =
        [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('{', '}'), ('[', ']'), ('(', ')'), ('<', '>')];
    let mut wrapper = "";
    loop {
        text = trim(text);
        // What ends in three dots was cut short, and would read as another ID.
        if !text.ends_with("...") {
            text = trim(text.trim_end_matches([',', ';', '.']));
        }
        // Its subtype says how to read its bytes, so the two stay together.
        if Binary::read(text).is_some() {
            return (text, wrapper);
        }
        let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | ' ' | '_'));
        let member = text.split_once(':').filter(|(name, _)| name.trim_start_matches(['"', '\'']).starts_with('$'));
        if let Some((name, inner)) = call.filter(|(name, _)| is_name(name)).or(member) {
            (wrapper, text) = (name, inner);
        } else if let Some(inner) =
            PAIRS.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close))
        {
            text = inner;
        } else {
            return (text, wrapper);
        }
    }
}

/// The name of the call or the `$` member that is open at the end of `before`, as in `_id: ObjectId('`.
pub fn open_at_end(before: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'');
    let before = before.trim_end_matches(is_padding);
    let named = before.strip_suffix(['(', ':']).unwrap_or("").trim_end_matches(is_padding);
    let name = named.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '$').next().unwrap_or("");
    if before.ends_with('(') || name.starts_with('$') { name } else { "" }
}
