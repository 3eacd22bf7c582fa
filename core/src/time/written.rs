//! Dates and times as databases, logs and spreadsheets write them.
//!
//! Only `identify` and inference read these. `Time::parse` must not, or the small wasm modules would carry this file.

use super::Time;

/// The forms of a date other than ISO's. Y, M and D are numbers, N is a month's name, and T is a time of day.
const FORMS: &[&str] = &["Y-M-D", "Y/M/D", "Y.M.D", "D.M.Y", "D N Y", "D-N-Y", "N D Y", "N D, Y", "N DT Y"];
/// The forms that differ between countries: those with the day first, and those with the month first.
const ORDERS: [[&str; 2]; 2] = [["D/M/Y", "D-M-Y"], ["M/D/Y", "M-D-Y"]];
const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// Years past 9999 are what milliseconds become when read as seconds.
const ISO_DATES: &[&str] = &["9999-99-99", "99999-99-99", "999999-99-99", "±99999-99-99", "±999999-99-99"];
const CLOCKS: &[&str] = &["T99:99:99", " 99:99:99", " 9:99:99", ", 99:99:99", ", 9:99:99", "T99:99", " 99:99", " 9:99"];
const HALVES: &[&str] = &[" AM", " PM", "AM", "PM", " A.M.", " P.M.", " A.M", " P.M"];
const OFFSETS: &[&str] = &["±99:99", "±9999", "±99", " ±99:99", " ±9999"];
/// These pass for offsets only after UTC or GMT.
const LOOSE_OFFSETS: &[&str] = &["±9:99", "±9", " ±9:99", " ±99", " ±9"];

/// A date, with its time of day and its offset if it has them.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    /// What it says. With no offset, that is taken to be in UTC.
    pub time: Time,
    /// Whether it has a time of day.
    pub has_clock: bool,
    /// Whether it has an offset, or names UTC.
    pub has_offset: bool,
    pub(crate) has_seconds: bool,
    /// As `Time::parse` reads it.
    pub(crate) respelt: String,
    /// How many bytes of the text it took.
    pub(crate) length: usize,
}

/// What a text says with the day before the month, and with the month before the day. They differ for `3/1/2024`, only one
/// is a date for `25/3/2024`, and both are the same for a form that has only one order.
pub type BothOrders = [Option<Written>; 2];

impl Written {
    /// Reads text that is a date and nothing else.
    pub fn read(text: &str) -> BothOrders {
        // With no other words around, any signed number after the time is its offset.
        let text = text.trim().replace(" +", "+").replace(" -", "-");
        // Go and JavaScript write the zone's name after its offset.
        let is_zone_name = |rest: &str| rest == " UTC" || rest.starts_with(" (") && rest.ends_with(')');
        let is_all = |date: &Self| date.length == text.len() || date.has_offset && is_zone_name(&text[date.length..]);
        Self::read_start(&text).map(|date| date.filter(is_all))
    }

    /// Reads the date that `text` starts with.
    pub(crate) fn read_start(text: &str) -> BothOrders {
        let dated = without_weekday(text);
        let first_of = |forms: &[&str]| forms.iter().find_map(|form| Parts::in_form(dated, form)?.complete(text));
        match Parts::in_iso(dated).and_then(|parts| parts.complete(text)).or_else(|| first_of(FORMS)) {
            Some(date) => [Some(date.clone()), Some(date)],
            None => ORDERS.map(|forms| first_of(&forms)),
        }
    }

    /// The date, unless the order of day and month changes it.
    pub fn unambiguous(dates: BothOrders) -> Option<Self> {
        match dates {
            [Some(one), Some(other)] if one != other => None,
            [one, other] => one.or(other),
        }
    }
}

/// What has been taken from a text so far, as RFC 3339 writes it.
struct Parts<'a> {
    date: String,
    /// The time of day, and whether it had seconds.
    clock: Option<(String, bool)>,
    offset: Option<String>,
    rest: &'a str,
}

impl<'a> Parts<'a> {
    fn in_iso(mut rest: &'a str) -> Option<Self> {
        let date = take(&mut rest, ISO_DATES)?.into();
        Some(Self { date, clock: None, offset: None, rest })
    }

    fn in_form(mut text: &'a str, form: &str) -> Option<Self> {
        let (rest, mut clock, mut offset) = (&mut text, None, None);
        let (mut year, mut month, mut day) = ("", 0, "");
        for mark in form.chars() {
            match mark {
                'Y' => year = take(rest, &["1999", "2999"])?,
                'M' => month = take(rest, &["99", "9"])?.parse().ok()?,
                'N' => month = take_name(rest, MONTHS)? + 1,
                'D' => day = take(rest, &["99", "9"])?,
                'T' => (clock, offset) = (Some(take_clock(rest)?), take_offset(rest)),
                ' ' => *rest = rest.strip_prefix(char::is_whitespace)?.trim_start(),
                _ => *rest = rest.strip_prefix(mark)?,
            }
        }
        // Digits that go on into letters are the start of an ID.
        let goes_on = rest.starts_with(|next: char| next.is_ascii_alphabetic() && next != 'T');
        (!goes_on).then(|| Self { date: format!("{year}-{month:02}-{day:0>2}"), clock, offset, rest })
    }

