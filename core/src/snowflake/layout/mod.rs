//! What the bits of a Snowflake ID mean.

mod field;
mod presets;
mod spec;
mod value;

pub use field::Field;
pub use presets::{PRESETS, Preset};
pub use value::{FieldValue, NamedValue, named_values};

use crate::text::list;
use crate::{Error, Micros, Quoted, Result, Time, error};
use std::{ops::Range, sync::Arc, time::Duration};

/// The fields of an ID, the length of its tick, and the time of its first tick. It is parsed from a preset's name or a
/// spec, displays as its spec, and is cheap to clone.
///
/// ```
/// use snowmint::Layout;
///
/// let layout: Layout = "time:41,worker:10,sequence:12;tick=1ms;epoch=2026-01-01".parse()?;
/// assert_eq!(layout, "standard".parse()?);
///
/// let june = layout.bounds("2026-06-01".parse()?, "2026-07-01".parse()?)?;
/// let id = layout.compose("2026-06-15".parse()?, [("worker", 1), ("sequence", 0)])?;
/// assert!(june.contains(&id.into()));
/// # Ok::<(), snowmint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    fields: Arc<[Field]>,
    tick: Micros,
    epoch: Time,
    time_index: usize,
    time_shift: u32,
    time_max: u64,
    max_id: u64,
    /// The last tick whose time a [`Time`] holds. It is `time_max` for every practical layout.
    last_readable_tick: u64,
    surely_valid_bits: u64,
}

impl Layout {
    fn new(fields: Vec<Field>, tick: Micros, epoch: Time) -> Result<Self> {
        let position = |name| fields.iter().position(|field| field.name == name);
        let time_index =
            position("time").ok_or_else(|| error!(InvalidLayout, "the layout needs a field named time"))?;
        if position("sequence").is_some_and(|sequence| sequence < time_index) {
            return Err(error!(InvalidLayout, "time must stand before sequence, or IDs would not increase"));
        }
        let (time, top) = (&fields[time_index], &fields[0]);
        let max_id = u64::MAX >> (64 - top.bits - top.shift);
        let last_readable_tick = time.max().min((Time::MAX.since(epoch).0 / tick.0) as u64);
        let doubtful_ticks = time.max() & !((1 << (last_readable_tick + 1).ilog2()) - 1);
        Ok(Self {
            tick,
            epoch,
            time_index,
            time_shift: time.shift,
            time_max: time.max(),
            max_id,
            last_readable_tick,
            surely_valid_bits: max_id & !(doubtful_ticks << time.shift),
            fields: fields.into(),
        })
    }

    /// Every field, from high bits to low.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Every field but time: what decoding reports beside the time.
    #[doc(hidden)]
    #[inline]
    pub fn value_fields(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields[..self.time_index].iter().chain(&self.fields[self.time_index + 1..])
    }

    /// The fields that a generator's user sets.
    #[doc(hidden)]
    pub fn user_fields(&self) -> impl Iterator<Item = &Field> + Clone {
        self.value_fields().filter(|field| field.name != "sequence")
    }

    /// One of those, by name.
    #[doc(hidden)]
    pub fn user_field(&self, name: &str) -> Result<&Field> {
        find(&self.user_fields().collect::<Vec<_>>(), name)
    }

    /// The time field.
    #[doc(hidden)]
    #[inline]
    pub fn time_field(&self) -> &Field {
        &self.fields[self.time_index]
    }

