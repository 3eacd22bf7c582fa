//! The IDs of LinkedIn and Instagram, which have spellings of their own.

use super::Confidence::{self, Certain, Possible};
use super::links::{is_alone, number};
use super::numbers::{LEAST_ID, about, is_future, snowflake};
use super::{Kind, Reading};
use crate::Time;
use crate::exports::alphabets::{self, BASE64_URL};

/// The link to a private account's post has this many more characters after its short code.
const PRIVATE_SUFFIX: usize = 28;

/// The high bits are Unix milliseconds. What the other 22 mean is not published.
pub fn linkedin(id: u64, confidence: Confidence, note: &str) -> Option<Reading> {
    let time = Some(Time::from_unix_us((id >> 22) as i64 * 1_000)).filter(|time| time.unix_s() >= about(2010))?;
    Some(Reading::new(Kind::LinkedIn, id, Some(time), confidence, note))
}

/// The post in `urn:li:activity:…` or `…-activity-…`.
pub fn linkedin_post(path: &str) -> Option<Reading> {
    let path = path.to_ascii_lowercase().replace("%3a", ":");
    let words: Vec<_> = path.split(['/', ':', '-', '_']).collect();
    let named = words.windows(2).rev().filter(|pair| ["activity", "share", "ugcpost"].contains(&pair[0]));
    let note = "A LinkedIn post. The layout is unofficial.";
    named.filter_map(|pair| number(pair[1])).find_map(|id| linkedin(id, Certain, note))
}

pub fn linkedin_urn(text: &str) -> Option<Vec<Reading>> {
    let urn = text.strip_prefix("urn:li:").filter(|urn| is_alone(urn))?;
    linkedin_post(urn).map(|post| vec![post])
}

/// The ID that a short code spells.
pub fn short_code(code: &str) -> Option<u64> {
    let code = code.get(..code.len().checked_sub(PRIVATE_SUFFIX).unwrap_or(code.len()))?;
    alphabets::number(code, BASE64_URL).map(u64::from_be_bytes).filter(|id| *id >= LEAST_ID)
}

/// A short code without its link, unless it looks like a word or a name, as "Description" and "ContentType" do.
pub fn bare_short_code(text: &str, now: Time) -> Option<Reading> {
    let count = |is_wanted: fn(&u8) -> bool| text.bytes().filter(is_wanted).count();
    let is_mixed = count(u8::is_ascii_lowercase) > 0 && count(u8::is_ascii_uppercase) + count(u8::is_ascii_digit) > 2;
    let id = short_code(text).filter(|_| text.len() == 11 && is_mixed)?;
    let post = snowflake("instagram", id, Possible, "A guess: it has the form of an Instagram short code.")?;
    Some(post).filter(|post| post.time.is_some_and(|time| !is_future(time, now)))
}
