//! `--json-file`: writes JSON back, record by record, with what each ID says added.

mod object;
mod path;
mod record;
mod walk;
mod window;

use crate::failure::{Failure, Outcome};
use crate::{doubts::Doubts, output::Output, reader::Reader, source::TextFile};
use record::Records;
use walk::Walk;
use window::Window;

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
    let path = path::Path::parse(path)?;
    if path.to_id.is_empty() && names.iter().any(|name| name == "id") {
        return Err(Failure::usage(format!("each ID becomes the member \"id\", and so would a field: {RENAME}")));
    }
    // A byte order mark is not written back, since many JSON readers refuse one.
    let TextFile { name, text, .. } = TextFile::open(file, output)?;
    let mut records = Records::new(&path, names, reader, doubts);
    Walk { window: Window::new(text, name), records: &mut records, output }.file(&path.to_records)?;
    records.finish()
}
