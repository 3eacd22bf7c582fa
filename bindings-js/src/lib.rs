//! What the Node and wasm bindings share, so that the two packages can't drift apart.
//!
//! The public classes are in `js/`. They reach Rust in two ways. Calls that run once per ID have a path of their own in
//! each binding, which hands results over in a [`Scratch`] and gives up on anything unusual. Everything else, and
//! working out why such a path gave up, goes through [`call`]. `js/calls.ts` has the name and the types of each such
//! function.

use snowmint_core::columns::{Plan, out_of_memory};
use snowmint_core::issuing::{Options, batch_size};
use snowmint_core::timestamps::{self, Repair};
use snowmint_core::{Encoding, Error, IdText, Input, Layout, Minter, Named, ObjectId, Quoted, Result, Time, Value};
use snowmint_core::{error, identify, uuids, uuids::NameHasher};
use std::cell::Cell;

/// The last millisecond that a `Date` holds, on either side of 1970.
const MAX_DATE_MS: u64 = 8_640_000_000_000_000;

thread_local! {
    /// The hash of a long name, between the calls that bring its pieces.
    static LONG_NAME: Cell<Option<NameHasher>> = const { Cell::new(None) };
}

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
        "notAColumn" => {
            return Err(error!(InvalidId, "the IDs are {}, but must be an array or a 64-bit typed array", argument(0)));
        }
        "outOfMemory" => return Err(out_of_memory()),
        "plan" => plan(&layout()?, arguments)?,
        "checkedRow" => {
            let (layout, row) = (layout()?, argument(2).whole().unwrap_or(0) as usize);
            Plan::new(&layout, "unixMs", None, argument(1))?.check(row, argument(3))?.map(big).into()
        }
        "compose" => big(layout()?.compose(argument(1).time()?, &named_from(2))?),
        "bounds" => {
            let (low, high) = layout()?.bounds(argument(1).time()?, argument(2).time()?)?;
            Value::list([Value::Big(low), Value::Big(high)])
        }
        "generatorBits" => big(layout()?.generator_bits(None, &named_from(1))?),
        "changedBits" => big(layout()?.changed_bits(argument(1).id()?, argument(2).text(), &named_from(3))?),
        "batchSize" => Value::Integer(batch_size(argument(0), *argument(1) == Input::Flag(true))? as i64),
        "formatId" => Encoding::named(argument(1))?.format(argument(0).id()?, &mut IdText::default()).into(),
        "parseId" => big(Encoding::named(argument(1))?.parse_input(argument(0))?),
        _ => return call_other(name, arguments),
    })
}

/// The part of [`call`] that has nothing to do with Snowflake IDs.
// The wasm build moves this, by name, to a module that bundlers can drop: see `xtask/src/wasm/split.rs`.
#[cfg_attr(target_family = "wasm", inline(never))]
fn call_other(name: &str, arguments: &[Input]) -> Result<Value> {
    let argument = |index: usize| arguments.get(index).unwrap_or(&Input::Nothing);
    Ok(match name {
        "uuid3" => Value::Text(uuids::text(uuids::v3(argument(0), argument(1))?)),
        "uuid5" => Value::Text(uuids::text(uuids::v5(argument(0), argument(1))?)),
        "uuid3Start" => keep_for_next_piece(NameHasher::v3(argument(0))?),
        "uuid5Start" => keep_for_next_piece(NameHasher::v5(argument(0))?),
        "namePiece" if let Some(mut hasher) = LONG_NAME.take() => {
            hasher.update(argument(0))?;
            keep_for_next_piece(hasher)
        }
        "nameEnd" if let Some(hasher) = LONG_NAME.take() => Value::Text(uuids::text(hasher.finish())),
        "uuid8" => Value::Text(uuids::text(uuids::v8(argument(0))?)),
        "uuid7Bounds" => {
            let (low, high) = uuids::v7_bounds(argument(0).time()?, argument(1).time()?)?;
            Value::list([low, high].map(|uuid| Value::Text(uuids::text(uuid))))
        }
        "decodeUuid" => uuids::describe(uuids::parse(argument(0))?),
        "decodeObjectId" => {
            ObjectId::from_input(argument(0))?.describe(option(arguments, 1, "legacy")?.flag("legacy")?)
        }
        "objectIdBounds" => {
            let (low, high) = ObjectId::bounds(argument(0).time()?, argument(1).time()?)?;
            Value::list([low, high].map(|id| Value::Text(id.to_string())))
        }
        "toUnixMs" => Value::Integer(timestamps::from_count(argument(0), argument(1))?.unix_ms()),
        "repairTimestamp" => Repair::of(argument(0))?.describe(),
        "timeFits" => timestamps::describe_fits(argument(0).time()?),
        "identify" => Value::list(identify(argument(0), argument(1).time()?)?.iter().map(|reading| reading.describe())),
        _ => return Err(unknown_function(name)),
    })
}

