//! One value, with nothing around it.

use super::Confidence::{Likely, Possible};
use super::{Kind, Reading, dates, discord, formats, links, numbers, services};
use crate::text::digits;
use crate::{Encoding, Time};

pub fn read(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let named = links::read(text, now).or_else(|| discord::markup(text, now)).or_else(|| services::linkedin_urn(text));
    let mut readings = named.unwrap_or_else(|| by_form(text, wrapper, now));
    for reading in &mut readings {
        if !reading.kind.is_time() && reading.time.is_some_and(|time| numbers::is_future(time, now)) {
            reading.note += " Its time is in the future, so it may be mistyped, or something else in the same form.";
            // A UUID is one whatever its time, but no service has posts from the future.
            if reading.confidence == Likely || matches!(reading.kind, Kind::Snowflake(_) | Kind::LinkedIn) {
                reading.confidence = Possible;
            }
        }
    }
    readings
}

fn by_form(text: &str, wrapper: &str, now: Time) -> Vec<Reading> {
    let readings = formats::read(text, wrapper, now);
    if !readings.is_empty() {
        return readings;
    }
    if let Some(date) = dates::read(text) {
        return vec![date];
    }
    // JavaScript writes 123n, Java 123L, and a spreadsheet 1,234.
    let in_threes = || {
        text.split(',')
            .enumerate()
            .all(|(index, group)| group.len() == 3 || (index == 0 && group.len() < 3))
            .then(|| text.split(',').collect::<String>())
    };
    let bare = text.strip_suffix(['n', 'L']).unwrap_or(text);
    match digits(bare).or_else(|| digits(&in_threes()?)).or_else(|| Encoding::Decimal.read_exact(text)) {
        Some(number) => numbers::read(number, now),
        None => numbers::read_overflowed(bare, now).unwrap_or_else(|| numbers::read_other_spellings(text, now)),
    }
}