    /// Takes the time of day and the offset, if they follow. `text` is all that is being read.
    fn complete(self, text: &str) -> Option<Written> {
        let Self { date, clock, offset, rest: after_date } = self;
        let written = |respelt: String, rest: &str, [has_clock, has_seconds, has_offset]: [bool; 3]| {
            let (time, length) = (Time::parse(&respelt).ok()?, text.len() - rest.len());
            Some(Written { time, has_clock, has_seconds, has_offset, respelt, length })
        };
        let (mut rest, has_inner_clock) = (after_date, clock.is_some());
        let with_clock = clock.or_else(|| take_clock(&mut rest)).and_then(|(clock, has_seconds)| {
            let offset = offset.or_else(|| take_offset(&mut rest));
            let respelt = [&date, "T", &clock, offset.as_deref().unwrap_or("Z")].concat();
            written(respelt, rest, [true, has_seconds, offset.is_some()])
        });
        // A time of day that can't be read is left in the text, unless it was inside the date.
        with_clock.or_else(|| written(date, after_date, [false; 3]).filter(|_| !has_inner_clock))
    }
}

fn without_weekday(text: &str) -> &str {
    let mut rest = text;
    take_name(&mut rest, WEEKDAYS).map_or(text, |_| rest.trim_start_matches(',').trim_start())
}

/// Takes one of the English `names`, or three or more of its first letters, and gives its place among them.
fn take_name(rest: &mut &str, names: &str) -> Option<usize> {
    let (word, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_named = |name: &str| name.get(..word.len().max(3)).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let place = names.split(' ').position(is_named)?;
    *rest = after.strip_prefix('.').unwrap_or(after);
    Some(place)
}

/// Takes the first of `shapes` that `rest` starts with, unless that would cut a number or a word. A 9 is any digit.
fn take<'a>(rest: &mut &'a str, shapes: &[&str]) -> Option<&'a str> {
    let fits = |wanted, found: char| match wanted {
        '9' => found.is_ascii_digit(),
        '±' => matches!(found, '+' | '-' | '−'),
        ' ' => found.is_whitespace(),
        _ => found.eq_ignore_ascii_case(&wanted),
    };
    let after = shapes.iter().find_map(|shape| {
        let after = shape.chars().try_fold(*rest, |text, wanted| text.strip_prefix(|found| fits(wanted, found)))?;
        let goes_on = if shape.ends_with('9') { char::is_ascii_digit } else { char::is_ascii_alphabetic };
        (!after.starts_with(|next| goes_on(&next))).then_some(after)
    })?;
    let taken = &rest[..rest.len() - after.len()];
    *rest = after;
    Some(taken)
}

/// A time of day as RFC 3339 writes it, and whether it had seconds.
fn take_clock(rest: &mut &str) -> Option<(String, bool)> {
    let (hour, minutes) = take(rest, CLOCKS)?.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once(':')?;
    let has_seconds = minutes.contains(':');
    let digits = rest.strip_prefix('.').map_or(0, |after| after.bytes().take_while(u8::is_ascii_digit).count());
    // Many logs put a comma before the fraction, but so does a CSV file before its next column.
    let fractions = [&[".", &"9".repeat(digits.max(1))].concat(), ",999", ",999999", ",999999999"];
    let seconds = if has_seconds { take(rest, &fractions).unwrap_or("").replace(',', ".") } else { ":00".into() };
    let hour = match (hour.parse::<u8>().ok()?, take(rest, HALVES)) {
        (hour @ 1..=12, Some(half)) => hour % 12 + if half.contains(['P', 'p']) { 12 } else { 0 },
        (hour, _) => hour,
    };
    Some((format!("{hour:02}:{minutes}{seconds}"), has_seconds))
}

/// An offset as RFC 3339 writes it, from such as `+08`, ` -0800`, ` UTC` or ` GMT+8`.
fn take_offset(rest: &mut &str) -> Option<String> {
    let is_named = take(rest, &[" UTC", " GMT"]).is_some();
    let Some(offset) = take(rest, OFFSETS).or_else(|| is_named.then(|| take(rest, LOOSE_OFFSETS))?) else {
        return (is_named || take(rest, &["Z", " Z"]).is_some()).then(|| "Z".into());
    };
    // An offset that goes on, as UTC+5.5 does, is not read, since its start alone would give a wrong time.
    if rest.strip_prefix(['.', ':']).is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let (sign, digits) =
        (if offset.contains('+') { '+' } else { '-' }, offset.replace(|c: char| !c.is_ascii_digit(), ""));
    let (hours, minutes) = if digits.len() > 2 { digits.split_at(digits.len() - 2) } else { (&*digits, "00") };
    Some(format!("{sign}{hours:0>2}:{minutes}"))
}
