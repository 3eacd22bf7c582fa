//! One kind of ID, read or converted, as a JSON object or as a row of cells.

use crate::doubts::is_on_first_day;
use crate::failure::{Failure, Outcome};
use crate::zone::Zone;
use snowmint_bindings::{Value, codecs};
use snowmint_core::formats::LegacyObjectId;
use snowmint_core::formats::codec::{Codec, Kind};
use snowmint_core::{Encoding, IdFormat, IdKind, Layout, Result, Time, error};
use snowmint_core::{exports, kinds::Row};
use std::fmt::Write;

static LEGACY_OBJECT_ID: Row = Row::of::<LegacyObjectId>(IdFormat::ObjectId);

pub enum Decoder {
    Snowflake(Layout, Encoding),
    Fixed(&'static Row),
    /// From a table's key to its public ID.
    ToPublic(Codec),
    FromPublic(Codec),
}

impl Decoder {
    pub fn new(layout: &str, encoding: Option<&str>, legacy: bool) -> Outcome<Self> {
        match layout.parse()? {
            IdKind::Fixed(_) if encoding.is_some() => {
                Err(Failure::usage("--encoding is only for Snowflake layouts: drop it"))
            }
            IdKind::Fixed(Row { format: IdFormat::ObjectId, .. }) if legacy => Ok(Self::Fixed(&LEGACY_OBJECT_ID)),
            _ if legacy => Err(Failure::usage("--legacy is only for --layout objectid: drop it")),
            IdKind::Fixed(row) => Ok(Self::Fixed(row)),
            IdKind::Snowflake(layout) => Ok(Self::Snowflake(layout, encoding_named(encoding)?)),
        }
    }

    /// What the library's own decoding returns.
    pub fn describe(&self, text: &str) -> Result<Value> {
        Ok(match self {
            Self::Snowflake(layout, encoding) => {
                let id = exports::snowflake(layout, *encoding, text)?;
                let [unix_ms, time] = Value::when(Some(layout.time_of(id)?));
                let fields = layout.value_fields().map(|field| (&*field.name, Value::field(field.read(id))));
                let labels = layout.value_fields().filter_map(|field| Some((&*field.name, field.label(id)?.into())));
                let (fields, labels) = (("fields", Value::map(fields)), ("labels", Value::map(labels)));
                Value::map([("id", Value::Big(id.into())), unix_ms, time, fields, labels])
            }
            Self::Fixed(row) => Value::map(exports::fixed(row, text, row.parts)?),
            Self::ToPublic(codec) => {
                let id = key_in(codec, text)?;
                Value::map([("id", codecs::describe(codec, id)), ("public_id", Value::Text(codec.encode(id)))])
            }
            Self::FromPublic(codec) => {
                Value::map([("id", codecs::describe(codec, codec.decode(text)?)), ("public_id", text.into())])
            }
        })
    }

    /// Whether the IDs that it reads are integers in decimal.
    pub fn reads_decimal(&self) -> bool {
        match self {
            Self::Snowflake(_, encoding) => *encoding == Encoding::Decimal,
            Self::ToPublic(codec) => codec.kind() == Kind::Int,
            _ => false,
        }
    }

    /// Refuses a layout that would give two columns one name. Many readers of a table ignore a name's case.
    pub fn check_columns(&self) -> Outcome {
        let Self::Snowflake(layout, _) = self else { return Ok(()) };
        let columns = self.columns();
        let is_shared = |name: &&str| columns.iter().filter(|column| column.eq_ignore_ascii_case(name)).count() > 1;
        let Some(name) = layout.value_fields().map(|field| &*field.name).find(is_shared) else { return Ok(()) };
        let renamed = format!(",{layout}").replace(&format!(",{name}:"), &format!(",{name}_2:"));
        Err(error!(
            InvalidLayout,
            "the output would have two columns named {name}: rename that field, as in --layout '{}'",
            &renamed[1..]
        )
        .into())
    }