fn keep_for_next_piece(hasher: NameHasher) -> Value {
    LONG_NAME.set(Some(hasher));
    Value::Nothing
}

/// As [`call`], for the functions that make a new UUID or ObjectId. `legacy_origin` names the machine and process.
pub fn mint(
    name: &str,
    arguments: &[Input],
    (minter, now): (&mut Minter, Time),
    legacy_origin: fn() -> Result<u64>,
) -> Result<Value> {
    let argument = |index: usize| arguments.get(index).unwrap_or(&Input::Nothing);
    let uuid = match name {
        "uuid1" => minter.uuid1(now, &option(arguments, 0, "node")?)?,
        "uuid2" => minter.uuid2(now, argument(0), argument(1), &option(arguments, 2, "node")?)?,
        "uuid4" => minter.uuid4()?,
        "uuid6" => minter.uuid6(now, &option(arguments, 0, "node")?)?,
        "uuid7" => match option(arguments, 0, "time")? {
            Input::Nothing => minter.uuid7(now)?,
            time => minter.uuid7_at(time.time()?)?,
        },
        "objectId" => {
            let legacy = option(arguments, 0, "legacy")?.flag("legacy")?.then(legacy_origin).transpose()?;
            return Ok(Value::Text(minter.object_id(now, legacy)?.to_string()));
        }
        _ => return Err(unknown_function(name)),
    };
    Ok(Value::Text(uuids::text(uuid)))
}

fn unknown_function(name: &str) -> Error {
    error!(InvalidOption, "snowmint has no function {name}: reinstall the package")
}

/// The value of a function's only option, from the object that starts at the argument `start`.
fn option<'a>(arguments: &[Input<'a>], start: usize, only: &str) -> Result<Input<'a>> {
    named(arguments.get(start..).unwrap_or_default()).into_iter().try_fold(
        Input::Nothing,
        |_, (name, value)| match name == only {
            true => Ok(value),
            false => Err(error!(InvalidOption, "{} is not an option; the only one is `{only}`", Quoted(&name))),
        },
    )
}

/// Pairs up an object's names and values.
pub fn named<'a>(flat: &[Input<'a>]) -> Vec<Named<'a>> {
    let name = |name: &Input| if let Input::Text(name) = name { name.to_string() } else { name.to_string() };
    flat.chunks_exact(2).map(|pair| (name(&pair[0]), pair[1].clone())).collect()
}

/// The options of more than one word, as JavaScript and the core spell them.
const RESPELT: [(&str, &str); 6] = [
    ("maxRollbackMs", "max_rollback_ms"),
    ("borrowMs", "borrow_ms"),
    ("sequenceStart", "sequence_start"),
    ("stateDir", "state_dir"),
    ("ttlMs", "ttl_ms"),
    ("timeoutMs", "timeout_ms"),
];

/// Reads an object of options, and respells their names as the core has them.
pub fn named_options<'a>(flat: &[Input<'a>]) -> Result<Vec<Named<'a>>> {
    let mut options = named(flat);
    for (name, _) in &mut options {
        match RESPELT.iter().find(|(ours, cores)| name == ours || name == cores) {
            Some((ours, cores)) if name == ours => *name = (*cores).into(),
            Some((ours, _)) => return Err(error!(InvalidOption, "{name} is not an option: write {ours}")),
            None => {}
        }
    }
    Ok(options)
}

/// Reads a generator's options.
pub fn options(flat: &[Input]) -> Result<Options> {
    Options::parse(&named_options(flat)?)
}

/// Checks `decodeMany`'s options. After the spec come a count, that many column names, and the options.
fn plan(layout: &Layout, arguments: &[Input]) -> Result<Value> {
    let count = arguments.get(1).and_then(Input::whole).unwrap_or(0) as usize;
    let (names, options) = arguments.get(2..).and_then(|rest| rest.split_at_checked(count)).unwrap_or_default();
    let (mut chosen, mut errors) = (None, Input::Nothing);
    for (name, value) in named(options) {
        match name.as_str() {
            "columns" => chosen = (value != Input::Nothing).then_some(names),
            "errors" => errors = value,
            _ => {
                return Err(error!(
                    InvalidOption,
                    "{} is not an option; those are `columns` and `errors`",
                    Quoted(&name)
                ));
            }
        }
    }
    let plan = Plan::new(layout, "unixMs", chosen, &errors)?;
    let columns =
        plan.columns().iter().map(|(name, index)| Value::list([(*name).into(), Value::Integer(*index as i64)]));
    Ok(Value::map([
        ("columns", Value::list(columns)),
        ("errors", if plan.forgiving { "null" } else { "raise" }.into()),
    ]))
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
pub fn thrown(error: &Error) -> String {
    ["snowmint", error.code().as_str(), error.message()].join(":")
}
