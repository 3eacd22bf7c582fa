//! Decodes whole columns of IDs.
//!
//! IDs go through in blocks that stay in the first-level cache: one pass to check them, then one for each column. Each
//! pass is a loop without branches, which the compiler vectorises for whatever instructions its caller enables.

use crate::input::list;
use crate::{Error, Input, Layout, MAX_ENTRIES, MAX_LENGTH, Result, error};

/// How many rows go to each column in turn. So few that memory reads the input while it writes the outputs.
const BLOCK: usize = 64;

/// A value in a column of results. Each fits a JavaScript number.
pub trait Cell: Copy {
    /// What stands where there is no value.
    const NULL: Self;

    /// The cell that holds `value`.
    fn of(value: i64) -> Self;
}

impl Cell for i64 {
    const NULL: Self = 0;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value
    }
}

impl Cell for f64 {
    const NULL: Self = f64::NAN;

    #[inline(always)]
    fn of(value: i64) -> Self {
        value as f64
    }
}

/// Which columns to make, and what to do about a bad ID.
pub struct Plan<'a> {
    layout: &'a Layout,
    /// Each column's name, and the index of its field.
    columns: Vec<(&'a str, usize)>,
    /// Whether a bad ID gives a null rather than an error.
    pub forgiving: bool,
}

impl<'a> Plan<'a> {
    /// With no `names`, every column. A caller need read only one name more than [`MAX_ENTRIES`]. `time_name` is
    /// `unix_ms` as the caller's language spells it.
    pub fn new(layout: &'a Layout, time_name: &'a str, names: Option<&[Input]>, errors: &Input) -> Result<Self> {
        let fields = layout.fields().iter().map(|field| field.name.as_str()).zip(0..);
        let time = fields.clone().filter(|(name, _)| *name == "time").map(|(_, index)| (time_name, index));
        let all: Vec<_> = time.chain(fields.filter(|(name, _)| *name != "time")).collect();
        let find = |name: &Input| {
            all.iter().copied().find(|column| name.text() == Some(column.0)).ok_or_else(|| {
                let known = list(all.iter().map(|column| column.0));
                error!(InvalidField, "{name} is not a column of this layout; `columns` takes a list of: {known}")
            })
        };
        let mut columns = if names.is_some() { Vec::new() } else { all.clone() };
        for (index, name) in names.unwrap_or_default().iter().enumerate() {
            if index == MAX_ENTRIES {
                return Err(error!(InvalidField, "`columns` is over the limit of {MAX_ENTRIES} names"));
            }
            // The result has one entry for each name, so a repeated name must not cost another column.
            let column = find(name)?;
            if columns.iter().all(|(_, field)| *field != column.1) {
                columns.push(column);
            }
        }
        let forgiving = *errors != Input::Nothing && errors.choice("errors", &[("raise", false), ("null", true)])?;
        Ok(Self { layout, columns, forgiving })
    }

    /// Each column's name, and the index of its field in the layout.
    pub fn columns(&self) -> &[(&'a str, usize)] {
        &self.columns
    }

    /// Checks one row: `None` for a null, whether given or forgiven. A float is never forgiven, since its neighbours
    /// that look whole have been rounded too.
    #[inline(always)]
    pub fn check(&self, row: usize, id: &Input) -> Result<Option<u64>> {
        let checked = match id {
            Input::Nothing => return Ok(None),
            // This is how pandas marks a missing string.
            Input::Float(value, _) if value.is_nan() => return Ok(None),
            Input::Float(..) => {
                return Err(floats(&format_args!("the ID at index {row}, {id}, is a floating-point number")));
            }
            _ => id.id().and_then(|id| self.layout.decode(id).map(|_| id)),
        };
        match checked {
            Ok(id) => Ok(Some(id)),
            Err(_) if self.forgiving => Ok(None),
            Err(cause) => Err(at_row(row, &cause)),
        }
    }

    /// As [`Plan::check`], for UTF-8 text.
    #[inline(always)]
    pub fn check_text(&self, row: usize, text: &[u8]) -> Result<Option<u64>> {
        match crate::decimal::parse(text) {
            Some(id) if id & !self.layout.surely_valid_bits() == 0 => Ok(Some(id)),
            _ => self.check_unusual_text(row, text),
        }
    }

    #[cold]
    fn check_unusual_text(&self, row: usize, text: &[u8]) -> Result<Option<u64>> {
        let id = if text.len() > MAX_LENGTH { Input::too_long() } else { Input::Text(String::from_utf8_lossy(text)) };
        self.check(row, &id)
    }
}

#[cold]
fn at_row(row: usize, cause: &Error) -> Error {
    Error::new(
        cause.code(),
        format_args!("at index {row}: {cause}. With `errors` \"null\", such rows are nulls instead"),
    )
}

/// The error for IDs that are floats, which `what` says.
#[cold]
pub fn floats(what: &dyn std::fmt::Display) -> Error {
    error!(
        UnsafeNumber,
        "{what}, so digits may be lost already. Read the IDs again from their source as text or as exact integers; in \
         pandas, where one empty cell turns a column into float64, with dtype=\"Int64\""
    )
}

/// The error for IDs whose copy or whose results could not be allocated.
#[cold]
pub fn out_of_memory() -> Error {
    error!(InvalidId, "the IDs are over the limit of this process's memory: decode them in parts")
}

/// Fills the columns of a [`Plan`], row after row.
pub struct Decoder<'a, C> {
    plan: &'a Plan<'a>,
    outputs: Vec<&'a mut [C]>,
    rows: usize,
    done: usize,
    /// A bit for each row, set unless it is null, as Arrow has it. It stays empty until there is a null.
    validity: Vec<u8>,
}

