//! A generator's options, its test clock, and the size of a batch.

use crate::{Input, Named};
use snowmint_core::snowflake::issuing::{self, Options, Policy, SequenceStart, State};
use snowmint_core::{MAX_SAFE_INTEGER, Micros, Quoted, Result, Time, Unit, error};

/// A builder with these field values and options. The binding adds what only it can recognise: a lease, or a clock.
#[cfg(feature = "native")]
pub fn builder(layout: &snowmint::Layout, fields: &[Named], given: &[Named]) -> Result<snowmint::IdGeneratorBuilder> {
    let builder = snowmint::IdGenerator::builder(layout).options(options(given)?);
    let values = crate::layouts::field_values(fields);
    Ok(values.into_iter().fold(builder, |builder, (name, value)| builder.field(&name, value)))
}

/// Reads options by name. An empty value stands for the default.
pub fn options(given: &[Named]) -> Result<Options> {
    let mut options = Options::default();
    for (name, value) in given {
        let set = *value != Input::Nothing;
        let refuse = |expected| error!(InvalidOption, "`{name}` is {value}, but must be {expected}");
        match name.as_str() {
            "max_rollback_ms" if set => {
                options.policy.max_rollback = Micros::from_ms(value.within(name, 0..=MAX_SAFE_INTEGER)?)
            }
            "borrow_ms" if set => options.policy.borrow = Micros::from_ms(value.within(name, Policy::BORROW_MS)?),
            "sequence_start" if set => {
                let starts = [("random", SequenceStart::Random), ("zero", SequenceStart::Zero)];
                options.policy.sequence_start = value.choice(name, &starts)?;
            }
            "state" if set => {
                options.state = Some(value.choice(name, &[("host", State::Host), ("process", State::Process)])?);
            }
            "state_dir" if set => match value {
                Input::Text(path) if !path.is_empty() => options.state_dir = Some(path.to_string().into()),
                _ => return Err(refuse("the path of a folder")),
            },
            // A binding keeps a clock that it can call, so this one is not callable.
            "clock" if set => return Err(refuse("a function that returns Unix milliseconds")),
            "max_rollback_ms" | "borrow_ms" | "sequence_start" | "state" | "state_dir" | "clock" => {}
            _ => {
                let known = "`max_rollback_ms`, `borrow_ms`, `sequence_start`, `state`, `state_dir` and `clock`";
                return Err(error!(InvalidOption, "{} is not an option; the options are {known}", Quoted(name)));
            }
        }
    }
    options.check()?;
    Ok(options)
}

/// Reads what a user's `clock` function returned.
pub fn clock_reading(reading: &Input) -> Result<Time> {
    let time = match *reading {
        Input::Integer(ms) => i64::try_from(ms).ok().and_then(|ms| Time::from_unix(ms, Unit::Milliseconds)),
        Input::Float(ms, _) if ms.is_finite() => Some(Time::from_unix_us((ms * 1_000.0) as i64)),
        _ => None,
    };
    time.ok_or_else(|| error!(InvalidOption, "`clock` returned {reading}, but must return Unix milliseconds"))
}

/// Reads the Unix microseconds of the clock that `follow_clock` follows.
pub fn followed_time(unix_us: f64) -> Result<Time> {
    let time = Time::from_unix(unix_us.round() as i64, Unit::Microseconds).filter(|_| unix_us.is_finite());
    time.ok_or_else(|| error!(InvalidTime, "the clock that `follow_clock` follows gave no valid time"))
}

/// Reads the size of a batch, which is `packed` in an array of 64-bit integers or else a list.
pub fn batch_size(count: &Input, packed: bool) -> Result<usize> {
    match *count {
        Input::Integer(count) if let Ok(count) = count.try_into() => issuing::batch_size(count, packed),
        _ => Err(issuing::refuse_batch_size(count)),
    }
}
