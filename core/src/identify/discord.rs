//! Discord's links, and what its apps copy.

use super::Confidence::{self, Certain, Likely, Possible};
use super::Reading;
use super::links::number;
use super::numbers::{LEAST_ID, is_future, snowflake};
use crate::Time;
use crate::text::digits;

const PLACES: [&str; 3] = ["Discord server", "Discord channel", "Discord message"];

/// Which of a link's IDs this is. They have one layout, so only their notes tell them apart.
pub fn place(reading: &Reading) -> Option<&'static str> {
    PLACES.into_iter().find(|place| reading.note.strip_prefix("The ").is_some_and(|note| note.starts_with(place)))
}

fn reading(id: u64, confidence: Confidence, note: &str) -> Option<Reading> {
    (id >= LEAST_ID).then(|| snowflake("discord", id, confidence, note))?
}

/// A mention, an emoji or a command without its angle brackets, or a channel and a message joined by a hyphen.
pub fn markup(text: &str, now: Time) -> Option<Vec<Reading>> {
    if let Some((channel, message)) = text.split_once('-') {
        let is_id = |part| digits(part).is_some_and(|id| id >= LEAST_ID);
        return (is_id(channel) && is_id(message)).then(|| nested(&["", channel, message], Likely, now));
    }
    let named = |mark| Some(text.strip_prefix(mark)?.split_once(':')?.1);
    let (id, note) = match (named(":").or_else(|| named("a:")), named("/")) {
        (Some(id), _) => (id, "A Discord emoji."),
        (_, Some(id)) => (id, "A Discord command."),
        // "#123" and "@123" are common elsewhere, but not with this many digits.
        _ => (["@!", "@&", "@", "#"].iter().find_map(|sigil| text.strip_prefix(sigil))?, "A Discord mention."),
    };
    Some(vec![reading(digits(id)?, Likely, note)?])
}

/// The IDs in a link's path, last first.
pub fn link(segments: &[&str], now: Time) -> Vec<Reading> {
    let segments = match segments {
        ["channels", places @ ..] => return nested(places, Certain, now),
        // The file's name comes next. Its sender chose it, so digits there are no ID.
        ["attachments", channel, attachment, ..] => &[*channel, *attachment],
        _ => segments,
    };
    segments.iter().rev().filter_map(|segment| reading(number(segment)?, Certain, "From a Discord link.")).collect()
}

/// Reads a message, its channel and its server. If one is doubtful, all three are marked so, which keeps the message first.
fn nested(segments: &[&str], confidence: Confidence, now: Time) -> Vec<Reading> {
    let read = |(segment, place): (&&str, &str)| reading(number(segment)?, confidence, &format!("The {place}."));
    let mut readings: Vec<_> = segments.iter().zip(PLACES).rev().filter_map(read).collect();
    let times: Vec<_> = readings.iter().filter_map(|reading| reading.time).collect();
    let is_broken = |segment: &&str| {
        segment.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | '…'))
            && number(segment).is_none_or(|id| id < LEAST_ID)
    };
    let doubt = if segments.iter().any(is_broken) {
        " Another ID in the link is cut short or mistyped."
    // A server's first channels are made along with it, by machines whose clocks may differ a little.
    } else if times.windows(2).any(|pair| pair[0].unix_s() + 60 < pair[1].unix_s()) {
        " One of these IDs is older than the channel or server that holds it, so it may be cut short or mistyped."
    } else if times.iter().any(|time| is_future(*time, now)) {
        ""
    } else {
        return readings;
    };
    for reading in &mut readings {
        reading.confidence = Possible;
        reading.note += doubt;
    }
    readings
}
