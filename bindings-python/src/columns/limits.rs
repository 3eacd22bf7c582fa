//! How many rows are read from something that may have no end.

use snowmint_core::{Error, error};

/// How many rows are read from an iterator or a stream, which has no length and so may have no end.
const MAX_ROWS: usize = 100_000_000;

/// How many rows may be read from something that says it has `length`, or 0 if it doesn't say.
pub fn row_limit(length: usize) -> usize {
    length.max(MAX_ROWS)
}

#[cold]
pub fn over_the_limit() -> Error {
    error!(
        InvalidId,
        "the IDs are over the limit of {MAX_ROWS} rows for an iterator or a stream, and may have no end: decode them in \
         parts, such as itertools.islice(ids, 1_000_000) or one batch at a time"
    )
}
