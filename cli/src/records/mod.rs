//! `--json-file`: writes JSON back, record by record, with what each ID says added.

mod object;
mod path;
mod record;
mod walk;
mod window;

use crate::{doubts::OddTimes, failure::Outcome, output::Output, reader::Reader, source::TextFile};
use record::Records;
use walk::Walk;
use window::Window;

/// Adds members with these `names` to each record of `file`.
pub fn decode(file: &std::path::Path, path: &str, names: &[String], reader: &Reader, output: &mut Output) -> Outcome {
    let path = path::Path::parse(path)?;
    // A byte order mark is not written back, since many JSON readers refuse one.
    let TextFile { name, text, .. } = TextFile::open(file, output)?;
    OddTimes::watch(&reader.decoder, output, |times, output| {
        let mut records = Records::new(&path, names, reader, times);
        Walk { window: Window::new(text, name), records: &mut records, output }.file(&path.to_records)?;
        records.finish(output)
    })
}