impl<'a, C: Cell> Decoder<'a, C> {
    /// `outputs` has a slice of `rows` cells for each column. Exactly that many rows must then be pushed.
    pub fn new(plan: &'a Plan<'a>, outputs: Vec<&'a mut [C]>, rows: usize) -> Self {
        Self { plan, outputs, rows, done: 0, validity: Vec::new() }
    }

    /// Adds rows that are 64-bit words, none of them null.
    #[inline(always)]
    pub fn push_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let outside = !self.plan.layout.surely_valid_bits() | u64::from(signed) << 63;
        for block in ids.chunks(BLOCK) {
            if block.iter().fold(0, |bits, id| bits | id) & outside == 0 {
                self.write(block);
            } else {
                self.push_doubtful_words(block, signed)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn push_doubtful_words(&mut self, ids: &[u64], signed: bool) -> Result<()> {
        let integer = |id: u64| if signed { i128::from(id.cast_signed()) } else { i128::from(id) };
        self.push_each(ids.len(), |plan, index, row| plan.check(row, &Input::Integer(integer(ids[index]))))
    }

    /// Adds `count` rows. `checked(plan, index, row)` gives what [`Plan::check`] makes of each.
    #[inline(always)]
    pub fn push_each<E: From<Error>>(
        &mut self,
        count: usize,
        mut checked: impl FnMut(&Plan, usize, usize) -> Result<Option<u64>, E>,
    ) -> Result<(), E> {
        let (mut block, mut nulls) = ([0; BLOCK], Vec::new());
        for start in (0..count).step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(count - start)];
            for (offset, place) in block.iter_mut().enumerate() {
                *place = checked(self.plan, start + offset, self.done + offset)?.unwrap_or_else(|| {
                    nulls.push(self.done + offset);
                    0
                });
            }
            self.write(block);
            nulls.drain(..).try_for_each(|row| self.blank(row))?;
        }
        Ok(())
    }

    fn blank(&mut self, row: usize) -> Result<()> {
        if self.validity.is_empty() {
            let bytes = self.rows.div_ceil(8);
            self.validity.try_reserve_exact(bytes).map_err(|_| out_of_memory())?;
            self.validity.resize(bytes, 0xff);
        }
        self.validity[row / 8] &= !(1 << (row % 8));
        self.outputs.iter_mut().for_each(|output| output[row] = C::NULL);
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, ids: &[u64]) {
        let layout = self.plan.layout;
        let (epoch, tick) = (layout.epoch(), layout.tick());
        for (&(_, index), output) in self.plan.columns.iter().zip(&mut self.outputs) {
            let field = &layout.fields()[index];
            let cells = output[self.done..].iter_mut().zip(ids);
            let (shift, max) = (field.shift, field.max());
            let read = |id: &u64| (id >> shift & max) as i64;
            let is_time = shift == layout.time_field().shift;
            let (base, tick_ms) = (if is_time { epoch.unix_ms() } else { 0 }, tick.as_ms());
            // Wrapping, since another thread may change a buffer after its check; that must not become a panic.
            match tick.0 {
                us if !is_time || us == 1_000 => {
                    cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id))))
                }
                us if us % 1_000 == 0 => {
                    cells.for_each(|(cell, id)| *cell = C::of(base.wrapping_add(read(id).wrapping_mul(tick_ms))));
                }
                us => cells.for_each(|(cell, id)| {
                    *cell = C::of(epoch.unix_us().wrapping_add(read(id).wrapping_mul(us)).div_euclid(1_000));
                }),
            }
        }
        self.done += ids.len();
    }

    /// The validity bits, or nothing if no row is null.
    pub fn finish(self) -> Vec<u8> {
        self.validity
    }
}
