//! IDs as exports spell them: in a link, as bytes in hex or base64, or inside a wrapper.
//!
//! Columns, the command and `identify` read these, once the usual reading has said no. A validator never does. No message
//! of this module quotes the text, which may be a secret in the wrong place.

pub(crate) mod alphabets;
pub(crate) mod binary;
pub(crate) mod swapped;
pub(crate) mod wrappers;

pub use binary::legacy_uuid;
pub use swapped::{Swaps, check_time};

use crate::identify::{Confidence, Kind, linked};
use crate::{Encoding, Error, Layout, Result, Time, error, kinds::Row, text::trim};

/// Reads a Snowflake ID in its encoding, or else from a link to a site that has this layout.
#[inline]
pub fn snowflake(layout: &Layout, encoding: Encoding, text: &str) -> Result<u64> {
    let clock = |layout: &Layout| (layout.epoch(), layout.tick_micros(), layout.time_field().shift);
    encoding.parse(text).or_else(|cause| match link(text)?.ok_or(cause)? {
        // A spec of the user's own may name or divide the other fields differently.
        (preset, id) if clock(&Layout::parse(preset)?) == clock(layout) => Ok(id),
        (preset, _) => Err(other_layout(preset)),
    })
}

/// What `read` makes of an ID of a fixed shape, or else of the bytes that the text spells.
#[inline]
pub fn fixed<T>(row: &Row, text: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    read(text).or_else(|cause| match binary::hex_of(row, trim(text))? {
        Some(hex) if let Ok(id) = read(&hex) => Ok(id),
        None if let Ok(Some((preset, _))) = link(text) => Err(other_layout(preset)),
        _ => Err(swapped::with_hint(cause, text.as_bytes())),
    })
}

/// The number in text that [`snowflake`] has read in decimal.
pub fn number(text: &str) -> Option<u64> {
    Encoding::Decimal.read_exact(text).or_else(|| Some(link(text).ok()??.1))
}

/// The layout and the ID of what a link is about, or `None` for text that is no link.
fn link(text: &str) -> Result<Option<(&'static str, u64)>> {
    let Some(reading) = linked(trim(text)) else {
        let fix = "for other sites, cut the IDs out of the links";
        return match text.contains("://") {
            true => Err(error!(InvalidId, "the link has no whole ID of a site whose layout is known: {fix}")),
            false => Ok(None),
        };
    };
    if reading.time.is_none() || reading.confidence == Confidence::Possible {
        return Err(error!(InvalidId, "the link can't be decoded. {}", reading.note.trim_end_matches('.')));
    }
    // LinkedIn keeps its time where the classic layout does.
    let preset = if let Kind::Snowflake(preset) = reading.kind { preset } else { "classic" };
    Ok(Some((preset, Encoding::Decimal.parse(&reading.id)?)))
}

fn other_layout(preset: &str) -> Error {
    error!(InvalidId, "the link is to a site whose IDs have the layout {preset}: decode it with that layout")
}

/// Whether a real ID may have this time, from 1970 to 2069. It is wide, since a column is decoded without a clock.
#[inline(always)]
fn is_credible(time: Time) -> bool {
    (0..3_155_760_000_000_000).contains(&time.unix_us())
}
