//! Identifying never panics, ranks its readings, and agrees with the layout that it names.
#![no_main]

use snowmint_core::identify::{Kind, identify};
use snowmint_core::{Layout, Time};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(readings) = identify(text, Time::from_unix_us(1_800_000_000_000_000)) else { return };
    assert!(readings.is_sorted_by_key(|reading| reading.confidence));
    for reading in readings {
        if let (Kind::Snowflake(preset), Some(time)) = (reading.kind, reading.time) {
            assert_eq!(Layout::parse(preset).unwrap().time_of(reading.id.parse().unwrap()), Ok(time));
        }
    }
});
