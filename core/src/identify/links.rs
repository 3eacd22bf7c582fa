//! Links, where the host can settle the layout.

use super::Confidence::{Certain, Likely};
use super::Reading;
use super::numbers::snowflake;
use crate::Encoding;
use crate::text::digits;

/// Tweets were numbered one by one up to about here, and by Snowflake from November 2010.
const LAST_COUNTED_TWEET: u64 = 29_700_859_247;
/// Discord and TikTok opened well after their epochs. A smaller number was cut short, or is something else.
const LEAST_DISCORD_ID: u64 = 1 << 52;
const LEAST_TIKTOK_ID: u64 = 1 << 62;

/// The readings of the IDs in a link or a Discord mention, or `None` if nothing in the text settles their layout.
pub fn read(text: &str) -> Option<Vec<Reading>> {
    let settled = |preset, id, note| Some(snowflake(preset, id, Certain, note)?.0);
    if let Some(id) = ["@!", "@&", "@", "#"].iter().find_map(|sigil| digits(text.strip_prefix(sigil)?)) {
        // "#123" and "@123" are common elsewhere, but not with this many digits.
        return (id >= LEAST_DISCORD_ID)
            .then(|| Vec::from_iter(snowflake("discord", id, Likely, "A Discord mention.").map(|found| found.0)));
    }

    // Browsers read a backslash as a slash.
    let address = text.split(['?', '#']).next()?;
    let has_scheme = |(scheme, _): &(&str, &str)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
    let (authority, path) =
        address.split_once("://").filter(has_scheme).map_or(address, |(_, rest)| rest).split_once(['/', '\\'])?;
    let host = authority.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase();
    let is = |domains: &[&str]| {
        domains
            .iter()
            .any(|domain| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
    };
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let after = |words: &[&str]| segments.windows(2).find(|pair| words.contains(&pair[0])).map(|pair| pair[1]);

    if is(&["twitter.com", "x.com"]) {
        after(&["status", "statuses"]).and_then(digits).and_then(|id| match settled("twitter", id, "A tweet.")? {
            tweet if id > LAST_COUNTED_TWEET => Some(vec![tweet]),
            tweet => {
                let note = "A tweet from before November 2010, when IDs were plain counters: it holds no time.".into();
                Some(vec![Reading { time: None, fields: Vec::new(), note, ..tweet }])
            }
        })
    } else if is(&["discord.com", "discordapp.com", "discordapp.net"]) {
        let in_channel = ["The Discord server.", "The Discord channel.", "The Discord message."];
        let readings = segments.iter().enumerate().rev().filter_map(|(index, segment)| {
            let note = in_channel.get(index.wrapping_sub(1)).filter(|_| segments[0] == "channels");
            settled(
                "discord",
                digits(segment).filter(|id| *id >= LEAST_DISCORD_ID)?,
                note.unwrap_or(&"From a Discord link."),
            )
        });
        Some(readings.collect::<Vec<_>>()).filter(|readings| !readings.is_empty())
    } else if is(&["tiktok.com"]) {
        let note = "A TikTok post. The layout is unofficial, and the time may be a minute off.";
        let id = after(&["video", "photo"]).and_then(digits).filter(|id| *id >= LEAST_TIKTOK_ID);
        id.and_then(|id| settled("tiktok", id, note)).map(|post| vec![post])
    } else if is(&["bsky.app"]) {
        let id = after(&["post"]).and_then(|id| Encoding::Base32Sortable.parse(id).ok());
        id.and_then(|id| settled("atproto-tid", id, "A Bluesky post.")).map(|post| vec![post])
    } else {
        None
    }
}
