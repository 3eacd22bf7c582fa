//! Inferring a layout: the answer is right within its stated error or is a refusal, and clean tables get an answer.

use fastrand::Rng;
use snowmint_core::{Code, Inferred, Layout, Time, snowflake::PRESETS};

const MS: i64 = 1_000;
const SECOND: i64 = 1_000 * MS;
const HOUR: i64 = 3_600 * SECOND;
const DAY: i64 = 24 * HOUR;
const YEAR: i64 = 365 * DAY;
const START: i64 = 1_780_000_000_123_456;

/// IDs, and stamps in Unix microseconds.
type Table = Vec<(u64, i64)>;

fn cases(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

fn preset(name: &str) -> Layout {
    name.parse().unwrap()
}

/// Time on top, with room for at least 30 years.
fn random_layout(rng: &mut Rng) -> Layout {
    let (tick, time) = rng.choice([("1us", 51), ("100us", 44), ("1ms", 40), ("10ms", 37), ("1s", 30)]).unwrap();
    let shift = rng.u32(12..=63 - time);
    let step = rng.choice([MS, SECOND, DAY]).unwrap();
    let epoch = (START - rng.i64(YEAR..20 * YEAR)) / step * step;
    preset(&format!("time:{},low:{shift};tick={tick};epoch={epoch}us", 63 - shift))
}

fn table(rng: &mut Rng, layout: &Layout, rows: usize, start: i64, span: i64) -> Table {
    let others: Vec<_> = layout.value_fields().collect();
    let row = |_| {
        let time = start + rng.i64(0..span);
        let values = others.iter().map(|field| (&field.name, rng.u64(..=field.max())));
        (layout.compose(Time::from_unix_us(time), values).unwrap(), time)
    };
    (0..rows).map(row).collect()
}

fn restamp(rows: &mut Table, mut change: impl FnMut(i64) -> i64) {
    rows.iter_mut().for_each(|row| row.1 = change(row.1));
}

fn old_keys(count: u64) -> impl Iterator<Item = (u64, i64)> {
    (1..=count).map(move |key| (key, START - (count - key) as i64 * 97 * SECOND))
}

fn infer(rows: &Table) -> snowmint_core::Result<Inferred> {
    Layout::infer(rows.iter().map(|&(id, stamp)| (id, Time::from_unix_us(stamp))))
}

#[track_caller]
fn assert_right(found: &Inferred, truth: &Layout) {
    let scale = |layout: &Layout| (layout.time_field().shift, layout.tick());
    assert_eq!(scale(&found.layout), scale(truth), "{found:?} for {truth}");
    let miss = found.layout.epoch().unix_us().abs_diff(truth.epoch().unix_us());
    assert!(miss <= found.error_ms * 1_000, "{found:?} for {truth}");
}

#[track_caller]
fn assert_refused(rows: &Table, code: Code, cause: &str) {
    let error = infer(rows).unwrap_err();
    assert!(error.code() == code && error.message().contains(cause), "{error:?}");
}

fn mentions(found: &Inferred, words: &str) -> bool {
    found.notes.iter().any(|note| note.contains(words))
}

#[test]
fn clean_tables_are_never_refused() {
    for mut rng in cases(300) {
        let (layout, count, span) = (random_layout(&mut rng), rng.usize(12..200), HOUR << rng.u32(4..15));
        let found = infer(&table(&mut rng, &layout, count, START, span)).unwrap();
        assert_right(&found, &layout);
        assert!(found.error_ms <= 4_000 && found.share_fit == 1.0 && found.rows == count as u64, "{found:?}");
    }
}

#[test]
fn every_preset_is_found_or_named_as_fitting_too() {
    for (name, mut rng) in PRESETS.iter().map(|preset| preset.names[0]).zip(cases(100)) {
        let layout = preset(name);
        let mut rows = table(&mut rng, &layout, 200, START.min(layout.expires_at().unix_us() - 2 * YEAR), YEAR);
        restamp(&mut rows, |time| time + rng.i64(200 * MS..240 * MS));
        let found = infer(&rows).unwrap();
        assert_right(&found, &layout);
        assert!(found.preset == Some(name) || mentions(&found, &format!("{name} fits as well")), "{name}: {found:?}");
    }
}

/// Makes stamps late, cuts or rounds them to at most `coarsest`, and adds outliers and old keys.
fn spoil(rng: &mut Rng, rows: &mut Table, coarsest: usize) {
    let lateness = rng.choice([0.0, 5e3, 3e5, 5e6]).unwrap();
    let unit = [1, MS, SECOND, 60 * SECOND, DAY][rng.usize(..=coarsest)];
    let (half, outliers) = (rng.choice([0, unit / 2]).unwrap(), rng.choice([0.0, 0.02, 0.2]).unwrap());
    restamp(rows, |time| {
        let stray = if rng.f64() < outliers { rng.i64(-YEAR..YEAR) } else { 0 };
        (time + stray - (lateness * (1.0 - rng.f64()).ln()) as i64 + half) / unit * unit
    });
    rows.extend(old_keys(rng.choice([0, 0, 30, 1_000]).unwrap()));
}

#[test]
fn untidy_tables_that_span_long_enough_are_answered() {
    for mut rng in cases(100) {
        let layout = random_layout(&mut rng);
        let mut rows = table(&mut rng, &layout, 150, START, YEAR);
        spoil(&mut rng, &mut rows, 3);
        if rows.iter().take(150).all(|row| row.0 >= 1 << 40) {
            assert_right(&infer(&rows).unwrap(), &layout);
        }
    }
}

#[test]
fn any_table_is_answered_rightly_or_refused() {
    let mut answered = 0;
    for mut rng in cases(200) {
        let (layout, count, span) = (random_layout(&mut rng), rng.usize(5..100), SECOND << rng.u32(0..27));
        let mut rows = table(&mut rng, &layout, count, START, span);
        if rng.u8(..5) == 0 {
            rows.iter_mut().for_each(|row| row.0 -= row.0 % 10u64.pow(row.0.ilog10().saturating_sub(14)));
        }
        spoil(&mut rng, &mut rows, 4);
        if let Ok(found) = infer(&rows) {
            assert_right(&found, &layout);
            answered += 1;
        }
    }
    assert!(answered > 40, "{answered}");
}

#[test]
fn neither_order_nor_a_majority_of_old_keys_matters() {
    let mut rng = Rng::with_seed(1);
    let mut rows: Table = old_keys(30_000).chain(table(&mut rng, &preset("discord"), 2_000, START, YEAR)).collect();
    restamp(&mut rows, |time| time + rng.i64(0..SECOND));
    let found = infer(&rows).unwrap();
    assert_eq!((found.preset, found.rows, found.old_keys), (Some("discord"), 32_000, 30_000));
    rng.shuffle(&mut rows);
    assert_eq!(infer(&rows).unwrap(), found);
}

#[test]
fn local_stamps_are_mentioned_and_never_shifted() {
    let round = preset("time:41,low:22;tick=1ms;epoch=2019-03-01");
    for (layout, offset, words) in [
        (preset("twitter"), 8 * HOUR, "at +08:00, the layout is twitter"),
        (preset("mastodon"), -7 * HOUR / 2, "at -03:30, the layout is mastodon"),
        (round, 23 * HOUR / 4, "+05:45 from midnight"),
    ] {
        let mut rows = table(&mut Rng::with_seed(2), &layout, 100, START, YEAR);
        restamp(&mut rows, |time| (time + offset) / SECOND * SECOND);
        let found = infer(&rows).unwrap();
        assert_eq!((found.preset, found.layout.epoch().unix_us()), (None, layout.epoch().unix_us() + offset));
        assert!(mentions(&found, words), "{found:?}");

        restamp(&mut rows, |time| if time < START + YEAR / 3 { time } else { time + HOUR });
        assert_refused(&rows, Code::InvalidTime, "daylight saving");
    }
}

#[test]
fn stamps_that_are_all_seconds_off_are_mentioned() {
    let round = preset("time:41,low:22;tick=1ms;epoch=2019-03-01");
    for (layout, delay, words) in [
        (preset("discord"), 2 * SECOND, "2 seconds after discord's"),
        (preset("twitter"), -200 * SECOND, "3 minutes before twitter's"),
        (round, 30 * SECOND, "30 seconds after midnight"),
    ] {
        let mut rows = table(&mut Rng::with_seed(3), &layout, 300, START, YEAR);
        restamp(&mut rows, |time| time + delay);
        let found = infer(&rows).unwrap();
        assert!(found.preset.is_none() && mentions(&found, words), "{found:?}");
    }
}

#[test]
fn dates_find_a_preset_but_fix_no_other_epoch() {
    let dated = |layout: &str| {
        let mut rows = table(&mut Rng::with_seed(3), &preset(layout), 300, START, 3 * YEAR);
        restamp(&mut rows, |time| time / DAY * DAY);
        rows
    };
    let found = infer(&dated("discord")).unwrap();
    assert!(found.preset == Some("discord") && mentions(&found, "only to within"), "{found:?}");
    assert_refused(&dated("time:41,low:22;tick=1ms;epoch=2019-03-01"), Code::InvalidTime, "fix the epoch");
}

#[test]
fn a_field_above_time_is_left_out() {
    let with_one_worker = |rows: &Table| rows.iter().map(|&(id, time)| (id % (1 << 53) + (5 << 53), time)).collect();
    let seata = table(&mut Rng::with_seed(4), &preset("seata"), 100, START, YEAR);
    assert_eq!(infer(&with_one_worker(&seata)).unwrap().preset, Some("seata"));

    let layout = preset("high:10,time:41,opaque:12;tick=1ms;epoch=2019-03-01");
    let rows = table(&mut Rng::with_seed(4), &layout, 100, START, YEAR);
    assert_eq!(infer(&rows).unwrap().layout, layout);
    assert_refused(&with_one_worker(&rows), Code::InvalidLayout, "above time");
}

#[test]
fn a_change_of_layout_is_refused_or_mentioned() {
    for mut rng in cases(30) {
        let (old, new, count) = (random_layout(&mut rng), random_layout(&mut rng), rng.usize(20..180));
        let rows = [table(&mut rng, &old, count, START, YEAR), table(&mut rng, &new, 200 - count, START + YEAR, YEAR)];
        if rows.iter().flatten().all(|row| row.0 >= 1 << 40) {
            assert_refused(&rows.concat(), Code::InvalidLayout, "two layouts");
        }
    }
    let mut rng = Rng::with_seed(5);
    let mut rows = table(&mut rng, &preset("twitter"), 5_000, START, YEAR);
    rows.extend(table(&mut rng, &preset("standard"), 4, START + YEAR, HOUR));
    assert!(mentions(&infer(&rows).unwrap(), "the newest 4 rows"));
}

#[test]
fn ids_from_a_spreadsheet_still_give_their_layout() {
    let mut rows = table(&mut Rng::with_seed(6), &preset("twitter"), 100, START, YEAR);
    rows.iter_mut().for_each(|row| row.0 -= row.0 % 10_000);
    let found = infer(&rows).unwrap();
    assert!(found.preset == Some("twitter") && mentions(&found, "spreadsheet"), "{found:?}");
}

#[test]
fn counters_are_refused_however_steady() {
    let exact = (0..5_000).map(|key| (key + (1 << 50), START + key as i64 * SECOND / 16)).collect();
    assert_refused(&exact, Code::InvalidId, "auto-increment");
    for mut rng in cases(100) {
        // An export of some rows only, from a counter of any speed.
        let (step, wait, mut row) = (rng.u64(5..5_000), SECOND << rng.u32(0..10), (1 << rng.u32(0..60), START));
        let next = |_| {
            row = (row.0 + step, row.1 + wait + rng.i64(0..wait / 10));
            row
        };
        let error = infer(&(0..100).map(next).collect()).unwrap_err();
        assert!(error.message().contains("counter"), "{error:?}");
    }
}

#[test]
fn two_bursts_fix_no_slope() {
    let (mut rng, twitter) = (Rng::with_seed(8), preset("twitter"));
    let bursts = [START, START + YEAR].map(|start| table(&mut rng, &twitter, 50, start, SECOND));
    assert_refused(&bursts.concat(), Code::InvalidTime, "longest gap");
}

#[test]
fn other_refusals_name_their_cause() {
    let (mut rng, twitter) = (Rng::with_seed(7), preset("twitter"));
    assert_refused(&Vec::new(), Code::InvalidOption, "too few rows");
    let few = table(&mut rng, &twitter, 5, START, YEAR);
    assert_refused(&few.repeat(10), Code::InvalidOption, "too few rows");
    assert_refused(&old_keys(100).chain(few).collect(), Code::InvalidOption, "which leaves 5");

    for span in [SECOND / 2, 30 * SECOND] {
        let mut brief = table(&mut rng, &twitter, 500, START, span);
        restamp(&mut brief, |time| time / SECOND * SECOND);
        assert_refused(&brief, Code::InvalidTime, "too little time");
    }

    let random = (0..500).map(|_| (rng.u64(..), START + rng.i64(0..YEAR))).collect();
    assert_refused(&random, Code::InvalidId, "not time-ordered");
    let vast = (0..500).map(|_| (rng.u64(..), rng.i64(..))).collect();
    assert_refused(&vast, Code::InvalidId, "not time-ordered");
    let decimal = (0..500).map(|_| START + rng.i64(0..YEAR)).map(|time| (time as u64 * 1_000, time)).collect();
    assert_refused(&decimal, Code::InvalidId, "not by a steady power of two");
}
