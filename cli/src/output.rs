//! Everything that the command writes, and its exit status.

use crate::failure::{Blame, Failure, Outcome};
use crate::{json::Json, stdio::Blocking, zone::Zone};
use indicatif::{ProgressBar, ProgressStyle};
use snowmint_bindings::Value;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, IsTerminal, Write};

/// How many reports with one code are shown. The rest are counted, since a wrong column makes one for every row.
const SHOWN_REPORTS: u64 = 10;

pub struct Output {
    pub json: bool,
    pub zone: Zone,
    stdout: BufWriter<Box<dyn Write>>,
    stderr: Box<dyn Write>,
    on_terminal: bool,
    progress: ProgressBar,
    /// How many failures with each code the command has carried on after.
    reports: BTreeMap<&'static str, u64>,
}

impl Output {
    pub fn new() -> Self {
        Self { on_terminal: io::stdout().is_terminal(), ..Self::to(Blocking(io::stdout()), Blocking(io::stderr())) }
    }

    pub fn to(stdout: impl Write + 'static, stderr: impl Write + 'static) -> Self {
        Self {
            json: false,
            zone: Zone::default(),
            stdout: BufWriter::with_capacity(1 << 16, Box::new(stdout)),
            stderr: Box::new(stderr),
            on_terminal: false,
            progress: ProgressBar::hidden(),
            reports: BTreeMap::new(),
        }
    }

    /// Writes bytes as they are, except that a terminal gets no control characters, which it would obey.
    pub fn bytes(&mut self, bytes: &[u8]) -> Outcome {
        let written = if self.on_terminal {
            let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
            self.stdout.write_all(printable(&text, &['\n', '\t']).as_bytes())
        } else {
            self.stdout.write_all(bytes)
        };
        written.map_err(Failure::writing)
    }

    pub fn line(&mut self, text: &str) -> Outcome {
        self.bytes(text.as_bytes())?;
        self.bytes(b"\n")
    }

    /// Writes one line of JSON.
    pub fn value(&mut self, value: &Value) -> Outcome {
        let text = serde_json::to_string(&Json(value, &self.zone)).map_err(|cause| Failure::writing(cause.into()))?;
        self.line(&text)
    }

    /// Writes a result as `value` under `--json`, and otherwise as `text`.
    pub fn result(&mut self, value: Value, text: &str) -> Outcome {
        if self.json { self.value(&value) } else { self.line(text) }
    }

    /// Writes rows with their columns lined up.
    pub fn table<const N: usize>(&mut self, rows: &[[String; N]]) -> Outcome {
        let widths: [usize; N] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        rows.iter().try_for_each(|row| {
            let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            self.line(printable(&cells.join("  "), &[]).trim_end())
        })
    }

    pub fn flush(&mut self) -> Outcome {
        self.stdout.flush().map_err(Failure::writing)
    }

    /// A bar that counts bytes. It is hidden unless a person is watching, with no output scrolling through it.
    pub fn progress(&mut self, total: Option<u64>) -> ProgressBar {
        if io::stderr().is_terminal() && !self.on_terminal {
            let (bar, template) = match total {
                Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}, {eta} left"),
                None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
            };
            self.progress = bar.with_style(ProgressStyle::with_template(template).expect("the templates are fixed"));
        }
        self.progress.clone()
    }

    /// Writes to standard error. On a terminal the output is flushed first, so that the two appear in order.
    pub fn tell(&mut self, text: &str) {
        if self.on_terminal {
            // If this fails, so will the flush in `finish`, which reports it.
            let _ = self.stdout.flush();
        }
        // With standard error gone there is nowhere left to complain, and the exit status still tells.
        let _ = self.progress.suspend(|| self.stderr.write_all(printable(text, &['\n']).as_bytes()));
    }

    /// Reports a failure that the command carries on after. The exit status will be 1.
    pub fn report(&mut self, failure: &Failure) {
        let count = self.reports.entry(failure.code).or_default();
        *count += 1;
        if *count <= SHOWN_REPORTS {
            self.show(failure);
        }
    }

    fn show(&mut self, failure: &Failure) {
        let Failure { message, code, advice, .. } = failure;
        let advice = if advice.is_empty() { String::new() } else { format!("\n{advice}\n") };
        self.tell(&format!("snowmint: {} [{code}]\n{advice}", printable(message, &[])));
    }

    /// Tells of something that leaves the exit status as it is.
    pub fn warn(&mut self, message: &str) {
        self.tell(&format!("snowmint: warning: {}\n", printable(message, &[])));
    }

    pub fn finish(mut self, outcome: Outcome) -> u8 {
        std::mem::replace(&mut self.progress, ProgressBar::hidden()).finish_and_clear();
        let flushed = self.flush();
        let reports = std::mem::take(&mut self.reports);
        for (code, count) in reports.iter().filter(|(_, count)| **count > SHOWN_REPORTS) {
            let message = format!("{count} errors of this kind in all, of which the first {SHOWN_REPORTS} are shown");
            self.show(&Failure::new(Blame::DataOrHost, code, message));
        }
        match outcome.and(flushed) {
            Err(failure) if failure.blame != Blame::Nobody => {
                self.show(&failure);
                if failure.blame == Blame::Usage { 2 } else { 1 }
            }
            _ => u8::from(!reports.is_empty()),
        }
    }
}

/// `text` with no control characters but those `allowed`.
pub fn printable(text: &str, allowed: &[char]) -> String {
    text.replace(|c: char| c.is_control() && !allowed.contains(&c), "\u{fffd}")
}
