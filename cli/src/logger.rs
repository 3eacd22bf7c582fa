//! Writes the library's events to standard error, also where the command runs inside Python or Node.

use crate::{failure::respell, output::printable, stdio::Blocking};
use log::{LevelFilter, Log, Metadata, Record};
use std::io::{self, Write};

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        // The drivers log too, and could show a password.
        metadata.target() == "snowmint"
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let event = record.args().to_string();
        // A stop that matters to `generate` is its error too. Only `serve`, which shows every level, goes on after one.
        if log::max_level() >= LevelFilter::Info || !event.ends_with("[segments_stopped]") {
            let line = format!("snowmint: {}\n", printable(&respell(&event), &[]));
            _ = Blocking(io::stderr()).write_all(line.as_bytes());
        }
    }

    fn flush(&self) {}
}

/// Shows events of this level and above.
pub fn show(level: LevelFilter) {
    _ = log::set_logger(&Logger);
    log::set_max_level(level);
}
