//! What the Node and wasm bindings share, so that the two packages can't drift apart.
//!
//! The public classes are in `js/`. They reach Rust in two ways. Calls that run once per ID have a path of their own in
//! each binding, which hands results over in a [`Scratch`] and gives up on anything unusual. Everything else, and
//! working out why such a path gave up, goes through [`call`].

use snowmint_core::issuing::{Options, batch_size};
use snowmint_core::{Encoding, IdText, Input, Layout, Named, Result, Time, Value, error};

/// The last millisecond that a `Date` holds, on either side of 1970.
const MAX_DATE_MS: u64 = 8_640_000_000_000_000;

/// Memory that JavaScript reads through typed arrays, which is far cheaper than making values for it.
#[repr(C)]
pub struct Scratch {
    /// The ID that was read or issued. On the way in, a generator's field bits.
    pub id: u64,
    /// The time of the ID that was read; NaN if it was refused.
    pub unix_ms: f64,
    /// The values of its fields.
    pub fields: [f64; 64],
}

impl Scratch {
    /// Decodes `id`, if there is one and it belongs to `layout`.
    #[inline]
    pub fn read(&mut self, layout: &Layout, id: Option<u64>) {
        self.unix_ms = f64::NAN;
        if let Some((id, Ok(time))) = id.map(|id| (id, layout.decode(id))) {
            (self.id, self.unix_ms) = (id, time.unix_ms() as f64);
            for (place, field) in self.fields.iter_mut().zip(layout.fields()) {
                *place = field.read(id) as i64 as f64;
            }
        }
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

/// Runs the function `name`. A layout is passed as its spec, and an object as its names and values in turn.
pub fn call(name: &str, arguments: &[Input]) -> Result<Value> {
    let argument = |index: usize| arguments.get(index).unwrap_or(&Input::Nothing);
    let layout = || Layout::from_input(argument(0));
    let named_from = |index: usize| named(arguments.get(index..).unwrap_or_default());
    let big = |id: u64| Value::Big(id.into());
    Ok(match name {
        "presets" => Value::list(Layout::preset_names()),
        "layout" => describe(&layout()?),
        "checkedId" => {
            let id = argument(1).id()?;
            layout()?.decode(id).map(|_| big(id))?
        }
        "unixMs" => Value::Integer(layout()?.time_of(argument(1), argument(2).flag("allow_rounded")?)?.unix_ms()),
        "beyondDate" => return Err(Time::from_clock(argument(0))?.beyond("the range of a Date")),
        "compose" => big(layout()?.compose(argument(1).time()?, &named_from(2))?),
        "bounds" => {
            let (low, high) = layout()?.bounds(argument(1).time()?, argument(2).time()?)?;
            Value::list([Value::Big(low), Value::Big(high)])
        }
        "generatorBits" => big(layout()?.generator_bits(argument(1).whole(), &named_from(2))?),
        "batchSize" => Value::Integer(batch_size(argument(0))? as i64),
        "formatId" => Encoding::named(argument(1))?.format(argument(0).id()?, &mut IdText::default()).into(),
        "parseId" => big(Encoding::named(argument(1))?.parse_input(argument(0))?),
        _ => return Err(error!(InvalidOption, "snowmint has no function {name}: reinstall the package")),
    })
}

fn named<'a>(flat: &[Input<'a>]) -> Vec<Named<'a>> {
    let name = |name: &Input| if let Input::Text(name) = name { name.to_string() } else { name.to_string() };
    flat.chunks_exact(2).map(|pair| (name(&pair[0]), pair[1].clone())).collect()
}

/// Reads a generator's options, which JavaScript spells in camelCase.
pub fn options(flat: &[Input]) -> Result<Options> {
    let mut options = named(flat);
    for (name, _) in &mut options {
        *name = match name.as_str() {
            "maxRollbackMs" => "max_rollback_ms".into(),
            "borrowMs" => "borrow_ms".into(),
            "sequenceStart" => "sequence_start".into(),
            "stateDir" => "state_dir".into(),
            "state" | "clock" => continue,
            _ => return Err(Options::unknown(name)),
        };
    }
    Options::parse(&options)
}

fn describe(layout: &Layout) -> Value {
    let fields = layout.fields().iter().map(|field| {
        let labels = field
            .labels
            .iter()
            .map(|(label, value)| Value::list([Value::Integer(*value as i64), label.as_str().into()]));
        Value::map([
            ("name", field.name.as_str().into()),
            ("bits", Value::Integer(field.bits.into())),
            ("labels", Value::list(labels)),
        ])
    });
    Value::map([
        ("spec", Value::Text(layout.to_string())),
        ("fields", Value::list(fields)),
        ("expiresAt", Value::Time(layout.expires_at())),
        ("idsPerSecond", layout.ids_per_second().map(Value::Float).into()),
    ])
}

/// The message of the Error that a binding throws; `recode` in `js/error.ts` reads it.
pub fn thrown(error: &snowmint_core::Error) -> String {
    ["snowmint", error.code().as_str(), error.message()].join(":")
}
