//! Says what a pasted ID or timestamp could be.

mod dates;
mod formats;
mod links;
mod numbers;

use crate::encoding::looks_like_float;
use crate::input::{digits, trim};
use crate::{Encoding, Input, Result, Time, Value, error, uuids};

/// Longer text is refused unread.
pub const MAX_PASTE: usize = 2_048;

/// What sort of thing a reading takes the text for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A Snowflake ID of the preset with this name.
    Snowflake(&'static str),
    /// A MongoDB ObjectId.
    ObjectId,
    /// A UUID.
    Uuid,
    /// A ULID.
    Ulid,
    /// A Unix timestamp in the unit with this symbol, or else a date.
    Timestamp(Option<&'static str>),
}

impl Kind {
    /// The name that users see.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Snowflake(_) => "snowflake",
            Self::ObjectId => "objectid",
            Self::Uuid => "uuid",
            Self::Ulid => "ulid",
            Self::Timestamp(_) => "timestamp",
        }
    }
}

/// How far to trust a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The text itself says what it is, by its form, a wrapper or a link's host.
    Certain,
    /// Something beyond a plausible date speaks for it.
    Likely,
    /// Nothing speaks against it.
    Possible,
}

impl Confidence {
    /// The name that users see.
    pub fn as_str(self) -> &'static str {
        ["certain", "likely", "possible"][self as usize]
    }
}

/// One thing that the text could be.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// What it is.
    pub kind: Kind,
    /// The ID without its wrapping, in its usual spelling; a Snowflake ID in decimal.
    pub id: String,
    /// When it was made, if it says.
    pub time: Option<Time>,
    /// Its other parts.
    pub fields: Vec<(String, u64)>,
    /// How far to trust this.
    pub confidence: Confidence,
    /// A sentence or two for a person.
    pub note: String,
}

impl Reading {
    /// One of the items that `identify` returns.
    pub fn describe(&self) -> Value {
        let layout = if let Kind::Snowflake(name) = self.kind { Some(name) } else { None };
        let unit = if let Kind::Timestamp(unit) = self.kind { unit } else { None };
        let [unix_ms, time] = Value::when(self.time);
        Value::map([
            ("kind", self.kind.as_str().into()),
            ("layout", layout.into()),
            ("unit", unit.into()),
            ("id", self.id.as_str().into()),
            unix_ms,
            time,
            ("fields", Value::map(self.fields.iter().map(|(name, value)| (name.as_str(), Value::field(*value))))),
            ("confidence", self.confidence.as_str().into()),
            ("note", self.note.as_str().into()),
        ])
    }
}

/// The readings of `value`, best first; none if nothing fits.
pub fn identify(value: &Input, now: Time) -> Result<Vec<Reading>> {
    let mut readings = match value {
        Input::Text(text) if text.len() > MAX_PASTE => {
            return Err(error!(InvalidId, "{value} is too long to identify: the limit is {MAX_PASTE} bytes"));
        }
        Input::Text(text) => from_text(text, now)?,
        Input::Float(number, shown) if number.is_finite() && number.trunc() != *number => from_text(shown, now)?,
        // A Redis client gives text as bytes. No UUID of RFC 9562 is all ASCII.
        Input::Bytes(bytes) if bytes.iter().all(u8::is_ascii_graphic) => {
            return identify(&String::from_utf8_lossy(bytes).as_ref().into(), now);
        }
        Input::Bytes(_) => from_text(&uuids::text(uuids::parse(value)?), now)?,
        _ => numbers::read(value.id()?, now),
    };
    for reading in &mut readings {
        if !matches!(reading.kind, Kind::Timestamp(_)) && reading.time.is_some_and(|time| numbers::is_future(time, now))
        {
            reading.note += " Its time is in the future, so it may be mistyped, or something else in the same form.";
            if reading.confidence == Confidence::Likely {
                reading.confidence = Confidence::Possible;
            }
        }
    }
    readings.sort_by_key(|reading| reading.confidence);
    Ok(readings)
}

fn from_text(pasted: &str, now: Time) -> Result<Vec<Reading>> {
    let (text, wrapper) = unwrap(pasted);
    let readings = links::read(text).unwrap_or_else(|| from_token(text, wrapper, now));
    if !readings.is_empty() {
        return Ok(readings);
    }
    // What a float has made of an ID can't be identified, and the reason is worth more than an empty list.
    if text.contains(['.', '+']) && (text.contains(['e', 'E']) || text.len() > 16) && looks_like_float(text) {
        Encoding::Decimal.parse(text)?;
    }
    if let Some(readings) = text.split(|c: char| c.is_whitespace()).map(after_key).find_map(links::read) {
        return Ok(readings);
    }
    // In any other link, or in "id=123", the last part that reads as anything is taken as if pasted alone.
    let parts = text.rsplit(|c: char| c.is_whitespace() || "/\\?#&=:;\"'()<>".contains(c));
    // A date goes on past its part, to its time of day.
    let date_from = |part: &str| dates::read_start(&text[part.as_ptr().addr() - text.as_ptr().addr()..]);
    let read = |part| date_from(part).map_or_else(|| from_token(part, "", now), |date| vec![date]);
    Ok(parts.map(read).find(|readings| !readings.is_empty()).unwrap_or_default())
}

/// The value in `url=…`.
fn after_key(word: &str) -> &str {
    let is_key = |key: &str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    unwrap(word.split_once('=').filter(|(key, _)| is_key(key)).map_or(word, |(_, value)| value)).0
}

fn from_token(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    if let Some(reading) = formats::read(text, wrapper).or_else(|| dates::read(text)) {
        return vec![reading];
    }
    // JavaScript writes 123n, Java 123L, and a spreadsheet 1,234.
    let in_threes = || {
        text.split(',')
            .enumerate()
            .all(|(index, group)| group.len() == 3 || (index == 0 && group.len() < 3))
            .then(|| text.split(',').collect::<String>())
    };
    match digits(text.strip_suffix(['n', 'L']).unwrap_or(text)).or_else(|| digits(&in_threes()?)) {
        Some(number) => numbers::read(number, now),
        None => numbers::read_other_spellings(text, now),
    }
}

/// Peels off quotes, brackets, trailing punctuation and calls such as `new ObjectId(…)`. Gives the innermost call's name.
fn unwrap(mut text: &str) -> (&str, &str) {
    const PAIRS: [(char, char); 9] =
        [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('{', '}'), ('[', ']'), ('(', ')'), ('<', '>')];
    let mut wrapper = "";
    loop {
        text = trim(text);
        // What ends in three dots was cut short, and would read as another ID.
        if !text.ends_with("...") {
            text = trim(text.trim_end_matches([',', ';', '.']));
        }
        let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | ' ' | '_'));
        let member = text.split_once(':').filter(|(name, _)| name.starts_with(['"', '\'', '$']) && name.contains('$'));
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
