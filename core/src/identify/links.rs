//! Links, where the host or the path can settle the layout.

use super::Confidence::{Certain, Likely};
use super::numbers::{LEAST_ID, about, is_future, snowflake};
use super::{Kind, Reading, discord, lines, services};
use crate::text::digits;
use crate::{Encoding, Time};

/// Tweets were numbered one by one up to about here, and by Snowflake from November 2010.
const LAST_COUNTED_TWEET: u64 = 29_700_859_247;
/// TikTok opened well after its epoch. A smaller number was cut short, or is something else.
const LEAST_TIKTOK_ID: u64 = 1 << 62;

// Each service's own domains, then those of mirrors that keep its paths.
const TWITTER: &[&str] = &[
    "twitter.com",
    "x.com",
    "fxtwitter.com",
    "vxtwitter.com",
    "fixupx.com",
    "fixvx.com",
    "twittpr.com",
    "xcancel.com",
    "nitter.net",
];
const DISCORD: &[&str] = &["discord.com", "discordapp.com", "discordapp.net"];
const TIKTOK: &[&str] = &["tiktok.com", "vxtiktok.com", "tnktok.com"];
const BLUESKY: &[&str] = &["bsky.app", "fxbsky.app", "bskx.app"];
const INSTAGRAM: &[&str] = &["instagram.com", "instagr.am", "ddinstagram.com", "kkinstagram.com"];
const MASTODON: &[&str] = &["mastodon.social", "mastodon.online"];

/// The readings of the IDs in one link, or `None` if nothing in it settles their layout.
pub fn read(text: &str, now: Time) -> Option<Vec<Reading>> {
    // Browsers read a backslash as a slash.
    let address = text.split(['?', '#']).next().filter(|_| is_alone(text))?;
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
    let settled = |preset, id, note| snowflake(preset, id, Certain, note);

    let post = if address.starts_with("at://") {
        // A record's key may be a name instead, but no TID starts with a letter before the year 2184.
        let key = code(segments.get(1)?, &['-', '_']).filter(|key| key.starts_with(|c: char| c.is_ascii_digit()))?;
        settled("atproto-tid", Encoding::Base32Sortable.parse(key).ok()?, "An AT Protocol record.")
    } else if is(DISCORD) {
        return Some(discord::link(&segments, now)).filter(|readings| !readings.is_empty());
    } else if is(TWITTER) {
        tweet(number(after(&["status", "statuses"])?)?)
    } else if is(TIKTOK) {
        let id = number(after(&["video", "photo"])?).filter(|id| *id >= LEAST_TIKTOK_ID)?;
        settled("tiktok", id, "A TikTok post. The layout is unofficial, and the time may be a minute off.")
    } else if is(BLUESKY) {
        settled("atproto-tid", Encoding::Base32Sortable.parse(code(after(&["post"])?, &[])?).ok()?, "A Bluesky post.")
    } else if is(INSTAGRAM) {
        let id = match segments[..] {
            // What follows is a token that only Instagram can look up.
            ["share", ..] | ["stories", "highlights", ..] => None,
            ["stories", _, id, ..] => number(id).filter(|id| *id >= LEAST_ID),
            _ => services::short_code(code(after(&["p", "reel", "reels", "tv"])?, &['-', '_'])?),
        };
        settled("instagram", id?, "An Instagram post.")
    } else if is(&["linkedin.com"]) {
        services::linkedin_post(path)
    } else {
        // Anyone can run a Mastodon server, so mostly there is only the path to go by.
        let id = segments.windows(2).find(|pair| pair[0].starts_with('@') || pair[0] == "statuses")?[1];
        let confidence = if is(MASTODON) { Certain } else { Likely };
        let post = snowflake("mastodon", number(id)?, confidence, "A Mastodon post.")?;
        Some(post).filter(|post| post.time.is_some_and(|time| time.unix_s() > about(2016) && !is_future(time, now)))
    };
    post.map(|post| vec![post])
}

/// Whether no other value shares the text.
pub fn is_alone(text: &str) -> bool {
    !text.contains(lines::ends_word) && !text.contains([',', ';'])
}

fn tweet(id: u64) -> Option<Reading> {
    if id > LAST_COUNTED_TWEET {
        return snowflake("twitter", id, Certain, "A tweet.");
    }
    let note = "A tweet from before November 2010, when IDs were plain counters: it holds no time.";
    Some(Reading::new(Kind::Snowflake("twitter"), id, None, Certain, note))
}

/// The letters, digits and `marks` that a segment starts with, without a file's extension or a sentence's punctuation.
fn code<'a>(segment: &'a str, marks: &[char]) -> Option<&'a str> {
    let rest = segment.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || marks.contains(&c));
    let is_cut_short = rest.starts_with("...") || rest.starts_with('…');
    let has_fraction = rest.strip_prefix('.').is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    segment.strip_suffix(rest).filter(|_| !is_cut_short && !has_fraction)
}

pub fn number(segment: &str) -> Option<u64> {
    digits(code(segment, &[])?)
}
