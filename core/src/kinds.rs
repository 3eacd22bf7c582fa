//! The one table of the kinds of ID. Decoding, columns, the command, `identify`, SQL and the inspector all ask it, so a
//! name means the same in each of them.

use crate::formats::{Clue, Format, Widths, shape::Shape, uuid::UuidOf};
use crate::text::{list, trim};
use crate::{Error, Layout, ObjectId, Result, Time, TypeId, Ulid, Value};
use std::{fmt::Display, ops::Range, str::FromStr};

/// Declares [`IdFormat`] and the table together, from one line for each type that implements [`Format`].
macro_rules! table {
    ($($variant:ident: $format:ty,)*) => {
        /// A kind of ID that has a fixed shape. Its name in every other tool is the variant's, in lower case.
        ///
        /// ```
        /// use snowmint::{IdFormat, decode_many};
        ///
        /// let times = decode_many(["507f1f77bcf86cd799439011"], IdFormat::ObjectId)?;
        /// assert_eq!(times, [Some("2012-10-17T21:13:27Z".parse()?)]);
        /// # Ok::<(), snowmint::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum IdFormat {
            $(#[doc = concat!("`", stringify!($variant), "` IDs.")] $variant,)*
        }

        /// Every format, in the order of [`IdFormat`].
        pub static TABLE: &[Row] = &[$(Row::of::<$format>(IdFormat::$variant),)*];
    };
}

table! {
    Uuid: UuidOf<0>,
    Uuid1: UuidOf<1>,
    Uuid2: UuidOf<2>,
    Uuid3: UuidOf<3>,
    Uuid4: UuidOf<4>,
    Uuid5: UuidOf<5>,
    Uuid6: UuidOf<6>,
    Uuid7: UuidOf<7>,
    Uuid8: UuidOf<8>,
    ObjectId: ObjectId,
    Ulid: Ulid,
    TypeId: TypeId,
}

impl IdFormat {
    /// What is known about it.
    #[doc(hidden)]
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

/// The names of some of the formats, for a message.
pub fn names(is_wanted: fn(&Row) -> bool) -> String {
    list(TABLE.iter().filter(|row| is_wanted(row)).map(|row| row.name))
}

/// Any kind of ID that snowmint decodes. It is parsed from a format's name, a preset's name or a spec.
#[derive(Clone)]
pub enum IdKind {
    /// A Snowflake ID of this layout.
    Snowflake(Layout),
    /// An ID of a fixed shape.
    Fixed(&'static Row),
}

impl FromStr for IdKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if let Some(row) = TABLE.iter().find(|row| row.name.eq_ignore_ascii_case(trim(name))) {
            return Ok(Self::Fixed(row));
        }
        Layout::parse(name).map(Self::Snowflake).map_err(|error| {
            if name.contains(':') {
                return error;
            }
            Error::new(error.code(), format_args!("{error}. The other kinds of ID are: {}", names(|_| true)))
        })
    }
}

/// Values by name.
pub type Parts = Vec<(&'static str, Value)>;

/// An ID's time, and what a table shows beside that.
pub type Cells = (Option<Time>, Parts);

/// An ID's bits, highest byte first, and what they mean.
pub type Anatomy = (Vec<u8>, Widths);

/// One [`Format`] without its type, for a tool that learns the kind of ID at run time. That trait describes the members.
#[allow(missing_docs)]
pub struct Row {
    pub format: IdFormat,
    pub name: &'static str,
    pub title: &'static str,
    pub example: &'static str,
    pub bytes: Option<usize>,
    pub has_microseconds: bool,
    pub sql: Option<&'static Shape>,
    pub refuse: fn(&dyn Display) -> Error,
    /// The outer `None` is for a value that is no ID, and the inner one for an ID that holds no time.
    pub time_of_text: fn(&[u8]) -> Option<Option<Time>>,
    pub time_of_bytes: fn(&[u8]) -> Option<Option<Time>>,
    pub parts: fn(&str) -> Result<Parts>,
    pub cells: fn(&str) -> Result<Cells>,
    pub anatomy: fn(&str) -> Result<Anatomy>,
    pub clue: fn(&[u8]) -> Option<Clue>,
    pub bounds: fn(Range<Time>, Option<&str>) -> Result<Range<String>>,
}

impl Row {
    /// The row of a format.
    pub const fn of<F: Format>(format: IdFormat) -> Self {
        Self {
            format,
            name: F::NAME,
            title: F::TITLE,
            example: F::EXAMPLE,
            bytes: F::BYTES,
            has_microseconds: F::HAS_MICROSECONDS,
            sql: F::SQL,
            refuse: F::refuse,
            time_of_text: |text| F::from_text(text).map(|id| id.time()),
            time_of_bytes: |bytes| F::from_binary(bytes).map(|id| id.time()),
            parts: |text| {
                let mut parts = Vec::new();
                F::parse(text)?.parts(|name, part| parts.push((name, part.into())));
                Ok(parts)
            },
            cells: |text| F::parse(text).map(|id| (id.time(), id.cells())),
            anatomy: |text| F::parse(text).map(|id| id.anatomy()),
            clue: |text| F::from_text(text)?.clue(),
            bounds: F::text_bounds,
        }
    }
}
