//! Says what a pasted ID or timestamp could be.

mod clocks;
mod dates;
mod discord;
mod formats;
mod lines;
mod links;
mod numbers;
mod services;
mod uuids;
mod values;

pub use crate::exports::wrappers::{is_invisible, unwrap};
pub use formats::anatomy;

use crate::snowflake::looks_like_float;
use crate::{Encoding, IdFormat, Quoted, Result, Time, Unit, Value, error, kinds::Parts};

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
    /// An ID of a fixed shape. A UUID of any version is [`IdFormat::Uuid`].
    Format(IdFormat),
    /// A Unix timestamp in this unit, or else a date.
    Timestamp(Option<Unit>),
    /// A KSUID.
    Ksuid,
    /// An xid.
    Xid,
    /// The ID of a post on LinkedIn.
    LinkedIn,
    /// A Windows FILETIME: steps of 100 ns since 1601.
    FileTime,
    /// A WebKit or Chrome time: microseconds since 1601.
    WebKit,
    /// .NET's ticks: steps of 100 ns since the year 1.
    DotNet,
    /// A 64-bit ID of an unknown layout, which turned negative in a signed column.
    Overflowed,
}

// The constants are named as variants are, since they stand for them in expressions and patterns.
#[allow(non_upper_case_globals)]
impl Kind {
    /// A MongoDB ObjectId.
    pub const ObjectId: Self = Self::Format(IdFormat::ObjectId);
    /// A UUID.
    pub const Uuid: Self = Self::Format(IdFormat::Uuid);
    /// A ULID.
    pub const Ulid: Self = Self::Format(IdFormat::Ulid);
    /// A TypeID.
    pub const TypeId: Self = Self::Format(IdFormat::TypeId);

    /// The name that users see.
    pub fn as_str(self) -> &'static str {
        self.name_and_title().0
    }

    fn name_and_title(self) -> (&'static str, &'static str) {
        match self {
            Self::Snowflake(_) => ("snowflake", "Snowflake"),
            Self::Format(format) => (format.row().name, format.row().title),
            Self::Timestamp(Some(_)) => ("timestamp", "Unix time"),
            Self::Timestamp(None) => ("timestamp", "Date"),
            Self::Ksuid => ("ksuid", "KSUID"),
            Self::Xid => ("xid", "xid"),
            Self::LinkedIn => ("linkedin", "LinkedIn post"),
            Self::FileTime => ("filetime", "Windows FILETIME"),
            Self::WebKit => ("webkit", "WebKit time"),
            Self::DotNet => ("dotnet", "Ticks of .NET"),
            Self::Overflowed => ("overflowed", "Overflowed ID"),
        }
    }

    /// A time may well lie ahead, but an ID can't have been made there.
    fn is_time(self) -> bool {
        matches!(self, Self::Timestamp(_) | Self::FileTime | Self::WebKit | Self::DotNet)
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

impl Reading {
    fn new(kind: Kind, id: impl ToString, time: Option<Time>, confidence: Confidence, note: &str) -> Self {
        Self { kind, id: id.to_string(), time, fields: Vec::new(), confidence, note: note.into() }
    }

    /// Takes the numbers among a format's cells for its fields.
    fn with_cells(mut self, cells: Parts) -> Self {
        for (name, cell) in cells {
            if let Value::Integer(number) = cell {
                self.fields.push((name.into(), number as u64));
            }
        }
        self
    }
}

/// A reading's heading, such as `UUID v7` or `Snowflake · twitter`.
pub fn title(reading: &Reading) -> String {
    let (_, title) = reading.kind.name_and_title();
    match (reading.kind, reading.fields.first()) {
        (Kind::Snowflake(preset), _) => discord::place(reading).map_or(format!("{title} · {preset}"), String::from),
        (Kind::Timestamp(Some(unit)), _) => format!("{title} · {}", unit.as_str()),
        (_, Some((name, version))) if name == "version" => format!("{title} v{version}"),
        _ => title.into(),
    }
}

/// What a link or a URN is about, if its site settles the layout. No time counts as being in the future.
pub(crate) fn linked(text: &str) -> Option<Reading> {
    let text = Some(text).filter(|text| text.len() <= MAX_PASTE && !text.contains(char::is_control))?;
    links::read(text, Time::MAX).or_else(|| services::linkedin_urn(text))?.into_iter().next()
}

/// The readings of `text`, best first; none if nothing fits.
pub fn identify(text: &str, now: Time) -> Result<Vec<Reading>> {
    if text.len() > MAX_PASTE {
        return Err(error!(InvalidId, "{} is too long to identify: the limit is {MAX_PASTE} bytes", Quoted(text)));
    }
    let visible = text.replace(is_invisible, "");
    let (text, wrapper) = unwrap(&visible);
    let mut readings = values::read(text, wrapper, now);
    if readings.is_empty() {
        // What a float has made of an ID can't be identified, and the reason is worth more than an empty list.
        if text.contains(['.', '+']) && (text.contains(['e', 'E']) || text.len() > 16) && looks_like_float(text) {
            Encoding::Decimal.parse(text)?;
        }
        // Words can look like a short code, so one is read only when it is pasted alone.
        readings = services::bare_short_code(text, now).map_or_else(|| lines::read(&visible, now), |post| vec![post]);
    }
    readings.sort_by_key(|reading| reading.confidence);
    Ok(readings)
}
