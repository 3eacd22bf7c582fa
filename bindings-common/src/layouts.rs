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

/// Reads field values. The call that takes them checks their names and ranges.
pub fn field_values(given: &[Named]) -> Vec<NamedValue> {
    let typed = |value: &Input| match (value, value.whole()) {
        (Input::Text(text), _) => FieldValue::from(&**text),
        (_, Some(whole)) => whole.into(),
        _ => FieldValue::unusable(value.to_string()),
    };
    given.iter().map(|(name, value)| (name.clone(), typed(value))).collect()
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

/// Whether it is an ID of the layout that a `BIGINT` column takes as it is: an integer, or digits alone.
#[inline]
pub fn is_valid(layout: &Layout, id: &Input) -> bool {
    // Reading drops the space around the digits, so only the ends need a look.
    let is_padded =
        matches!(id, Input::Text(text) if !matches!(text.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', .., b'0'..=b'9']));
    !is_padded && id.as_id().is_some_and(|id| id >> 63 == 0 && layout.is_valid(id))
}

/// Finds an encoding by name.
pub fn encoding(name: &Input) -> Result<Encoding> {
    name.choice("encoding", &Encoding::ALL)
}

/// `parse_id`, whose encoding is decimal if it was left out.
pub fn parse_id(text: &Input, encoding_name: &Input) -> Result<u64> {
    match (encoding_name.optional(encoding)?.unwrap_or(Encoding::Decimal), text) {
        (encoding, Input::Text(text)) => encoding.parse(text),
        (_, other) => Err(error!(InvalidId, "{other} is not text: `parse_id` reads strings")),
    }
}
