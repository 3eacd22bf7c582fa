//! `snowmint explain OLD --to NEW`

use crate::{failure::Outcome, output::Output};
use snowmint_bindings::Value;
use snowmint_core::{Layout, Time, snowflake::Migration, snowflake::Period};

pub fn explain(old: &Layout, new: &Layout, (since, switch): (Time, Time), output: &mut Output) -> Outcome {
    let Migration { same_space, sorts_below, collides, stop_old_by } = Migration::new(old, new, since, switch)?;
    if output.json {
        let period = |period: Period| {
            Value::map([("from", Value::Time(period.from)), ("until", period.until.map(Value::Time).into())])
        };
        return output.value(&Value::map([
            ("old", Value::Text(old.to_string())),
            ("new", Value::Text(new.to_string())),
            ("since", Value::Time(since)),
            ("switch", Value::Time(switch)),
            ("same_space", Value::Flag(same_space)),
            ("collides", collides.map(period).into()),
            ("sorts_below", sorts_below.map(period).into()),
            ("stop_old_by", stop_old_by.map(Value::Time).into()),
        ]));
    }

    let show = |time| output.zone.show(time).to_string();
    let answer = |period| match period {
        None => "no".into(),
        Some(Period { from, until: Some(until) }) => format!("YES, from {} until {}", show(from), show(until)),
        Some(Period { from, until: None }) => format!("YES, from {} on", show(from)),
    };
    let overlap = match (same_space, stop_old_by) {
        (true, _) => {
            "safe only with different field values: pin the old workers, and keep the new ones off them".into()
        }
        (_, Some(time)) if time <= switch => "their IDs can be as high as new ones already".into(),
        (_, Some(time)) => format!("must stop before {}, when their IDs reach the new ones", show(time)),
        (_, None) => "can go on: their IDs never reach the new ones".into(),
    };
    let rows = [
        ("old", format!("{old}, in use from {}", show(since))),
        ("new", format!("{new}, in use from {}", show(switch))),
        (
            "new IDs can equal old",
            if same_space { "only while both run with the same field bits".into() } else { answer(collides) },
        ),
        ("new IDs can sort below old", answer(sorts_below)),
        ("old generators", overlap),
    ];
    output.table(&rows.map(|(name, text)| [name.into(), text]))
}
