//! Any spec that parses has a canonical form, and its extreme IDs decode, compose and bound consistently.
#![no_main]

use snowmint_core::snowflake::issuing::{Policy, Rule, Slot, Step};
use snowmint_core::{Layout, Time, snowflake::Migration};

libfuzzer_sys::fuzz_target!(|spec: &str| {
    let Ok(layout) = Layout::parse(spec) else { return };
    assert_eq!(Layout::parse(&layout.to_string()).as_ref(), Ok(&layout));
    for id in [0, layout.max_id() / 3, layout.max_id()] {
        let Ok(time) = layout.time_of(id) else { continue };
        let values = layout.value_fields().map(|field| (&field.name, field.read(id)));
        assert_eq!(layout.compose(time, values), Ok(id));
        if let Ok(range) = layout.bounds(time, Time::MAX) {
            assert!(range.start <= id.into() && (u128::from(id) < range.end || time == Time::MAX));
        }
    }
    let Ok(rule) = Rule::new(&layout, Policy::default()) else { return };
    for now in [layout.epoch(), layout.expires_at()] {
        let Ok(Step::Issue(_, run)) = rule.step(Slot::default(), now, || u64::MAX, 0, 2) else {
            panic!("no ID at {now}")
        };
        assert!(run.ids().all(|id| id >> 63 == 0 && layout.time_of(id) == Ok(now)));
        assert!(Migration::new(&Layout::parse("seata").unwrap(), &layout, layout.epoch(), now).is_ok());
    }
});
