//! Reads a call's arguments from the wire.

use crate::wire::{Cell, tag};
use snowmint_bindings::{Input, Named};
use snowmint_core::text::list;
use snowmint_core::{Quoted, Result, Time, error};
use std::{any::Any, borrow::Cow};

/// The objects that Rust keeps for JavaScript, by their numbers.
pub type Kept = Vec<Option<Box<dyn Any>>>;

/// All that a call's arguments point into.
pub struct Request<'a> {
    pub cells: &'a [Cell; 4_096],
    pub bytes: &'a [u8],
    pub units: &'a [u16],
    /// The same text if it is all ASCII, as an ID's is, so that no argument needs a copy of its own.
    pub ascii: Option<&'a str>,
    pub kept: &'a Kept,
}

/// One argument, or one item inside it.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub(crate) cell: &'a Cell,
    pub(crate) request: &'a Request<'a>,
}

impl<'a> Argument<'a> {
    /// Its value, for `bindings-common` to check.
    #[inline]
    pub fn input(self) -> Input<'a> {
        match self.cell.tag {
            tag::NOTHING => Input::Nothing,
            tag::TEXT if let Some(text) = self.request.ascii.and_then(|text| text.get(self.span())) => text.into(),
            tag::BIGINT => self.cell.word.into(),
            tag::NUMBER if self.cell.length == 0 => Input::Integer((f64::from_bits(self.cell.word) as i64).into()),
            _ => self.rare_input(),
        }
    }

    #[inline]
    fn span(self) -> std::ops::Range<usize> {
        self.cell.start as usize..self.cell.start as usize + self.cell.length as usize
    }

    fn rare_input(self) -> Input<'a> {
        let (float, bytes) =
            (f64::from_bits(self.cell.word), || self.request.bytes.get(self.span()).unwrap_or_default());
        let text = || match self.request.ascii {
            Some(text) => text.get(self.span()).map(Cow::Borrowed),
            None => String::from_utf16(self.request.units.get(self.span())?).ok().map(Cow::Owned),
        };
        match self.cell.tag {
            tag::TEXT => text().map_or(Input::Other("text with a lone surrogate".into()), Input::Text),
            tag::NUMBER => Input::Float(float, text().unwrap_or_default()),
            tag::FLAG => Input::Flag(self.cell.length == 1),
            tag::DATE => {
                Input::Time(Time::from_unix_us(float as i64 * 1_000 + (float.fract() * 1e3 + 0.5).floor() as i64))
            }
            tag::BYTES => Input::Bytes(bytes().into()),
            tag::WIDE => Input::Integer(bytes().try_into().map_or(0, i128::from_le_bytes)),
            tag::OTHER => Input::Other(text().unwrap_or_default()),
            tag::TOO_LONG => Input::too_long(),
            _ => Input::Other("a value of type object".into()),
        }
    }

    /// Its value as an option of a generator or a store, where an array of two may be a range.
    fn option(self) -> Input<'a> {
        match self.items().collect::<Vec<_>>()[..] {
            [low, high] => Input::Pair(Box::new([low.input().into_owned(), high.input().into_owned()])),
            _ => self.input(),
        }
    }

    /// The items of an array, or the names and values of an object in turn.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let Cell { tag, start, length, .. } = *self.cell;
        let cells = self.request.cells.iter().skip(start as usize).take(length as usize);
        cells.filter(move |_| tag == tag::LIST || tag == tag::ENTRIES).map(move |cell| Self { cell, ..self })
    }

    /// The items of an array. Any other value stands for an array of itself.
    pub fn list(self) -> Vec<Input<'a>> {
        if self.cell.tag == tag::LIST { self.items().map(Self::input).collect() } else { vec![self.input()] }
    }

    /// Whether it was left out, or is `null`.
    #[inline]
    pub fn is_nothing(self) -> bool {
        self.cell.tag == tag::NOTHING
    }

    /// The object that has this number, if that is a `T`.
    #[inline]
    pub fn kept<T: Any>(self) -> Result<&'a T> {
        let object = self.request.kept.get(self.number()).filter(|_| self.cell.tag == tag::NUMBER);
        object.and_then(|object| object.as_ref()?.downcast_ref()).ok_or_else(not_kept)
    }

    /// A count or an index that the package itself has passed.
    #[inline]
    pub fn number(self) -> usize {
        f64::from_bits(self.cell.word) as u32 as usize
    }

    fn entries(self) -> impl Iterator<Item = (Input<'a>, Self)> {
        // An object that was too long for the wire must not pass for an empty one, so it stands as an unknown name.
        let mut items = self.items().chain([self; 2].into_iter().filter(|it| it.cell.tag == tag::TOO_LONG));
        std::iter::from_fn(move || Some((items.next()?.input(), items.next()?)))
    }

    /// The names and values of an object.
    pub fn named(self) -> Vec<Named<'a>> {
        self.entries().map(|(name, value)| (name_of(&name), value.input())).collect()
    }

    /// As [`Argument::named`], for the options of a generator or a store, with their names as the core spells them.
    pub fn named_options(self) -> Result<Vec<Named<'a>>> {
        let mut options: Vec<_> = self.entries().map(|(name, value)| (name_of(&name), value.option())).collect();
        for (name, _) in &mut options {
            match RESPELT.iter().find(|(ours, cores)| name == ours || name == cores) {
                Some((ours, cores)) if name == ours => *name = (*cores).into(),
                Some((ours, _)) => return Err(error!(InvalidOption, "{name} is not an option: write {ours}")),
                None => {}
            }
        }
        Ok(options)
    }

    /// Stores it among the `values` of the options `names`. An object of options may set any of them, and another value
    /// is that of the option at `place`.
    pub(crate) fn set_options(self, place: usize, names: &[&str], values: &mut [Self]) -> Result<()> {
        let mut set = |place: usize, value: Self| match values[place].is_nothing() {
            _ if value.is_nothing() => Ok(()),
            true => {
                values[place] = value;
                Ok(())
            }
            false => Err(error!(InvalidOption, "`{}` is given twice: keep one", names[place])),
        };
        if self.cell.tag != tag::ENTRIES {
            return set(place, self);
        }
        self.entries().try_for_each(|(name, value)| match names.iter().position(|known| name == (*known).into()) {
            Some(place) => set(place, value),
            None => {
                let known: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
                let known = list(known.iter().map(String::as_str));
                Err(error!(InvalidOption, "{} is not an option; this call takes {known}", Quoted(&name_of(&name))))
            }
        })
    }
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

fn name_of(key: &Input) -> String {
    if let Input::Text(name) = key { String::from(&**name) } else { format!("{key}") }
}

#[cold]
fn not_kept() -> snowmint_core::Error {
    error!(InvalidOption, "an argument is not the object that this call takes")
}
