//! Whatever parses as an ID or a time is written back as text that parses to the same value.
#![no_main]

use snowmint_bindings::timestamps;
use snowmint_core::{Encoding, Format, ObjectId, Time, formats::uuid, time::timestamps::Repair};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (_, encoding) in Encoding::ALL {
        if let Ok(id) = encoding.parse(text) {
            assert_eq!(encoding.parse(&encoding.format(id)), Ok(id));
        }
    }
    if text.len() <= 256 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        assert_eq!(Encoding::Decimal.parse(text).ok(), text.parse().ok());
    }
    if let Ok(id) = text.parse::<ObjectId>() {
        assert!(text.to_ascii_lowercase().contains(&id.to_string()));
    }
    if let Ok(uuid) = uuid::parse(text) {
        assert_eq!(uuid::parse(&uuid::text(uuid)), Ok(uuid));
        uuid::UuidOf::<0>(uuid).cells();
    }
    if let Ok(time) = Time::parse(text).and_then(Time::in_calendar) {
        assert_eq!(Time::parse(&time.to_string()), Ok(time));
    }
    if let Ok(repair) = Repair::parse(text) {
        assert!(repair.earliest <= repair.latest);
    }
    for unit in ["s", "ns"] {
        _ = timestamps::from_count(&text.into(), &unit.into());
    }
});
