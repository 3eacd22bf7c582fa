//! Notices IDs that decode, but probably not to the truth.

use crate::failure::{Failure, Outcome};
use crate::{decoder::Decoder, output::Output};
use snowmint::internal::now;
use snowmint_bindings::Value;
use snowmint_core::{MAX_SAFE_INTEGER, Time};

const DAY_MS: i64 = 86_400_000;
/// By chance, five IDs in a row that look rounded are rarer than one in a hundred thousand.
const ENOUGH: usize = 5;

/// Every small number decodes to its layout's first day.
pub fn is_on_first_day(time: Time, epoch: Time) -> bool {
    time.since(epoch).as_ms() < DAY_MS
}

/// Counts IDs from the layout's first day and from the future.
pub struct OddTimes {
    epoch: Option<Time>,
    now: Time,
    early: u64,
    future: u64,
    first: Option<String>,
}

impl OddTimes {
    /// Runs `work`, and then warns once of what it noted, even if it failed.
    pub fn watch(
        decoder: &Decoder,
        output: &mut Output,
        work: impl FnOnce(&mut Self, &mut Output) -> Outcome,
    ) -> Outcome {
        let epoch = if let Decoder::Snowflake(layout, _) = decoder { Some(layout.epoch()) } else { None };
        let mut times = Self { epoch, now: now(), early: 0, future: 0, first: None };
        let outcome = work(&mut times, output);
        if let Some(warning) = times.warning() {
            output.warn(&warning);
        }
        outcome
    }

    /// Looks at the time among an ID's `cells`. `place` says where the ID is, if it is in a file.
    pub fn note(&mut self, id: &str, cells: &[Value], place: impl FnOnce() -> Option<String>) {
        let Some(&Value::Time(time)) = cells.get(1) else { return };
        if self.epoch.is_some_and(|epoch| is_on_first_day(time, epoch)) {
            self.early += 1;
        } else if self.is_future(time) {
            self.future += 1;
        } else {
            return;
        }
        self.first.get_or_insert_with(|| place().map_or_else(|| id.into(), |place| format!("{id}, on {place}")));
    }

    /// Allows a day for clocks that differ.
    fn is_future(&mut self, time: Time) -> bool {
        let is_after = |now: Time| time.unix_ms() > now.unix_ms() + DAY_MS;
        // Input may flow for days, as after `tail -f`, so the clock is read again before an ID is doubted.
        if is_after(self.now) {
            self.now = now();
        }
        is_after(self.now)
    }

    fn warning(&self) -> Option<String> {
        let counts = [(self.early, "on the layout's first day"), (self.future, "in the future")];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, when)| match count {
            1 => format!("1 ID is dated {when}"),
            _ => format!("{count} IDs are dated {when}"),
        });
        let (counts, first) = (counts.collect::<Vec<_>>().join(" and "), self.first.as_ref()?);
        Some(format!(
            "{counts} (the first is {first}). An older key, or an ID of another layout, gives a time that means \
             nothing: check with \"snowmint identify\""
        ))
    }
}

/// Notices a column that a spreadsheet cut to 15 digits. Each such ID still decodes, but to the wrong fields.
#[derive(Default)]
pub struct SpreadsheetWatch(Streak);

impl SpreadsheetWatch {
    pub fn check(&mut self, id: &str) -> Outcome {
        let digits = id.trim_start_matches('-').as_bytes();
        if !self.0.completes(|| (17..=20).contains(&digits.len()) && digits[15..].iter().all(|digit| *digit == b'0')) {
            return Ok(());
        }
        Err(Failure::input(
            "every ID so far has only zeros after its 15th digit, so a spreadsheet has probably rounded them, and the \
             fields are wrong: export them again from the source, with the column as text",
        ))
    }
}

/// Notices IDs that have been through a float, which JavaScript writes as 17 digits or fewer, then zeros.
#[derive(Default)]
pub struct FloatWatch {
    streak: Streak,
    /// Whether the IDs are text, and so were rounded before they were written.
    is_text: bool,
}

impl FloatWatch {
    pub fn check_text(&mut self, id: &str) -> Outcome {
        self.is_text = true;
        self.check(id)
    }

    /// For IDs that were reported as a spreadsheet's, which look like floats too.
    pub fn stop(&mut self) {
        self.streak.is_over = true;
    }

    pub fn check(&mut self, number: &str) -> Outcome {
        if self.streak.is_over {
            return Ok(());
        }
        let Ok(id) = number.trim_start_matches('-').parse::<u64>() else { return Ok(()) };
        // An ID that a float holds exactly is no evidence either way: most with a sequence of 0 are such.
        let is_evidence = id > MAX_SAFE_INTEGER && id as f64 as u64 != id;
        if !is_evidence || !self.streak.completes(|| (id as f64).to_string() == id.to_string()) {
            return Ok(());
        }
        let cause = "the IDs so far are written as JavaScript writes a float, so they have lost digits";
        Err(Failure::input(format!("{cause}, and the fields are wrong: {}", self.fix())))
    }

    /// For a file with too few IDs to be sure.
    pub fn warning(&self) -> Option<String> {
        let cause = "the IDs are written as JavaScript writes a float, so they may have lost digits";
        (!self.streak.is_over && self.streak.length > 0).then(|| format!("{cause}: {}", self.fix()))
    }

    fn fix(&self) -> &'static str {
        match self.is_text {
            true => "export them again from the source, and keep them as text at every step",
            false => "read a member that has the ID as a string, or export them again as strings",
        }
    }
}

/// The run of IDs that look rounded, from the first ID on.
#[derive(Default)]
struct Streak {
    length: usize,
    is_over: bool,
}

impl Streak {
    /// Whether this ID makes the run long enough, which happens at most once.
    fn completes(&mut self, looks_rounded: impl FnOnce() -> bool) -> bool {
        if self.is_over || !looks_rounded() {
            self.is_over = true;
            return false;
        }
        self.length += 1;
        self.is_over = self.length == ENOUGH;
        self.is_over
    }
}
