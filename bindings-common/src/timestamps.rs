//! `to_datetime`, `repair_timestamp` and `time_fits`.

use crate::{Input, Value};
use snowmint_core::time::timestamps::{Count, Repair, TimeFits};
use snowmint_core::{Result, Time, Unit, error};

/// The time that is `count` of `unit` after 1970. The count may be negative, have a fraction, or be text.
pub fn from_count(count: &Input, unit: &Input) -> Result<Time> {
    let unit = unit.choice("unit", &Unit::ALL)?;
    let number = match *count {
        Input::Integer(count) => Some(Count::whole(count)),
        Input::Float(count, _) if count.is_finite() => Some(Count::Float(count)),
        _ => count.text().and_then(Count::parse),
    };
    number
        .ok_or_else(|| error!(InvalidTime, "{count} is not a timestamp: pass a number, or its digits as text"))?
        .since_1970(unit)
        .ok_or_else(|| error!(InvalidTime, "{count} is over 285,000 years from 1970 in that unit: check the unit"))
}

/// What `repair_timestamp` returns.
pub fn repair(stored: &Input) -> Result<Value> {
    let Repair { cause, earliest, latest, .. } = match stored {
        Input::Text(text) => Repair::parse(text)?,
        other => Repair::of(other.time()?)?,
    };
    Ok(Value::map([("cause", cause.into()), ("earliest", Value::Time(earliest)), ("latest", Value::Time(latest))]))
}

/// What `time_fits` returns.
pub fn fits(time: &Input) -> Result<Value> {
    let fits = TimeFits::of(time.time()?);
    Ok(Value::map([
        ("signed_int", Value::Flag(fits.signed_int)),
        ("unsigned_int", Value::Flag(fits.unsigned_int)),
        ("mysql_timestamp", Value::Flag(fits.mysql_timestamp)),
        ("mysql_datetime", Value::Flag(fits.mysql_datetime)),
    ]))
}