    /// Whether this is a Snowflake ID from its layout's first day.
    pub fn is_from_first_day(&self, text: &str) -> bool {
        let Self::Snowflake(layout, encoding) = self else { return false };
        let time = exports::snowflake(layout, *encoding, text).and_then(|id| layout.time_of(id));
        time.is_ok_and(|time| is_on_first_day(time, layout.epoch()))
    }

    /// The names of what [`Decoder::cells`] gives.
    pub fn columns(&self) -> Vec<String> {
        let mut names = vec!["unix_ms".into(), "time".into()];
        match self {
            Self::Snowflake(layout, _) => {
                for field in layout.value_fields() {
                    names.push(field.name.clone());
                    names.extend((!field.labels.is_empty()).then(|| format!("{}_label", field.name)));
                }
            }
            Self::Fixed(row) => {
                let (_, cells) = (row.cells)(row.example).expect("a format reads its own example");
                names.extend(cells.into_iter().map(|(name, _)| name.into()));
            }
            Self::ToPublic(_) => return vec!["public_id".into()],
            Self::FromPublic(_) => return vec!["raw_id".into()],
        }
        names
    }

    /// Fills `cells` with one value for each column, or leaves it empty.
    pub fn cells(&self, text: &str, cells: &mut Vec<Value>) -> Result<()> {
        let when = |time: Option<Time>| Value::when(time).map(|(_, value)| value);
        cells.clear();
        match self {
            Self::Snowflake(layout, encoding) => {
                let id = exports::snowflake(layout, *encoding, text)?;
                cells.extend(when(Some(layout.time_of(id)?)));
                for field in layout.value_fields() {
                    cells.push(Value::field(field.read(id)));
                    cells.extend((!field.labels.is_empty()).then(|| field.label(id).into()));
                }
            }
            Self::Fixed(row) => {
                let (time, parts) = exports::fixed(row, text, row.cells)?;
                exports::check_time(time, text.as_bytes())?;
                cells.extend(when(time).into_iter().chain(parts.into_iter().map(|(_, cell)| cell)));
            }
            Self::ToPublic(codec) => cells.push(Value::Text(codec.encode(key_in(codec, text)?))),
            Self::FromPublic(codec) => cells.push(codecs::describe(codec, codec.decode(text)?)),
        }
        Ok(())
    }

    /// Appends one of the cells to `text`.
    pub fn write_cell(&self, cell: &Value, zone: &Zone, text: &mut String) {
        match cell {
            Value::Integer(integer) => text.push_str(itoa::Buffer::new().format(*integer)),
            Value::Big(id) => text.push_str(itoa::Buffer::new().format(*id)),
            Value::Uuid(uuid) => text.push_str(uuid.hyphenated().encode_lower(&mut [0; 36])),
            Value::Text(word) => text.push_str(word),
            Value::Time(time) => {
                let mut shown = zone.show(*time);
                shown.always_microseconds = self.has_microseconds();
                write!(text, "{shown}").expect("a string takes any text");
            }
            _ => {}
        }
    }

    fn has_microseconds(&self) -> bool {
        match self {
            Self::Snowflake(layout, _) => layout.tick_micros().0 % 1_000 != 0 || layout.epoch().unix_us() % 1_000 != 0,
            Self::Fixed(row) => row.has_microseconds,
            _ => false,
        }
    }
}

/// Reads a table's key, for a codec to encode.
fn key_in(codec: &Codec, text: &str) -> Result<u128> {
    let read = |text: &str| codecs::id(codec, &text.into());
    if codec.kind() == Kind::Uuid { exports::fixed(IdFormat::Uuid.row(), text, read) } else { read(text) }
}

/// The encoding that `--encoding` names.
pub fn encoding_named(name: Option<&str>) -> Result<Encoding> {
    name.map_or(Ok(Encoding::Decimal), str::parse)
}
