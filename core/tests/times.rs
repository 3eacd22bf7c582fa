//! RFC 3339 text, against chrono.

use chrono::{DateTime, SecondsFormat};
use snowmint_core::Time;

fn written_by_chrono(time: Time) -> String {
    DateTime::from_timestamp_micros(time.unix_us())
        .map_or_else(|| format!("{}ms", time.unix_ms()), |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}

#[test]
fn times_are_written_as_chrono_writes_them_and_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let ends = [DateTime::<chrono::Utc>::MIN_UTC, DateTime::<chrono::Utc>::MAX_UTC].map(|end| end.timestamp_micros());
    let edges = ends.into_iter().chain([0, Time::YEAR_1.unix_us(), Time::YEAR_10000.unix_us()]);
    let days = (-150_000..150_000).map(|day| day * 86_400_000_000);
    let any =
        (0..100_000).map(|_| (random.i64(..) >> random.u32(..20)) / 1_000 * 1_000 / 1_000i64.pow(random.u32(..2)));
    for us in edges.flat_map(|us| [us - 1, us, us + 1]).chain(days).chain(any) {
        let time = Time::from_unix_us(us);
        let text = time.to_string();
        assert_eq!(text, written_by_chrono(time));
        if !text.starts_with('-') && text.ends_with('Z') {
            assert_eq!(Time::parse(&text), Ok(time));
        }
    }
}

#[test]
fn damaged_text_is_read_or_refused_as_by_chrono() {
    let samples = [
        "2024-02-29T23:59:60Z",
        "1900-02-28 00:00:00.1234567891+23:59",
        "0000-12-31t19:09:59.5−00:30",
        "2000-04-30T20:50:50z",
    ];
    let marks: Vec<char> = "01234567890123456789-+−:.TtZz ,é".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300_000 {
        let mut text: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        for _ in 0..random.usize(..3) {
            // chrono takes only years of four digits, so those are left whole.
            let place = random.usize(5..text.len());
            let mark = random.bool().then(|| marks[random.usize(..marks.len())]);
            text.splice(place..place + random.usize(..2), mark);
        }
        let text = String::from_iter(text);
        let expected = DateTime::parse_from_rfc3339(text.trim()).ok().map(|time| time.timestamp_micros());
        assert_eq!(Time::parse(&text).ok().map(Time::unix_us), expected, "{text}");
    }
}
