//! `--json-file`: writes JSON back, record by record, with what each ID says added.
//!
//! `window` holds a part of the file, `walk` follows `--path` through it to each record, and `record` writes that back.

mod object;
mod path;
mod record;
#[cfg(test)]
mod tests;
mod walk;
mod window;

pub use {path::Path, record::Records};

use crate::failure::{Failure, Outcome};
use crate::{doubts::Doubts, output::Output, reader::Reader, source::TextFile};

const RENAME: &str = "name the added members apart with --prefix, as in --prefix id_";

/// Adds members with these `names` to each record of `file`.
pub fn decode(
    file: &std::path::Path,
    path: &str,
    names: &[String],
    reader: &Reader,
    doubts: &mut Doubts,
    output: &mut Output,
) -> Outcome {
    let path = Path::parse(path)?;
    if path.to_id.is_empty() && names.iter().any(|name| name == "id") {
        return Err(Failure::usage(format!("each ID becomes the member \"id\", and so would a field: {RENAME}")));
    }
    Records::new(&path, names, reader, doubts).write_file(TextFile::open(file, output)?, output)
}
