//! The memory that JavaScript and Rust share. `js/wire.ts` has the same tags and sizes.

/// What a [`Cell`] holds. The comments say which of its members are used.
pub mod tag {
    pub const NOTHING: u32 = 0;
    /// `length` is 0 or 1.
    pub const FLAG: u32 = 1;
    /// `word` is a float. As an argument that is no safe integer, it has text too: the way that JavaScript writes it.
    pub const NUMBER: u32 = 2;
    /// A bigint in `word`. In a result, `length` holds the bits above those.
    pub const BIGINT: u32 = 3;
    /// An argument's text is `length` bytes of UTF-8 from `start`. The texts of the results are joined into one string,
    /// of which this is the next `length` UTF-16 units.
    pub const TEXT: u32 = 4;
    /// `word` is Unix milliseconds, as a float.
    pub const DATE: u32 = 5;
    /// `length` items. An argument's are the cells from `start`, and a result's follow it.
    pub const LIST: u32 = 6;
    /// As a list, of names and values in turn.
    pub const ENTRIES: u32 = 7;
    /// `start` is the number of an object that Rust keeps for JavaScript.
    pub const KEPT: u32 = 8;
    /// A result: the texts of an error's code and message follow it.
    pub const ERROR: u32 = 9;
    /// An argument: `length` bytes from `start`.
    pub const BYTES: u32 = 10;
    /// An argument: a bigint that `word` can't hold, as 16 bytes from `start`, the lowest first.
    pub const WIDE: u32 = 11;
    /// An argument of any other type, with text that describes it.
    pub const OTHER: u32 = 12;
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

/// What JavaScript writes before a call.
#[repr(C)]
pub struct Request {
    /// `tag` is the function's number, and `length` how many of the cells are its arguments. Under `followClock`, `start`
    /// is 1 and `word` is what `Date.now()` gave.
    pub head: Cell,
    pub cells: [Cell; 4_095],
    pub bytes: [u8; 1 << 20],
}

/// One call at a time. Any bytes are a valid wire, and the pages that no call reaches are never touched.
#[repr(C)]
pub struct Wire {
    pub(crate) request: Request,
    /// The longest results are those of `identify`, for a line that is full of numbers.
    pub(crate) results: [Cell; 65_536],
}

impl Wire {
    /// All zeros.
    pub const EMPTY: Self = Self {
        request: Request { head: Cell::NOTHING, cells: [Cell::NOTHING; _], bytes: [0; _] },
        results: [Cell::NOTHING; _],
    };
}
