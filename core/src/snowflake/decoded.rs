//! One ID, taken apart.

use crate::{Field, Layout, Result, Time};
use std::fmt;

/// A Snowflake ID with its time and fields. It displays as its time.
///
/// ```
/// use snowmint::Layout;
///
/// let decoded = "discord".parse::<Layout>()?.decode(175928847299117063)?;
/// assert_eq!(decoded.time().to_string(), "2016-04-30T11:18:25.796Z");
/// assert_eq!(decoded.field("worker"), Some(1));
/// assert_eq!(decoded.fields().collect::<Vec<_>>(), [("worker", 1), ("process", 0), ("sequence", 7)]);
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Decoded {
    layout: Layout,
    id: u64,
    time: Time,
}

impl Layout {
    /// Checks that `id` belongs to this layout, and gives its time and every field.
    #[inline]
    pub fn decode(&self, id: u64) -> Result<Decoded> {
        Ok(Decoded { time: self.time_of(id)?, layout: self.clone(), id })
    }
}

impl Decoded {
    /// The ID itself.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The start of its tick.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The value of a field, or `None` if the layout has no such field beside time.
    pub fn field(&self, name: &str) -> Option<u64> {
        self.named(name).map(|field| field.read(self.id))
    }

    /// The label of a field's value, if the layout gives it one.
    pub fn label(&self, name: &str) -> Option<&str> {
        self.named(name)?.label(self.id)
    }

    /// The name and value of every field but time, from high bits to low.
    pub fn fields(&self) -> impl Iterator<Item = (&str, u64)> {
        self.layout.value_fields().map(|field| (field.name.as_str(), field.read(self.id)))
    }

    fn named(&self, name: &str) -> Option<&Field> {
        self.layout.value_fields().find(|field| field.name == name)
    }
}

impl fmt::Display for Decoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.time.fmt(f)
    }
}

impl fmt::Debug for Decoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = self.fields().collect();
        f.debug_struct("Decoded").field("id", &self.id).field("time", &self.time).field("fields", &fields).finish()
    }
}