    /// The sequence field. A layout without one is for decoding only.
    #[doc(hidden)]
    pub fn sequence_field(&self) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == "sequence")
    }

    /// The length of one step of the time field.
    pub fn tick(&self) -> Duration {
        Duration::from_micros(self.tick.0 as u64)
    }

    /// The same, for arithmetic with a [`Time`].
    #[doc(hidden)]
    #[inline]
    pub fn tick_micros(&self) -> Micros {
        self.tick
    }

    /// The time at which the time field is 0.
    #[inline]
    pub fn epoch(&self) -> Time {
        self.epoch
    }

    /// The highest ID, with every bit of every field set.
    #[doc(hidden)]
    pub fn max_id(&self) -> u64 {
        self.max_id
    }

    /// An ID with no bits but these decodes, so a column can be checked by one mask.
    #[inline]
    pub(crate) fn surely_valid_bits(&self) -> u64 {
        self.surely_valid_bits
    }

    /// The tick of [`Layout::expires_at`].
    #[doc(hidden)]
    pub fn last_tick(&self) -> u64 {
        self.last_readable_tick.min(i64::MAX as u64 >> self.time_shift)
    }

    /// The start of the last tick that a generator can use. Bit 63 stays clear, since databases store IDs signed.
    pub fn expires_at(&self) -> Time {
        self.start_of(self.last_tick())
    }

    /// How many IDs one set of field values can have in a second, if the layout has a sequence.
    pub fn ids_per_second(&self) -> Option<f64> {
        self.sequence_field().map(|sequence| (sequence.max() + 1) as f64 * 1e6 / self.tick.0 as f64)
    }

    #[inline]
    fn start_of(&self, readable_tick: u64) -> Time {
        self.epoch + Micros(readable_tick as i64 * self.tick.0)
    }

    /// Checks that `id` belongs to this layout and gives only its time, which is quicker than [`Layout::decode`].
    #[inline]
    pub fn time_of(&self, id: u64) -> Result<Time> {
        if self.is_valid(id) {
            Ok(self.start_of((id >> self.time_shift) & self.time_max))
        } else {
            Err(self.foreign(id))
        }
    }

    /// Whether `id` belongs to this layout, so that decoding it succeeds.
    #[inline]
    pub fn is_valid(&self, id: u64) -> bool {
        id <= self.max_id && (id >> self.time_shift) & self.time_max <= self.last_readable_tick
    }

    #[cold]
    fn foreign(&self, id: u64) -> Error {
        if id > self.max_id {
            let (needed, bits) = (id.ilog2() + 1, self.max_id.count_ones());
            error!(InvalidId, "{id} needs {needed} bits, but this layout has {bits} bits: check the layout")
        } else {
            error!(InvalidId, "{id} would be from after the year 287396: check the layout")
        }
    }

    /// The time of an ID that has been through a float and lost its last digits. It is right to within a tick.
    pub fn time_of_rounded(&self, id: f64) -> Result<Time> {
        if id.trunc() != id || !(0.0..=u64::MAX as f64).contains(&id) {
            return Err(error!(InvalidId, "a negative, fractional or vast number is not an ID, even a rounded one"));
        }
        let id = id as u64;
        let lost_bits = (u64::BITS - id.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
        if lost_bits > self.time_shift {
            return Err(error!(UnsafeNumber, "{id} has lost bits of its time too: pass the original as text"));
        }
        self.time_of(id)
    }

    /// The ID with this time, floored to the tick, and these values for all other fields. Nothing makes it unique.
    pub fn compose(
        &self,
        time: Time,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl Into<FieldValue>)>,
    ) -> Result<u64> {
        let tick = time.since(self.epoch).0.div_euclid(self.tick.0);
        if !(0..=self.last_readable_tick as i64).contains(&tick) {
            let (first, last) = (self.epoch, self.start_of(self.last_readable_tick));
            return Err(error!(InvalidTime, "{time} is outside this layout's years, {first} to {last}"));
        }
        let time_bits = (tick as u64) << self.time_shift;
        fill(&self.value_fields().collect::<Vec<_>>(), Some(time_bits), &named_values(fields), true)
    }

    /// The bits that all IDs of one generator share. With a `base`, the values are changes to it; else all are needed.
    #[doc(hidden)]
    pub fn generator_bits(&self, base: Option<u64>, values: &[NamedValue]) -> Result<u64> {
        let bits = fill(&self.user_fields().collect::<Vec<_>>(), base, values, base.is_none())?;
        if bits > i64::MAX as u64 {
            let (top, max) = (&self.fields[0], self.fields[0].max() / 2);
            return Err(error!(
                InvalidField,
                "{} is {}, which sets bit 63 and makes IDs negative in a database: use 0 to {max}",
                top.name,
                top.read(bits)
            ));
        }
        Ok(bits)
    }

    /// The bits of a generator made from another by `with_fields`. A `leased` field is not the user's to change.
    #[doc(hidden)]
    pub fn changed_bits(&self, base: u64, leased: Option<&str>, values: &[NamedValue]) -> Result<u64> {
        match values.iter().find(|(name, _)| Some(name.as_str()) == leased) {
            Some((name, _)) => Err(error!(InvalidField, "{name} is leased, so `with_fields` can't change it")),
            None => self.generator_bits(Some(base), values),
        }
    }

    /// The range that holds exactly the IDs whose time is in `start..end`. Its end may be 2^64.
    pub fn bounds(&self, start: Time, end: Time) -> Result<Range<u128>> {
        if self.time_index > 0 {
            let name = &self.fields[0].name;
            return Err(error!(InvalidLayout, "{name} stands above time, so no time range is one range of IDs"));
        }
        Time::check_range(start, end)?;
        let first_id_from = |time: Time| {
            let tick = time.steps_since(self.epoch, self.tick);
            u128::from(tick.min(self.last_readable_tick + 1)) << self.time_shift
        };
        Ok(first_id_from(start)..first_id_from(end))
    }
}

fn fill(fields: &[&Field], base: Option<u64>, values: &[NamedValue], need_all: bool) -> Result<u64> {
    let mut id = base.unwrap_or(0);
    for (name, value) in values {
        id = find(fields, name)?.write(id, value)?;
    }
    match fields.iter().find(|field| need_all && values.iter().all(|(name, _)| *name != field.name)) {
        Some(field) => Err(error!(InvalidField, "{} is missing: give it {}", field.name, field.accepted())),
        None => Ok(id),
    }
}

fn find<'a>(fields: &[&'a Field], name: &str) -> Result<&'a Field> {
    fields.iter().copied().find(|field| field.name == name).ok_or_else(|| {
        let known = list(fields.iter().map(|field| field.name.as_str()));
        let known = if known.is_empty() { "none" } else { &known };
        error!(InvalidField, "{} is not a field to set here; this layout takes: {known}", Quoted(name))
    })
}
