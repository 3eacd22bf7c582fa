//! libpq's `options`: the command-line arguments of a server process.

/// What `options` sets.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub search_path: Option<String>,
    pub sets_more: bool,
}

impl Options {
    /// Reads `-c NAME=VALUE`, `-cNAME=VALUE` and `--NAME=VALUE` as the server does. The last value wins.
    pub fn parse(text: &str) -> Self {
        let mut options = Self::default();
        let mut words = words(text).into_iter();
        while let Some(word) = words.next() {
            let setting = match word.as_str() {
                "-c" => words.next(),
                _ => word.strip_prefix("-c").or_else(|| word.strip_prefix("--")).map(String::from),
            };
            match setting.as_deref().and_then(|setting| setting.split_once('=')) {
                Some((name, value)) if name.replace('-', "_").eq_ignore_ascii_case("search_path") => {
                    options.search_path = Some(value.into());
                }
                _ => options.sets_more = true,
            }
        }
        options
    }
}

/// Splits at white space, except after a backslash.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.extend(characters.next()),
            _ if character.is_ascii_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_path_is_found_in_every_spelling() {
        for (text, search_path, sets_more) in [
            ("", None, false),
            ("-c search_path=ids", Some("ids"), false),
            (" -csearch_path=a  --Search-Path=b,public ", Some("b,public"), false),
            (r#"-c search_path="a\ b",\ c -c work_mem=1MB"#, Some(r#""a b", c"#), true),
            ("endpoint=search_path=x", None, true),
        ] {
            assert_eq!(Options::parse(text), Options { search_path: search_path.map(String::from), sets_more });
        }
    }
}
