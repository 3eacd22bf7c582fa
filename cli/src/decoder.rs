//! One kind of ID, read as a JSON object or as a row of cells.

use crate::failure::{Failure, Outcome};
use crate::zone::Zone;
use snowmint_bindings::{Value, object_ids, uuids};
use snowmint_core::formats::uuid::{self, DecodedUuid};
use snowmint_core::{Encoding, Layout, ObjectId, Result, Time, Uuid};
use std::fmt::Write;

pub enum Decoder {
    Snowflake(Layout, Encoding),
    ObjectId { legacy: bool },
    Uuid,
}

impl Decoder {
    pub fn new(layout: &str, encoding: Option<&str>, legacy: bool) -> Outcome<Self> {
        let decoder = match layout.to_ascii_lowercase().as_str() {
            "objectid" => Self::ObjectId { legacy },
            "uuid" | "uuid1" | "uuid2" | "uuid3" | "uuid4" | "uuid5" | "uuid6" | "uuid7" | "uuid8" => Self::Uuid,
            _ => Self::Snowflake(layout_or(layout, "objectid and uuid")?, encoding_named(encoding)?),
        };
        if encoding.is_some() && !matches!(decoder, Self::Snowflake(..)) {
            return Err(Failure::usage("--encoding is only for Snowflake layouts: drop it"));
        }
        if legacy && !matches!(decoder, Self::ObjectId { .. }) {
            return Err(Failure::usage("--legacy is only for --layout objectid: drop it"));
        }
        Ok(decoder)
    }

    /// What the library's own decoding returns.
    pub fn describe(&self, text: &str) -> Result<Value> {
        Ok(match self {
            Self::Snowflake(layout, encoding) => {
                let id = encoding.parse(text)?;
                let [unix_ms, time] = Value::when(Some(layout.time_of(id)?));
                let fields = layout.value_fields().map(|field| (&*field.name, Value::field(field.read(id))));
                let labels = layout.value_fields().filter_map(|field| Some((&*field.name, field.label(id)?.into())));
                let (fields, labels) = (("fields", Value::map(fields)), ("labels", Value::map(labels)));
                Value::map([("id", Value::Big(id.into())), unix_ms, time, fields, labels])
            }
            Self::ObjectId { legacy } => object_ids::describe(text.parse()?, *legacy),
            Self::Uuid => uuids::describe(uuid::parse(text)?),
        })
    }

    /// Whether this is a Snowflake ID from its layout's first day, as every small number is.
    pub fn is_from_first_day(&self, text: &str) -> bool {
        let Self::Snowflake(layout, encoding) = self else { return false };
        let time = encoding.parse(text).and_then(|id| layout.time_of(id));
        time.is_ok_and(|time| time.since(layout.epoch()).as_ms() < 86_400_000)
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
            Self::ObjectId { legacy } => {
                names.extend(ObjectId::from_bytes([0; 12]).fields(*legacy).iter().map(|(name, _)| name.to_string()));
            }
            Self::Uuid => {
                let fields = DecodedUuid::from(Uuid::nil()).fields().map(|(name, _)| name);
                names.extend(["version", "variant"].into_iter().chain(fields).map(String::from));
            }
        }
        names
    }

    /// Fills `cells` with one value for each column, or leaves it empty.
    pub fn cells(&self, text: &str, cells: &mut Vec<Value>) -> Result<()> {
        let when = |time: Option<Time>| Value::when(time).map(|(_, value)| value);
        cells.clear();
        match self {
            Self::Snowflake(layout, encoding) => {
                let id = encoding.parse(text)?;
                cells.extend(when(Some(layout.time_of(id)?)));
                for field in layout.value_fields() {
                    cells.push(Value::field(field.read(id)));
                    cells.extend((!field.labels.is_empty()).then(|| field.label(id).into()));
                }
            }
            Self::ObjectId { legacy } => {
                let id: ObjectId = text.parse()?;
                cells.extend(when(Some(id.time())));
                cells.extend(id.fields(*legacy).into_iter().map(|(_, value)| Value::field(value)));
            }
            Self::Uuid => {
                let decoded @ DecodedUuid { version, variant, time, .. } = uuid::parse(text)?.into();
                cells.extend(when(time));
                cells.extend([version.map(Value::field).into(), variant.into()]);
                cells.extend(decoded.fields().map(|(_, value)| value.map(Value::field).into()));
            }
        }
        Ok(())
    }

    /// Appends one of the cells to `text`.
    pub fn write_cell(&self, cell: &Value, zone: &Zone, text: &mut String) {
        match cell {
            Value::Integer(integer) => text.push_str(itoa::Buffer::new().format(*integer)),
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
            Self::ObjectId { .. } => false,
            Self::Uuid => true,
        }
    }
}

/// Reads a layout where `others` would do as well, which the library's list of presets leaves out.
pub fn layout_or(text: &str, others: &str) -> Outcome<Layout> {
    Layout::parse(text).map_err(|error| {
        let mut failure = Failure::from(error);
        if !text.contains(':') {
            failure.message += &format!(". This command also takes {others}");
        }
        failure
    })
}

/// The encoding that `--encoding` names.
pub fn encoding_named(name: Option<&str>) -> Result<Encoding> {
    name.map_or(Ok(Encoding::Decimal), str::parse)
}
