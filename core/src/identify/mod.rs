//! Says what a pasted ID or timestamp could be.

mod dates;
mod formats;
mod links;
mod numbers;

use crate::snowflake::looks_like_float;
use crate::text::{digits, trim};
use crate::{Encoding, Quoted, Result, Time, Unit, error};

/// Longer text is refused unread.
pub const MAX_PASTE: usize = 2_048;

/// What sort of thing a reading takes the text for.
///
/// ```
/// let readings = snowmint::identify("https://x.com/someone/status/1098230906194546688")?;
/// assert_eq!(readings[0].kind, snowmint::Kind::Snowflake("twitter"));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A Snowflake ID of the preset with this name.
    Snowflake(&'static str),
    /// A MongoDB ObjectId.
    ObjectId,
    /// A UUID.
    Uuid,
    /// A ULID.
    Ulid,
    /// A Unix timestamp in this unit, or else a date.
    Timestamp(Option<Unit>),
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

/// How far to trust a reading. The surest sorts first.
///
/// ```
/// let readings = snowmint::identify("1499074940")?;
/// assert!(readings.iter().all(|reading| reading.confidence != snowmint::Confidence::Certain));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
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
///
/// ```
/// let best = &snowmint::identify("ObjectId('507f1f77bcf86cd799439011')")?[0];
/// assert_eq!((best.kind.as_str(), best.id.as_str()), ("objectid", "507f1f77bcf86cd799439011"));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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

/// The readings of `text`, best first; none if nothing fits.
pub fn identify(text: &str, now: Time) -> Result<Vec<Reading>> {
    if text.len() > MAX_PASTE {
        return Err(error!(InvalidId, "{} is too long to identify: the limit is {MAX_PASTE} bytes", Quoted(text)));
    }
    let mut readings = from_text(text, now)?;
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
