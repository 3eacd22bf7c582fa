//! The memory that JavaScript and Rust share. `js/wire.ts` has the same tags and sizes.

/// What a [`Cell`] holds. The comments say which of its members are used.
pub mod tag {
    pub const NOTHING: u32 = 0;
    /// `length` is 0 or 1.
    pub const FLAG: u32 = 1;
    /// `word` is a float. As an argument that is no safe integer, it has text too: the way that JavaScript writes it.
    pub const NUMBER: u32 = 2;
    /// A bigint in `word`.
    pub const BIGINT: u32 = 3;
    /// `length` UTF-16 units from `start`. The texts of a request are joined into one, and so are those of its results.
    pub const TEXT: u32 = 4;
    /// `word` is Unix milliseconds, as a float. Those of a Temporal instant may have a fraction.
    pub const DATE: u32 = 5;
    /// `length` items. An argument's are the cells from `start`, and a result's follow it.
    pub const LIST: u32 = 6;
    /// As a list, of names and values in turn.
    pub const ENTRIES: u32 = 7;
    /// A result: the texts of an error's code and message follow it.
    pub const ERROR: u32 = 8;
    /// An argument: `length` bytes from `start`.
    pub const BYTES: u32 = 9;
    /// A bigint that `word` can't hold. An argument's is 16 bytes, the lowest first, and a result has the rest in `length`.
    pub const WIDE: u32 = 10;
    /// An argument of any other type, with text that describes it.
    pub const OTHER: u32 = 11;
    /// An argument that is over a limit, and so was not copied.
    pub const TOO_LONG: u32 = 12;
}

/// One value.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cell {
    pub tag: u32,
    pub start: u32,
    pub length: u32,
    pub word: u64,
}

impl Cell {
    pub const NOTHING: Self = Self { tag: tag::NOTHING, start: 0, length: 0, word: 0 };
}

/// One call at a time. Any bytes are a valid wire, and the pages that no call reaches are never touched.
#[repr(C)]
pub struct Wire {
    /// In the first, `tag` is the function's number and `length` how many arguments follow. Under `followClock`, its `start`
    /// is not 0, and its `word` is what `Date.now()` gave.
    pub(crate) request: [Cell; 4_096],
    /// The longest results are those of `identify`, for a line that is full of numbers.
    pub(crate) results: [Cell; 65_536],
    pub(crate) bytes: [u8; 1 << 18],
    /// The request's text, which each binding copies here in its own way.
    pub units: [u16; 1 << 19],
}

impl Wire {
    /// All zeros.
    pub const EMPTY: Self =
        Self { request: [Cell::NOTHING; _], results: [Cell::NOTHING; _], bytes: [0; _], units: [0; _] };
}
