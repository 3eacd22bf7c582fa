//! One run of bits in a layout.

use crate::text::list;
use crate::{FieldValue, Result, error};

/// A named run of bits.
///
/// ```
/// let layout: snowmint::Layout = "standard".parse()?;
/// let worker = &layout.fields()[1];
/// assert_eq!((worker.name.as_str(), worker.bits, worker.shift, worker.max()), ("worker", 10, 12, 1023));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// Unique within its layout.
    pub name: String,
    /// How wide it is, from 1 to 64.
    pub bits: u32,
    /// How many bits lie below it.
    pub shift: u32,
    /// Names for some of its values, in order of value.
    pub labels: Vec<(String, u64)>,
}

impl Field {
    /// The largest value it holds.
    #[inline]
    pub fn max(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Its value in `id`.
    #[inline]
    pub fn read(&self, id: u64) -> u64 {
        (id >> self.shift) & self.max()
    }

    /// The label of its value in `id`, if that has one.
    pub fn label(&self, id: u64) -> Option<&str> {
        self.labels.iter().find(|(_, value)| *value == self.read(id)).map(|(label, _)| label.as_str())
    }

    /// `id` with this field set to `value`.
    pub(super) fn write(&self, id: u64, value: &FieldValue) -> Result<u64> {
        match value.resolve(&self.labels) {
            Some(value) if value <= self.max() => Ok(id & !(self.max() << self.shift) | value << self.shift),
            _ => Err(error!(InvalidField, "{} is {value}, but must be {}", self.name, self.accepted())),
        }
    }

    /// The values it takes, for a message.
    pub(super) fn accepted(&self) -> String {
        let labels = list(self.labels.iter().map(|(label, _)| label.as_str()));
        let or = if labels.is_empty() { "" } else { " or one of: " };
        format!("a whole number from 0 to {}{or}{labels}", self.max())
    }
}
