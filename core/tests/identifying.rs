//! Seeded property tests of `identify`.

use fastrand::Rng;
use snowmint_core::identify::{Confidence, Kind, anatomy, identify, title};
use snowmint_core::time::timestamps::{Count, Repair};
use snowmint_core::{Layout, Micros, Time, Unit};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\"", "'", "“", "”", "{", "}", "(", ")", "<", ">", ":", "/", "://", ".", ",", "-", "+", "@", "#", "?", " ", "\0",
    "\u{feff}", "é", "人", "😀", "n", "s", "ms", "e", "E+", "T", "Z", "0x", "0", "9", "999999", "ObjectId(", "$oid",
    "urn:uuid:", "x.com/a/status/", "discord.com/channels/", "tiktok.com/video/", "bsky.app/post/", "1499074940",
    "175928847299117063", "9223372036854775808", "18446744073709551615", "1970-01-18", "-12-31T23:59:60", "+08:00",
    "ffffffff", "ffffffff-ffff-7fff-bfff-ffffffffffff", "7ZZZZZZZZZZZZ", "3kzvvbgnfbk2a",
    "instagram.com/p/", "urn:li:activity:", "mastodon.social/@a/", "BjNLpA1AhXM", "==", "=", "\u{200b}", "…", "http",
];

fn now() -> Time {
    Time::parse("2027-01-15").unwrap()
}

#[test]
fn no_text_causes_a_panic_and_readings_come_best_first() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..30_000 {
        let text: String = (0..rng.usize(1..6)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let readings = identify(&text, now()).unwrap_or_default();
        assert!(readings.is_sorted_by_key(|reading| reading.confidence), "{text:?}");
        let _ = (Repair::parse(&text), Count::parse(&text).map(|count| count.since_1970(Unit::Seconds)));
    }
}

#[test]
fn a_bare_number_is_never_certain_and_never_an_id_from_the_future() {
    let (rng, tomorrow) = (&mut Rng::with_seed(2), now() + Micros(86_401_000_000));
    for _ in 0..1_000 {
        let number = rng.u64(..) >> rng.u32(..40);
        let readings = identify(&number.to_string(), now()).unwrap();
        for reading in readings {
            assert_ne!(reading.confidence, Confidence::Certain, "{number}");
            assert!(matches!(reading.kind, Kind::Timestamp(_)) || reading.time.unwrap() < tomorrow, "{number}");
        }
    }
}

#[test]
fn an_id_made_an_hour_ago_is_likely_under_every_preset_that_is_still_running() {
    let time = now() + Micros(-3_600_000_000);
    for name in Layout::preset_names() {
        let layout = Layout::parse(name).unwrap();
        let values = layout.value_fields().map(|field| (&field.name, 1));
        let Ok(id) = layout.compose(time, values) else { continue };
        let mut readings = identify(&id.to_string(), now()).unwrap().into_iter();
        let found = readings.find(|reading| reading.time == layout.time_of(id).ok());
        assert_eq!(found.map(|reading| reading.confidence), Some(Confidence::Likely), "{name}");
    }
}

#[test]
fn a_tweet_is_never_buried_under_the_rarer_kinds() {
    let (rng, layout) = (&mut Rng::with_seed(3), Layout::parse("twitter").unwrap());
    let [first, last] = ["2011-01-01", "2026-01-01"].map(|day| Time::parse(day).unwrap().unix_ms());
    for _ in 0..200 {
        let time = Time::from_unix(rng.i64(first..last), Unit::Milliseconds).unwrap();
        let fields = layout.value_fields().map(|field| (&field.name, rng.u64(..32)));
        let id = layout.compose(time, fields).unwrap();
        let readings = identify(&id.to_string(), now()).unwrap();
        let best = readings.iter().position(|reading| reading.kind == Kind::Snowflake("twitter")).unwrap();
        assert!(best <= 1, "{id}");
    }
}

#[test]
fn each_value_in_a_row_has_its_best_reading_before_any_has_its_second() {
    let readings = identify("2125550123\t1212092628029698048", now()).unwrap();
    let kinds: Vec<_> = readings.iter().take(3).map(|reading| reading.kind).collect();
    assert_eq!(kinds, [Kind::Snowflake("twitter"), Kind::Timestamp(Some(Unit::Seconds)), Kind::Snowflake("discord")]);
}

#[test]
fn a_reading_has_a_title_and_its_bits() {
    for (text, heading, start, first_run) in [
        ("c232ab00-9414-11ec-b3c8-9f6bdeced846", "UUID v1", [0xc2, 0x32], ("time_low", 32)),
        ("OlARZ3NDEKTSV4RRFFQ69G5FAV", "ULID", [0x01, 0x56], ("time", 48)),
        ("0ujtsYcgvSTl8PAuAdqWYSMnLOv", "KSUID", [0x06, 0x69], ("time", 32)),
        ("9m4e2mr0ui3e8a215n4g", "xid", [0x4d, 0x88], ("time", 32)),
        ("urn:li:activity:7000000000000000000", "LinkedIn post", [0x61, 0x24], ("time", 42)),
    ] {
        let reading = &identify(text, now()).unwrap()[0];
        let (bytes, widths) = anatomy(reading).unwrap();
        assert_eq!((title(reading).as_str(), &bytes[..2], widths[0]), (heading, &start[..], first_run));
        assert_eq!(widths.iter().map(|(_, bits)| *bits as usize).sum::<usize>(), 8 * bytes.len(), "{text}");
    }
    let link = identify("discord.com/channels/@me/175928847299117063 1499074940", now()).unwrap();
    assert_eq!(link.iter().map(title).take(2).collect::<Vec<_>>(), ["Discord channel", "Unix time · s"]);
    assert!(matches!(identify("507f1f77bcf86cd799439011", now()).unwrap()[0].kind, Kind::ObjectId));
}
