//! What the Node and wasm bindings share, so that the two packages can't drift apart.
//!
//! The public classes are in `js/`. They reach Rust in two ways. Calls that run once per ID have a path of their own in
//! each binding, which hands results over in a [`Scratch`] and gives up on anything unusual. Everything else, and
//! working out why such a path gave up, goes through [`call`]. `js/calls.ts` has the name and the types of each such
//! function.

use snowmint_bindings::generators::{self, batch_size, clock_reading};
use snowmint_bindings::{Input, Named, Value, columns, identify, layouts, object_ids, timestamps, uuids};
use snowmint_core::formats::uuid::{self, NameHasher};
use snowmint_core::snowflake::{columns::out_of_memory, issuing::Options};
use snowmint_core::{Error, Layout, Minter, ObjectId, Quoted, Result, Time, error};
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
        if let Some((id, Ok(time))) = id.map(|id| (id, layout.time_of(id))) {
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
    let layout = || layouts::layout(argument(0));
    let layout_and_fields = |start: usize| {
        let layout = layout()?;
        layouts::field_values(&layout, &named(arguments.get(start..).unwrap_or_default()))
            .map(|fields| (layout, fields))
    };
    let big = |id: u64| Value::Big(id.into());
    Ok(match name {
        "presets" => Value::list(Layout::preset_names()),
        "layout" => describe(&layout()?),
        "checkedId" => {
            let id = argument(1).id()?;
            layout()?.time_of(id).map(|_| big(id))?
        }
        "unixMs" => {
            Value::Integer(layouts::time_of(&layout()?, argument(1), argument(2).flag("allow_rounded")?)?.unix_ms())
        }
        "beyondDate" => return Err(clock_reading(argument(0))?.beyond("the range of a Date")),
        "notAColumn" => {
            return Err(error!(InvalidId, "the IDs are {}, but must be an array or a 64-bit typed array", argument(0)));
        }
        "outOfMemory" => return Err(out_of_memory()),
        "plan" => plan(&layout()?, arguments)?,
        "checkedRow" => {
            let (layout, row) = (layout()?, argument(2).whole().unwrap_or(0) as usize);
            columns::check_row(&columns::plan(&layout, "unixMs", None, argument(1))?, row, argument(3))?.map(big).into()
        }
        "compose" => {
            let (time, (layout, fields)) = (argument(1).time()?, layout_and_fields(2)?);
            big(layout.compose(time, fields)?)
        }
        "bounds" => {
            let range = layout()?.bounds(argument(1).time()?, argument(2).time()?)?;
            Value::list([Value::Big(range.start), Value::Big(range.end)])
        }
        "generatorBits" => {
            let (layout, fields) = layout_and_fields(1)?;
            big(layout.generator_bits(None, &fields)?)
        }
        "changedBits" => {
            let (layout, fields) = layout_and_fields(3)?;
            big(layout.changed_bits(argument(1).id()?, argument(2).text(), &fields)?)
        }
        "batchSize" => Value::Integer(batch_size(argument(0), *argument(1) == Input::Flag(true))? as i64),
        "formatId" => Value::Text(layouts::encoding(argument(1))?.format(argument(0).id()?)),
        "parseId" => big(layouts::parse_id(argument(0), argument(1))?),
        _ => return call_other(name, arguments),
    })
}

/// The part of [`call`] that has nothing to do with Snowflake IDs.
// The wasm build moves this, by name, to a module that bundlers can drop: see `xtask/src/wasm/split.rs`.
#[cfg_attr(target_family = "wasm", inline(never))]
fn call_other(name: &str, arguments: &[Input]) -> Result<Value> {
    let argument = |index: usize| arguments.get(index).unwrap_or(&Input::Nothing);
    let v3 = || argument(0).optional(uuids::namespace).map(NameHasher::v3);
    let v5 = || uuids::namespace(argument(0)).map(NameHasher::v5);
    Ok(match name {
        "uuid3" => Value::Text(uuid::text(v3()?.finish(uuids::name(argument(1))?))),
        "uuid5" => Value::Text(uuid::text(v5()?.finish(uuids::name(argument(1))?))),
        "uuid3Start" => keep_for_next_piece(v3()?),
        "uuid5Start" => keep_for_next_piece(v5()?),
        "namePiece" if let Some(mut hasher) = LONG_NAME.take() => {
            hasher.update(uuids::name(argument(0))?);
            keep_for_next_piece(hasher)
        }
        "nameEnd" if let Some(hasher) = LONG_NAME.take() => Value::Text(uuid::text(hasher.finish(&[]))),
        "uuid8" => Value::Text(uuid::text(uuid::v8(uuids::data(argument(0))?))),
        "uuid7Bounds" => {
            let range = uuid::v7_bounds(argument(0).time()?, argument(1).time()?)?;
            Value::list([range.start, range.end].map(|uuid| Value::Text(uuid::text(uuid))))
        }
        "decodeUuid" => uuids::describe(uuids::uuid(argument(0))?),
        "decodeObjectId" => {
            object_ids::describe(object_ids::object_id(argument(0))?, option(arguments, 1, "legacy")?.flag("legacy")?)
        }
        "objectIdBounds" => {
            let range = ObjectId::bounds(argument(0).time()?, argument(1).time()?)?;
            Value::list([range.start, range.end].map(|id| Value::Text(id.to_string())))
        }
        "toUnixMs" => Value::Integer(timestamps::from_count(argument(0), argument(1))?.unix_ms()),
        "repairTimestamp" => timestamps::repair(argument(0))?,
        "timeFits" => timestamps::fits(argument(0))?,
        "identify" => Value::list(identify::readings(argument(0), argument(1).time()?)?.iter().map(identify::describe)),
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
    let node = |start| uuids::node(&option(arguments, start, "node")?);
    let uuid = match name {
        "uuid1" => minter.uuid1(now, node(0)?)?,
        "uuid2" => minter.uuid2(now, uuids::domain(argument(0))?, uuids::local_id(argument(1))?, node(2)?)?,
        "uuid4" => minter.uuid4()?,
        "uuid6" => minter.uuid6(now, node(0)?)?,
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
    Ok(Value::Text(uuid::text(uuid)))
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
    generators::options(&named_options(flat)?)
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
    let plan = columns::plan(layout, "unixMs", chosen, &errors)?;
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
