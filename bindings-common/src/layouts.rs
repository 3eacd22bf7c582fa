//! Layouts, field values and encodings.

use crate::{Input, Named};
use snowmint_core::snowflake::NamedValue;
use snowmint_core::{Encoding, FieldValue, Layout, Result, Time, error};

/// Reads a preset's name or a spec.
pub fn layout(spec: &Input) -> Result<Layout> {
    match spec {
        Input::Text(text) => Layout::parse(text),
        other => Err(Layout::refuse(other)),
    }
}

/// Reads values for the layout's fields. The call that takes them checks their names and ranges.
pub fn field_values(layout: &Layout, given: &[Named]) -> Result<Vec<NamedValue>> {
    let typed = |name: &str, value: &Input| match (value, value.whole()) {
        (Input::Text(text), _) => Ok(FieldValue::from(&**text)),
        (_, Some(whole)) => Ok(whole.into()),
        _ => match layout.value_fields().find(|field| field.name == name) {
            Some(field) => Err(field.refuse(value)),
            // A wrong name is the greater fault, so it is left for the call to report.
            None => Ok(0.into()),
        },
    };
    given.iter().map(|(name, value)| Ok((name.clone(), typed(name, value)?))).collect()
}

/// The time of an ID, which with `allow_rounded` may be a float that has lost its last digits.
#[inline]
pub fn time_of(layout: &Layout, id: &Input, allow_rounded: bool) -> Result<Time> {
    match *id {
        Input::Float(value, _)
            if allow_rounded && value.trunc() == value && (0.0..=u64::MAX as f64).contains(&value) =>
        {
            layout.time_of_rounded(value)
        }
        _ => layout.time_of(id.id()?),
    }
}

/// Finds an encoding by name.
pub fn encoding(name: &Input) -> Result<Encoding> {
    name.choice("encoding", &Encoding::ALL)
}

/// `parse_id`.
pub fn parse_id(text: &Input, encoding_name: &Input) -> Result<u64> {
    match (encoding(encoding_name)?, text) {
        (encoding, Input::Text(text)) => encoding.parse(text),
        (_, other) => Err(error!(InvalidId, "{other} is not text: `parse_id` reads strings")),
    }
}
