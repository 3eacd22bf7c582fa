//! JavaScript's `Date`, and the error for a time that one can't hold.

use crate::Arguments;
use snowmint_bindings::{Input, Value, generators::clock_reading};
use snowmint_core::{Result, Time};

/// The last millisecond that a `Date` holds, on either side of 1970.
const MAX_DATE_MS: u64 = 8_640_000_000_000_000;

/// A [`Subject`](crate::Subject).
pub fn call(name: &str, arguments: Arguments) -> Result<Option<Value>> {
    match name {
        "beyondDate" => Err(clock_reading(arguments.at(0))?.beyond("the range of a Date")),
        _ => Ok(None),
    }
}

/// The milliseconds for a `Date`, if one can hold `time`.
pub fn date_ms(time: Time) -> Option<f64> {
    (time.unix_ms().unsigned_abs() <= MAX_DATE_MS).then(|| time.unix_ms() as f64)
}

/// Sorts a `Date`, given its milliseconds.
pub fn date_input(ms: f64) -> Input<'static> {
    if ms.is_nan() {
        Input::Other("an invalid Date".into())
    } else {
        Input::Time(Time::from_unix_us(ms as i64 * 1_000))
    }
}
